// Hints in three steps, and the review after a round.

import { live, redraw, send } from "./api.js";
import { cardChip, moveWords } from "./cards.js";
import { button, h } from "./dom.js";
import { icon } from "./icons.js";
import { lyingFoul, myTurn } from "./roles.js";
import { openSheet } from "./sheet.js";

const [NONE, NUDGE, NEXT_MOVE, WHOLE_TURN] = [0, 1, 2, 3];
const ASK_FOR_MORE = ["Hint", "The next move", "The whole turn"];

let step = NONE;
let askedAt = null;

const percent = (chance) => (chance >= 1 ? "100%" : `${Math.min(99, Math.max(1, Math.round(chance * 100)))}%`);
const mayAsk = (state) => myTurn(state) && state.you.missing === 0 && state.seats[state.you.seat].hints;

async function ask(state) {
  askedAt = state.version;
  if (!(await send("ask-hint"))) step = NONE;
  redraw();
}

// Somebody who is following the whole turn gets the rest of it after each move. A lesser hint ends with the move.
export function followHint(state) {
  const { hint, thinking } = state.you;
  if (!mayAsk(state)) step = NONE;
  if (step === NONE || hint || thinking || askedAt === state.version) return;
  if (step < WHOLE_TURN || lyingFoul(state)) step = NONE;
  else ask(state);
}

export const hintData = (state) => mayAsk(state) && step;

export function hintArrows({ you }) {
  if (!you.hint || step < NEXT_MOVE) return [];
  return (step === NEXT_MOVE ? you.hint.moves.slice(0, 1) : you.hint.moves).filter((move) => move !== "end");
}

function hintWords(hint) {
  if (step === NUDGE) return [h("p", {}, h("b", {}, hint.nudge)), h("p", {}, hint.nudge_reason)];
  if (step === NEXT_MOVE) return [h("p", {}, h("b", {}, moveWords(hint.moves[0]))), h("p", {}, hint.reasons[0])];
  const item = (move, place) => h("li", {}, h("b", {}, moveWords(move)), h("small", {}, hint.reasons[place]));
  return [h("ol", {}, hint.moves.map(item)), !hint.reasons.includes(hint.reason) && h("p", {}, hint.reason)];
}

function more() {
  const { hint } = live.state.you;
  step = hint ? step + 1 : NUDGE;
  if (hint) redraw();
  else ask(live.state);
}

export function hintBox(state) {
  const { hint, trouble } = state.you;
  if (!mayAsk(state) || step === NONE) return null;
  if (!hint) return trouble && h("p", { role: "alert" }, trouble);
  const chance = `Chance of winning: ${hint.chance < 1 ? "about " : ""}${percent(hint.chance)}`;
  return h("div", { class: "hint", role: "alert" }, hintWords(hint), h("p", { class: "chance" }, chance));
}

export function hintButton(state) {
  const { hint, thinking } = state.you;
  const label = thinking ? "Thinking…" : ASK_FOR_MORE[hint ? step : NONE];
  return mayAsk(state) && label && button([icon("bulb"), label], () => thinking || more());
}

function lesson({ turn, hand, played, better, chance_played, chance_better, reason }) {
  const way = (title, moves, chance) =>
    h(
      "div",
      {},
      h("h4", {}, `${title} (${percent(chance)} to win)`),
      h(
        "ol",
        {},
        moves.map((move) => h("li", {}, moveWords(move))),
      ),
    );
  return h(
    "section",
    { class: "lesson" },
    h("h3", {}, `Your turn ${turn}`),
    h(
      "p",
      { class: "chips" },
      "You held ",
      hand.map((card) => cardChip(card)),
    ),
    way("You played", played, chance_played),
    way("Better", better, chance_better),
    h("p", {}, reason),
  );
}

export function openReview() {
  const content = ({ you }) => {
    if (!you.review)
      return h(
        "p",
        { role: "status" },
        you.trouble ?? (you.can_review ? "Going through your turns…" : "There is no round to review."),
      );
    return you.review.length ? you.review.map(lesson) : h("p", {}, "Well played: none of your turns cost you much.");
  };
  openSheet("The turns that cost most", content, ({ you }) => [you.review, you.trouble, you.can_review]);
  send("ask-review");
}
