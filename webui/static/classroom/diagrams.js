// The frame in which the verdict fell, with what the watcher knows of the table drawn on it.

import { cardChip } from "../shared/cards.js";
import { capital, h, svg } from "../shared/dom.js";
import { PLACES } from "./places.js";

const MARGIN = 90; // px of the frame around what is drawn

const noTable = () => h("p", { class: "absent" }, "It has not found the table in this picture.");
const points = (line) => line.join(" ");
const middle = (line) => [0, 1].map((axis) => line.reduce((sum, point) => sum + point[axis], 0) / line.length);

// It shows the part of the frame around these points, or else the whole.
function onStill({ size, still }, around, look, label, marks) {
  const span = (axis) => {
    const places = around.map((point) => point[axis]);
    return places.length ? [Math.min(...places) - MARGIN, Math.max(...places) + MARGIN] : [0, size[axis]];
  };
  const [[left, right], [top, bottom]] = [span(0), span(1)];
  const viewBox = `${left} ${top} ${right - left} ${bottom - top}`;
  return svg(
    "svg",
    { class: ["screen", look], viewBox, role: "img", "aria-label": label },
    svg("image", { href: still, width: size[0], height: size[1] }),
    marks,
  );
}

export function planeMap(take) {
  if (!take.plane) return noTable();
  const lines = take.plane.grid.map((line) => svg("polyline", { points: points(line) }));
  return onStill(take, [], "plane", "The table, with a grid of squares laid on it", lines);
}

export function indexMap(take) {
  const mark = ({ x, y, angle, size: rank, presence }) =>
    svg("rect", {
      class: presence < 0.8 && "doubtful",
      transform: `translate(${x} ${y}) rotate(${angle})`,
      x: -rank * 1.05,
      y: -rank,
      width: rank * 2.1,
      height: rank * 3.2,
      rx: 4,
    });
  const places = take.indices.map(({ x, y }) => [x, y]);
  return onStill(take, places, "found", "The table, with a box around each index", take.indices.map(mark));
}

export function pileMap(take) {
  const { piles, stock, plane } = take;
  if (!plane) return noTable();
  const mark = (name, outline, look) => {
    const [x, y] = middle(outline);
    return svg(
      "g",
      { class: look },
      svg("polygon", { points: points(outline) }),
      svg("text", { x, y, "font-size": 20 * plane.px_per_mm }, name),
    );
  };
  const look = ({ hidden, cards }) => (hidden ? "covered" : !cards.length && "vacant");
  const marks = [
    piles.map((pile) => mark("", pile.outline, look(pile))),
    stock && mark("stock", stock, "backs"),
  ];
  const around = [...piles.flatMap((pile) => pile.outline), ...(stock ?? [])];
  const entry = ({ spot, cards, hidden }) =>
    h(
      "li",
      {},
      h("b", {}, capital(PLACES[spot])),
      h("span", {}, hidden ? "hidden" : cards.length ? cards.map((card) => cardChip(card)) : "no card"),
    );
  return h(
    "div",
    { class: "sorted" },
    onStill(take, around, "outlined", "The table, with a line around each pile and the stock", marks),
    h("ul", { tabindex: 0, "aria-label": "The cards of each pile, bottom first" }, piles.map(entry)),
  );
}
