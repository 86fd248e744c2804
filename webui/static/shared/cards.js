// Cards and spots: their names, and their pictures. Suits are drawn, since phones turn the characters into emoji.

import { button, h, svg } from "./dom.js";

export const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
export const SUITS = ["S", "H", "C", "D"];
export const SIDES = ["N", "E", "S", "W"];
export const SPOTS = {
  N: "north",
  NE: "north-east",
  E: "east",
  SE: "south-east",
  S: "south",
  SW: "south-west",
  W: "west",
  NW: "north-west",
};

const RANK_NAMES = { A: "Ace", J: "Jack", Q: "Queen", K: "King" };
const SUIT_NAMES = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
const SUIT_PATHS = {
  C: "M0-10a4.7 4.7 0 0 0-3.8 7.5A4.7 4.7 0 1 0-1 4c-.2 2.6-1 4.4-2.8 6h7.6C2 8.4 1.2 6.6 1 4a4.7 4.7 0 1 0 2.8-6.5A4.7 4.7 0 0 0 0-10z",
  D: "M0-10Q3.5-4.5 8 0 3.5 4.5 0 10-3.5 4.5-8 0-3.5-4.5 0-10z",
  H: "M0 9.5C-3 5-9.5 1-9.5-4.2a4.9 4.9 0 0 1 9.5-1.6 4.9 4.9 0 0 1 9.5 1.6C9.5 1 3 5 0 9.5z",
  S: "M0-10C-3-5.5-9-2.5-9 2a4.3 4.3 0 0 0 8 2.2C-1.2 6.8-2 8.5-3.8 10h7.6C2 8.5 1.2 6.8 1 4.2A4.3 4.3 0 0 0 9 2C9-2.5 3-5.5 0-10z",
};

export const rankOf = (card) => card.slice(0, -1);
export const colourOf = (card) => ("DHr".includes(card.at(-1)) ? "red" : "black");
export const bearingOf = (spot) => Object.keys(SPOTS).indexOf(spot) * 45;

export function cardName(card) {
  const rank = RANK_NAMES[rankOf(card)] ?? rankOf(card);
  const suit = SUIT_NAMES[card.at(-1)];
  return suit ? `${rank} of ${suit}` : `${colourOf(card)} ${rank}`;
}

// A suit, 20 units high around the origin. A suit that is not known is a disc with its colour's initial.
export function pip(card, transform) {
  const path = SUIT_PATHS[card.at(-1)];
  if (path) return svg("path", { d: path, transform });
  const initial = svg("text", { class: "initial", y: 4.7 }, card.at(-1).toUpperCase());
  return svg("g", { transform }, svg("circle", { r: 9.5 }), initial);
}

const pipIcon = (card) => svg("svg", { viewBox: "-11 -11 22 22", "aria-hidden": "true" }, pip(card));

const face = (card) => [h("span", { "aria-hidden": "true" }, rankOf(card)), pipIcon(card)];

export const cardChip = (card, look = "chip") =>
  h("span", { class: ["face", look, colourOf(card)], role: "img", "aria-label": cardName(card) }, face(card));

export const cardButton = (card, onclick, attributes = {}) =>
  button(face(card), () => onclick(card), {
    class: ["face", "card", colourOf(card)],
    "aria-label": cardName(card),
    ...attributes,
  });

// All 52 cards, two rows to a suit so that each is big enough for a thumb.
export function cardGrid(onpick, { chosen = null, taken = [] } = {}) {
  const cell = (card) =>
    cardButton(card, onpick, {
      class: ["face", "cell", colourOf(card)],
      disabled: taken.includes(card),
      "aria-pressed": chosen && String(chosen.includes(card)),
    });
  const suitRows = (suit) =>
    h(
      "div",
      { role: "group", "aria-label": SUIT_NAMES[suit] },
      RANKS.map((rank) => cell(rank + suit)),
    );
  return h("div", { class: "grid" }, SUITS.map(suitRows));
}

export const toggled = (cards, card) =>
  cards.includes(card) ? cards.filter((other) => other !== card) : [...cards, card];

export const onTable = (state) => Object.values(state.piles).flat();

// "8H>N", "W>N", "N:7C>E" or "end", taken apart.
export function splitMove(move) {
  const [left, to] = move.split(">");
  const [first, card] = left.split(":");
  if (!to) return {};
  return first in SPOTS ? { from: first, card, to } : { card: first, to };
}
