// Picking up a card or a pile, and putting it down. What is picked is a card's name or a spot's.

import { live, redraw, send } from "../shared/api.js";
import { SPOTS, cardName, splitMove } from "../shared/cards.js";
import { acting, deciding, myGo } from "./seats.js";

/** @import {State} from "../shared/types.js" */

export const turn = { picked: null, remark: null };

export function sourceOf(move) {
  const { from, card } = splitMove(move);
  return from ?? card;
}

// Spot to move, for each place where this may go.
export const targets = (state, source = turn.picked) =>
  Object.fromEntries(
    state.practice.moves.filter((move) => sourceOf(move) === source).map((move) => [splitMove(move).to, move]),
  );

function show(picked, remark = null) {
  Object.assign(turn, { picked, remark });
  redraw();
}

export const putBack = () => show(null);

// A wrong try costs nothing: the device only says why it does not work.
const make = (move, fields) => send("move", { move, ...fields }, (why) => show(null, why));

export function pick(source) {
  const { state } = live;
  if (state.round_over) return;
  if (!myGo(state)) return show(null, `Just a moment: it is ${state.players[acting(state)]}’s go.`);
  const stuck = source in SPOTS ? "That pile cannot move just now." : `The ${cardName(source)} has no place just now.`;
  show(source, Object.keys(targets(state, source)).length ? null : stuck);
}

export const tapCard = (card) => (turn.picked === card ? putBack() : pick(card));

/**
 * @param {string} spot
 * @param {object} fields
 */
export function putOn(spot, fields) {
  if (turn.picked === null || turn.picked === spot) return putBack();
  return make(targets(live.state)[spot] ?? `${turn.picked}>${spot}`, fields);
}

/** @param {string} spot */
export function tapSpot(spot) {
  const { state } = live;
  const fresh = Object.keys(targets(state, spot)).length > 0 && !targets(state)[spot] && turn.picked !== spot;
  if (turn.picked !== null && !(fresh && turn.picked in SPOTS)) return putOn(spot);
  if (state.piles[spot].length) pick(spot);
  else if (myGo(state)) show(null, "Pick a card first, and then where it goes.");
}

export const endTurn = () => (deciding(live.state) ? send("no-king") : make("end"));

export const tapStock = () => (turn.picked === null && !live.state.round_over ? endTurn() : putBack());

/**
 * @param {State} state
 * @param {State | null} old
 */
export function followTurn(state, old) {
  if (old?.version === state.version) return;
  Object.assign(turn, { picked: null, remark: null });
}
