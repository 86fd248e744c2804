// What the table shows to this phone: turned to its seat, with marks and arrows.

import { SPOTS } from "../shared/cards.js";
import { draw } from "../shared/dom.js";
import { lyingFoul } from "../shared/roles.js";
import { drawTable } from "../shared/table.js";
import { turning } from "../shared/turning.js";
import { hintArrows } from "./hints.js";
import { openPile, openStock } from "./mend.js";

export function marks(state) {
  const marked = (spots, mark) => (spots ?? []).map((spot) => [spot, mark]);
  const foul = lyingFoul(state);
  return Object.fromEntries([
    ...marked(state.camera?.hidden, "hidden"),
    ...marked(state.question?.spots, "unsure"),
    ...marked(foul?.spots, foul?.gentle ? "gentle" : "foul"),
  ]);
}

export function drawBoard(region, state, old) {
  const data = {
    piles: state.piles,
    stockCount: state.round ? state.stock : null,
    turned: turning(state),
    marks: marks(state),
    arrows: hintArrows(state),
    lettered: state.camera?.advice.length > 0, // the camera's advice names spots as its own picture does
  };
  const fresh = Object.keys(SPOTS).filter((spot) => old && state.piles[spot].length > old.piles[spot].length);
  draw(region, data, () => drawTable({ ...data, fresh, onSpot: openPile, onStock: openStock }));
}
