// A move as cards, for those who do not read. `told` has the move, its words, its card and the card that it covers.

import { cardChip, splitMove } from "./cards.js";
import { capital, h } from "./dom.js";

export const spoken = ({ move, words }) => (move === "end" ? "End the turn" : capital(words));

export function movePicture(told) {
  const { move, card, onto } = told;
  const { from, card: lowest, to } = splitMove(move);
  if (!card) return spoken(told);
  const what = [cardChip(card), from && (lowest ? " and up" : "’s pile")];
  const where = onto ? [" on ", cardChip(onto)] : to.length > 1 ? " in a corner" : " in the gap";
  return h("span", { class: "told", role: "img", "aria-label": spoken(told) }, what, where);
}
