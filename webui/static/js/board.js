// What the table shows to this phone: turned to its seat, with marks and arrows.

import { SPOTS, bearingOf } from "./cards.js";
import { draw } from "./dom.js";
import { hintArrows } from "./hints.js";
import { openPile, openStock } from "./mend.js";
import { preferences } from "./preferences.js";
import { isSeated, lyingFoul } from "./roles.js";
import { drawTable } from "./table.js";

// A player's own side of the table is at the bottom of their phone.
function turning(state) {
  const side = isSeated(state) ? state.seats[state.you.seat].side : "S";
  return (540 - bearingOf(side) + 90 * preferences.quarterTurns) % 360;
}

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
  };
  const fresh = Object.keys(SPOTS).filter((spot) => old && state.piles[spot].length > old.piles[spot].length);
  draw(region, data, () => drawTable({ ...data, fresh, onSpot: openPile, onStock: openStock }));
}
