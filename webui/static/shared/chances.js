// The chance of winning: in words, and drawn through a round.

import { h, svg } from "./dom.js";
import { tappable } from "./table.js";

/** @import {Chances, Lesson} from "./review-types.js" */

const MOST_TICKS = 9;
const FINGER_PX = 44;

/** @param {number} chance */
export const percent = (chance) => (chance >= 1 ? "100%" : `${Math.min(99, Math.max(1, Math.round(chance * 100)))}%`);

/** @param {boolean | null} won */
const outcome = (won) => (won === null ? "Nobody won" : won ? "You won" : "You lost");

// Places are percentages, so that the picture fills any width while its dots and words keep their size.
/** @type {(place: number, places: number) => number} */
const across = (place, places) => (100 * (place + 0.5)) / places;
/** @param {number} chance */
const down = (chance) => 100 - 100 * chance;

/**
 * The stretches with no unrated turn in them, as [x, y].
 * @param {(number | null)[]} points
 */
function stretches(points) {
  const found = [[]];
  points.forEach((chance, place) => {
    if (chance === null) found.push([]);
    else found.at(-1).push([across(place, points.length), down(chance)]);
  });
  return found.filter((stretch) => stretch.length > 1);
}

/**
 * The line, filled towards the even chance in one colour above it and another below.
 * @param {(number | null)[]} points
 * @param {number} even
 */
function curve(points, even) {
  const [level, lines] = [down(even), stretches(points)];
  const band = (top, height, look, shapes) => {
    const box = { y: `${top}%`, height: `${height}%`, viewBox: `0 ${top} 100 ${height}`, preserveAspectRatio: "none" };
    return svg("svg", { class: look, ...box }, shapes);
  };
  const areas = () =>
    lines.map((line) => svg("polygon", { points: [[line[0][0], level], ...line, [line.at(-1)[0], level]].join(" ") }));
  return [
    band(0, level, "ahead", areas()),
    band(level, 100 - level, "behind", areas()),
    band(0, 100, "course", lines.map((line) => svg("polyline", { points: line.join(" ") }))),
  ];
}

/**
 * @param {Chances} chances
 * @param {(number | null)[]} points
 */
function scales({ turns, even, won }, points) {
  const every = Math.ceil(points.length / MOST_TICKS);
  const below = (place, words, look) =>
    svg("text", { class: look, x: `${across(place, points.length)}%`, y: "100%", dy: 25 }, words);
  const rule = (chance) => [
    svg("line", { class: ["rule", chance === even && "even"], x2: "100%", y1: `${down(chance)}%`, y2: `${down(chance)}%` }),
    svg("text", { class: "level", x: -6, y: `${down(chance)}%`, dy: 4 }, `${Math.round(100 * chance)}%`),
  ];
  const unrated = (place) =>
    svg("rect", { class: "unrated", x: `${(100 * place) / points.length}%`, width: `${100 / points.length}%`, height: "100%" });
  return [
    turns.map((chance, place) => chance === null && unrated(place)),
    [0, even, 1].map(rule),
    turns.map((_, place) => place % every === 0 && place + every <= turns.length && below(place, place + 1)),
    below(turns.length, won === null ? "End" : won ? "Won" : "Lost", "outcome"),
  ];
}

/**
 * @param {Lesson[]} lessons
 * @param {number} places
 * @param {(lesson: Lesson) => void} open
 */
function marks(lessons, places, open) {
  // The marks of neighbouring turns overlap, and then the nearest one was meant.
  function tapped(event, own) {
    const { left, width } = event.currentTarget.ownerSVGElement.getBoundingClientRect();
    const away = ({ turn }) => Math.abs(left + (width * across(turn - 1, places)) / 100 - event.clientX);
    open(event.detail ? [...lessons].sort((one, other) => away(one) - away(other))[0] : own);
  }
  return [...lessons].sort((one, other) => one.turn - other.turn).map((lesson) => {
    const { turn, chance_played: played, chance_better: better } = lesson;
    const [x, low, high] = [across(turn - 1, places), down(played), down(better)].map((share) => `${share}%`);
    const label = `Turn ${turn}: ${percent(played)}, where a better turn had ${percent(better)}`;
    return svg(
      "g",
      { class: "costly", ...tappable(label, (event) => tapped(event, lesson)) },
      svg("rect", { class: "reach", x, width: FINGER_PX, height: "100%", transform: `translate(${-FINGER_PX / 2})` }),
      svg("line", { x1: x, x2: x, y1: low, y2: high }),
      svg("circle", { class: "did", cx: x, cy: low, r: 5 }),
      svg("circle", { class: "could", cx: x, cy: high, r: 9.5 }),
      svg("text", { x, y: high, dy: 4 }, turn),
    );
  });
}

/** @param {Chances} chances */
function inWords({ turns, won }) {
  const told = turns.map((chance, place) => `Turn ${place + 1}: ${chance === null ? "not rated" : percent(chance)}.`);
  return `Your chance of winning after each turn. ${told.join(" ")} ${outcome(won)}.`;
}

/**
 * @param {Chances} chances
 * @param {Lesson[]} lessons
 * @param {(lesson: Lesson) => void} open
 */
export function drawChances(chances, lessons, open) {
  const { turns, even, won } = chances;
  const points = [...turns, won === null ? null : Number(won)];
  const dot = (chance, place) => {
    const last = place === turns.length;
    const at = { cx: `${across(place, points.length)}%`, cy: `${down(chance)}%` };
    return svg("circle", { class: last ? ["end", won && "won"] : "point", ...at, r: last ? 6 : 3 });
  };
  const picture = [scales(chances, points), curve(points, even), points.map((chance, place) => chance !== null && dot(chance, place))];
  const key = (look, words) => h("li", {}, h("i", { class: look }), words);
  return h(
    "figure",
    { class: "chances" },
    h("h3", {}, "Your chance of winning, turn by turn"),
    svg("svg", {}, svg("g", { role: "img", "aria-label": inWords(chances) }, picture), marks(lessons, points.length, open)),
    h(
      "ul",
      { "aria-hidden": "true" },
      lessons.length > 0 && [key("did", "A costly turn"), key("could", "The better turn")],
      key("even", "An even chance"),
      turns.includes(null) && key("unrated", "Not rated"),
    ),
  );
}

/**
 * Chances side by side, as bars.
 * @param {[words: string, chance: number, look: string][]} rows
 */
export function chanceBars(rows) {
  const bar = ([words, chance, look]) => {
    const filled = h("i");
    filled.style.width = percent(chance);
    return h("li", { class: look }, h("span", {}, words), h("div", {}, filled), h("b", {}, percent(chance)));
  };
  return h("ul", { class: "chance-bars", "aria-label": "Chance of winning" }, rows.map(bar));
}
