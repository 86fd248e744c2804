// The eight spots as a small map, lying as this phone shows the table. Nobody needs a compass to read it.

import { SPOTS, bearingOf, cardChip } from "../shared/cards.js";
import { button, capital, h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { turning } from "../shared/turning.js";

const CLOCKWISE = ["top", "top right", "right", "bottom right", "bottom", "bottom left", "left", "top left"];
const READING_ORDER = ["top left", "top", "top right", "left", null, "right", "bottom left", "bottom", "bottom right"];

// `cell(spot, where)` draws one spot. `where` is its place on the screen, in words.
export function tableMap(state, cell, look = null) {
  const where = (spot) => CLOCKWISE[((bearingOf(spot) + turning(state)) % 360) / 45];
  const spotAt = (place) => Object.keys(SPOTS).find((spot) => where(spot) === place);
  const stock = h("span", { class: "middle" });
  const cells = READING_ORDER.map((place) => (place ? cell(spotAt(place), place) || h("span") : stock));
  return h("div", { class: ["map", look] }, cells);
}

/**
 * A button for each spot, showing its top card.
 * @param {import("../shared/types.js").State} state
 * @param {(spot: string) => unknown} onpick
 * @param {(spot: string) => boolean} [open] which of them can be tapped
 */
export function placeButtons(state, onpick, open = () => true) {
  return tableMap(state, (spot, where) => {
    const top = state.piles[spot].at(-1);
    const label = capital(state.places[spot].landing) + (top ? "" : `, ${where}`);
    const face = top ? cardChip(top) : icon(spot.length > 1 ? "crown" : "plus");
    return button(face, () => onpick(spot), { "aria-label": label, disabled: !open(spot) });
  });
}
