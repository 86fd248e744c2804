// Hints in two steps, a nudge and then each move of the turn, and the review.

import { live, redraw, send } from "../shared/api.js";
import { button } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { openReview } from "../shared/review.js";
import { toast } from "../shared/toast.js";
import { putBack } from "./playing.js";
import { deciding, myGo } from "./seats.js";

/** @import {State} from "../shared/types.js" */

const [NONE, NUDGE, MOVES] = [0, 1, 2];
const KEEP_THE_KING = { words: "Keep your King: it can always go out later, and a new corner helps the others too." };

let step = NONE;
let askedAt = null;
let wantsReview = false;

/** @param {State} state */
async function ask(state) {
  askedAt = [state.boot, state.version].join();
  if (await send("ask-hint")) return;
  step = NONE;
  redraw();
}

/**
 * Somebody who is being shown the moves gets the next one after each. A nudge ends with the move.
 * @param {State} state
 * @param {State | null} old
 */
export function followCoach(state, old) {
  const { hint, thinking, review, trouble } = state.you;
  const moved = old?.version !== state.version;
  if (!myGo(state) || (moved && (step < MOVES || deciding(state)))) step = NONE;
  if (trouble && !old?.you.trouble) {
    toast(trouble);
    step = NONE;
  }
  const asked = askedAt === [state.boot, state.version].join();
  if (step > NONE && !hint && !thinking && !asked && !deciding(state)) ask(state);
  if (wantsReview && !thinking) {
    wantsReview = false;
    if (review) openReview();
  }
}

/**
 * The hint on show: its words, and the move to point at once that has been asked for.
 * @param {State} state
 */
export function advice(state) {
  const { hint } = state.you;
  if (step > NONE && deciding(state)) return state.practice.moves.length ? KEEP_THE_KING : null;
  if (step === NONE || !hint) return null;
  if (step === NUDGE) return { words: `${hint.nudge} ${hint.nudge_reason}` };
  return { words: hint.reasons[0], move: hint.moves[0] };
}

function more() {
  const { state } = live;
  if (step === MOVES) step = NONE;
  else step = advice(state) && !deciding(state) ? MOVES : NUDGE;
  askedAt = null;
  putBack();
}

/** @param {State} state */
export function hintLabel(state) {
  if (step === MOVES) return "Hide";
  return advice(state) && !deciding(state) ? "Show me" : "Hint";
}

export const hintButton = (state) =>
  button([icon("bulb"), hintLabel(state)], more, { class: "tool", disabled: !myGo(state) });

export async function review() {
  wantsReview = Boolean(await send("ask-review"));
  redraw();
}
