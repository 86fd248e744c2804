// Under drawn-king-at-once, tapping in the King of whoever has just drawn.

import { SUITS, cardButton, cardName, onTable } from "../shared/cards.js";
import { button, h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { isHost, tapping, thisTable } from "../shared/roles.js";
import { openSheet, sendAndClose } from "../shared/sheet.js";
import { placeButtons } from "./places.js";

/** @import {State} from "../shared/types.js" */

/**
 * Those that this phone can tap in now. A hand that is known in full says which its player has.
 * @param {State} state
 */
export function drawnKings(state) {
  const { seat, hand, missing, conflict } = state.you;
  const own = seat !== null && seat === state.drawn_king;
  if (state.drawn_king == null || !tapping(state) || !(own || isHost(state))) return [];
  const kings = SUITS.map((suit) => `K${suit}`).filter((king) => !onTable(state).includes(king));
  return own && missing === 0 && !conflict ? kings.filter((king) => hand.includes(king)) : kings;
}

function openCorners(king) {
  const content = (state) =>
    placeButtons(
      state,
      (corner) => sendAndClose("played", { move: `${king}>${corner}`, player: state.drawn_king }),
      (spot) => spot.length > 1 && !state.piles[spot].length,
    );
  openSheet(`Which corner for the ${cardName(king)}?`, content, undefined, thisTable);
}

/** @param {State} state */
export function drawnKingButton(state) {
  const kings = drawnKings(state);
  const choice = () =>
    h(
      "div",
      { class: "cards" },
      kings.map((king) => cardButton(king, openCorners)),
    );
  const open = () =>
    kings.length > 1 ? openSheet("Which King?", choice, undefined, thisTable) : openCorners(kings[0]);
  const words =
    state.you.seat === state.drawn_king ? "Lay a King now" : `${state.players[state.drawn_king]} lays a King`;
  return kings.length > 0 && button([icon("crown"), words], open);
}
