// The demo's picture, with what the referee sees drawn on it. The simulated table has nothing to hide, so its host has
// it beside the game.

import { livePicture, middle } from "../host/live-picture.js";
import { live, request } from "../shared/api.js";
import { colourOf, pip, rankOf } from "../shared/cards.js";
import { draw, h, svg } from "../shared/dom.js";
import { isHost, lyingFoul } from "../shared/roles.js";
import { marks } from "./board.js";

const TITLE = "What the referee sees";
const FRAME_MS = 125;
const TAG = { width: 32, height: 19 }; // of a card's name
const KEY = { pile: "Pile", hand: "Fingertips", hidden: "Hidden" };

// The names run down the middle of the pile, each level with its card's index unless that would cover the last.
function tags(readings, outline, stock, scaled) {
  const centre = middle(outline);
  const angle = Math.atan2(centre[1] - stock[1], centre[0] - stock[0]);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  /** @type {((point: number[]) => number)[]} */
  const [along, across] = [([x, y]) => x * cos + y * sin, ([x, y]) => y * cos - x * sin];
  const pitch = 1 + Math.min(TAG.width / Math.abs(cos), TAG.height / Math.abs(sin));
  const side = across(centre);
  let last = -Infinity;
  return readings.map(({ at, card, sure }) => {
    const [index] = scaled([at]);
    const out = (last = Math.max(along(index), last + pitch));
    const [x, y] = [out * cos - side * sin, out * sin + side * cos];
    return svg(
      "g",
      { class: ["tag", colourOf(card), !sure && "doubtful"], "data-read": card, transform: `translate(${x} ${y})` },
      svg("rect", { x: -TAG.width / 2, y: -TAG.height / 2, width: TAG.width, height: TAG.height, rx: 4 }),
      svg("text", { x: -6, y: 5 }, rankOf(card)),
      pip(card, "translate(8.5 0) scale(.6)"),
    );
  });
}

async function look() {
  const { picture, piles, cards, hands, hidden } = await request("/api/camera/seen", { again: false });
  const blob = new Blob([Uint8Array.from(atob(picture), (letter) => letter.charCodeAt(0))], { type: "image/jpeg" });
  function drawing(scaled) {
    const shape = (shares, look) => svg("polygon", { class: look, points: scaled(shares).join(" ") });
    const marked = marks(live.state);
    const read = ([spot, readings]) =>
      readings.length > 0 && tags(readings, scaled(piles[spot]), middle(scaled(piles.stock)), scaled);
    return [
      hidden.map((shares) => shape(shares, "hidden")),
      Object.entries(piles).map(([spot, shares]) =>
        shape(shares, ["pile", cards[spot]?.length === 0 && "bare", marked[spot] !== "hidden" && marked[spot]]),
      ),
      Object.entries(cards).map(read),
      scaled(hands).map(([cx, cy]) => svg("circle", { class: "hand", cx, cy, r: 12 })),
    ];
  }
  return { blob, drawing };
}

function latestCall(state) {
  const foul = lyingFoul(state);
  if (foul) return [foul.gentle ? "gentle" : "foul", `${foul.title}. ${foul.sentence}`];
  return [null, ["foul", "gentle"].includes(state.call?.cue) ? null : state.call?.words];
}

export function drawView(region, state) {
  const shown = state.simulated && isHost(state);
  const key = Object.entries(KEY).map(([look, words]) => h("li", { class: look }, words));
  draw(
    region,
    shown,
    () =>
      shown &&
      h(
        "section",
        { class: "seen", "aria-label": TITLE },
        h("header", {}, h("h2", {}, TITLE), h("ul", { class: "key" }, key)),
        livePicture(look, FRAME_MS),
        h("div", { class: "caption" }),
      ),
  );
  if (!shown) return;
  const [tone, words] = latestCall(state);
  draw(region.querySelector(".caption"), [tone, words], () => words && h("p", { class: tone }, words));
}
