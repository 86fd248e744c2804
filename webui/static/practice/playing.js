// This seat's taps on its cards and on the table, sent as moves.

import { live, redraw, send } from "../shared/api.js";
import { Picking } from "../shared/picking.js";
import { acting, deciding, myGo } from "./seats.js";

/** @import {State} from "../shared/types.js" */

/**
 * A wrong try costs nothing: the device only says why it does not work.
 * @type {(move: string, fields?: object) => unknown}
 */
const make = (move, fields) => send("move", { move, ...fields }, (why) => turn.show(null, why));

export const turn = new Picking({
  position: () => ({ piles: live.state.piles, legal: live.state.practice.moves }),
  make,
  redraw,
});

export const putBack = () => turn.show(null);

/** @param {() => unknown} act */
function inOwnGo(act) {
  const { state } = live;
  if (myGo(state)) act();
  else if (!state.round_over) turn.show(null, `Just a moment: it is ${state.players[acting(state)]}’s go.`);
}

/** @param {string} card */
export const tapCard = (card) => inOwnGo(() => turn.tapCard(card));

/** @param {string} spot */
export const tapSpot = (spot) => inOwnGo(() => turn.tapSpot(spot));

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
