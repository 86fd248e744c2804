// Spots and moves in words, by where they lie on the screen and by their cards. A class has no compass.

import { cardChip, splitMove } from "../shared/cards.js";
import { button, capital, h } from "../shared/dom.js";

/** @typedef {Record<string, string[]>} Piles */

/** @type {Record<string, string>} */
export const PLACES = {
  N: "top",
  NE: "top right",
  E: "right",
  SE: "bottom right",
  S: "bottom",
  SW: "bottom left",
  W: "left",
  NW: "top left",
};

/** @param {string} move */
export function moveWords(move) {
  const { from, card, to } = splitMove(move);
  if (!to) return ["End the turn"];
  if (!from) return [cardChip(card), ` at the ${PLACES[to]}`];
  return [`the pile at the ${PLACES[from]}`, card && [", from ", cardChip(card), " up,"], ` to the ${PLACES[to]}`];
}

/**
 * Each move of a turn, as the card that lands and what it lands on.
 * @param {Piles} before
 * @param {string[]} moves
 */
export function turnWords(before, moves) {
  const piles = structuredClone(before);
  return moves.map(splitMove).map(({ from, card, to }) => {
    if (!to) return null;
    const [under, lifted] = [piles[to].at(-1), from ? piles[from].splice(card ? piles[from].indexOf(card) : 0) : [card]];
    piles[to].push(...lifted);
    const where = under ? [" on ", cardChip(under)] : to.length > 1 ? " in a corner" : " in the gap";
    return h("span", { class: "one-play" }, from && "pile ", cardChip(lifted[0]), where);
  });
}

/**
 * A button for each spot but `from`, showing its top card.
 * @param {Piles} piles
 * @param {(spot: string) => unknown} onpick
 * @param {string} [from]
 */
export function spotButtons(piles, onpick, from) {
  const targets = Object.entries(PLACES).map(([spot, place]) => {
    const top = piles[spot].at(-1);
    return spot !== from && button([capital(place), top ? cardChip(top) : h("small", {}, "empty")], () => onpick(spot));
  });
  return h("div", { class: "targets" }, targets);
}
