// Hints in three steps.

import { live, newId, posting, receive, redraw, refresh, request, send } from "../shared/api.js";
import { percent } from "../shared/chances.js";
import { button, h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { movePicture, spoken } from "../shared/moves.js";
import { lyingFoul, myTurn } from "../shared/roles.js";
import { canSpeak, say } from "../shared/sound.js";

/** @import {State} from "../shared/types.js" */

const [NONE, NUDGE, NEXT_MOVE, WHOLE_TURN] = [0, 1, 2, 3];
const ASK_FOR_MORE = ["Hint", "The next move", "The whole turn"];

let step = NONE;
let askedAt = null;

const couldAsk = (state) =>
  myTurn(state) && state.you.missing === 0 && !state.you.conflict && state.seats[state.you.seat].hints;
const mayAsk = (state) => couldAsk(state) && !lyingFoul(state);

/** @param {State} state */
async function ask(state) {
  askedAt = state.version;
  if (!(await send("ask-hint"))) step = NONE;
  redraw();
}

// Nobody tapped, so nobody is told if a quick next move overtakes it: that move asks again.
async function askAgain({ version }) {
  askedAt = version;
  try {
    receive(await request("/api/commands", posting({ type: "ask-hint", version, id: newId() })));
  } catch {
    await refresh().catch(() => null);
    if (live.state.version === version) step = NONE;
    redraw();
  }
}

/**
 * Somebody who is following the whole turn gets the rest of it after each move. A lesser hint ends with the move.
 * @param {State} state
 */
export function followHint(state) {
  const { hint, thinking } = state.you;
  if (!mayAsk(state)) step = NONE;
  if (step === NONE || hint || thinking || askedAt === state.version) return;
  if (step < WHOLE_TURN) step = NONE;
  else askAgain(state);
}

export const hintData = (state) => couldAsk(state) && [step, mayAsk(state)];

export function hintArrows({ you }) {
  if (!you.hint || step < NEXT_MOVE) return [];
  return (step === NEXT_MOVE ? you.hint.moves.slice(0, 1) : you.hint.moves).filter((move) => move !== "end");
}

function hintWords(hint) {
  if (step === NUDGE) return [h("p", {}, h("b", {}, hint.nudge)), h("p", {}, hint.nudge_reason)];
  if (step === NEXT_MOVE) return [h("p", {}, h("b", {}, movePicture(hint.steps[0]))), h("p", {}, hint.reasons[0])];
  const item = (move, place) => h("li", {}, h("b", {}, movePicture(move)), h("small", {}, hint.reasons[place]));
  return [h("ol", {}, hint.steps.map(item)), !hint.reasons.includes(hint.reason) && h("p", {}, hint.reason)];
}

function hintSpeech(hint) {
  if (step === NUDGE) return `${hint.nudge} ${hint.nudge_reason}`;
  if (step === NEXT_MOVE) return `${spoken(hint.steps[0])}. ${hint.reasons[0]}`;
  return `${hint.steps.map(spoken).join(". ")}. ${hint.reason}`;
}

function more() {
  const { hint } = live.state.you;
  step = hint ? step + 1 : NUDGE;
  if (hint) redraw();
  else ask(live.state);
}

/** @param {State} state */
export function hintBox(state) {
  const { hint, trouble } = state.you;
  if (couldAsk(state) && lyingFoul(state)) return h("p", { class: "quiet" }, "For a hint, put that move right first.");
  if (!mayAsk(state) || step === NONE) return null;
  if (!hint) return trouble && h("p", { role: "alert" }, trouble);
  const chance = `Chance of winning: ${hint.chance < 1 ? "about " : ""}${percent(hint.chance)}`;
  // A hint gives a hand away, so nothing but this button ever speaks one.
  const aloud = canSpeak() && button([icon("sound"), "Say it"], () => say(hintSpeech(hint)));
  const foot = h("div", { class: "hint-foot" }, h("p", { class: "chance" }, chance), aloud);
  return h("div", { class: "hint", role: "alert" }, hintWords(hint), foot);
}

/** @param {State} state */
export function hintButton(state) {
  const { hint, thinking } = state.you;
  const label = thinking ? "Thinking…" : ASK_FOR_MORE[hint ? step : NONE];
  return mayAsk(state) && label && button([icon("bulb"), label], () => thinking || more());
}
