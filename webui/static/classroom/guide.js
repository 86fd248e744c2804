// The guided first round. The class can try any move on the table; the clicker makes the one that the lesson wants.

import { cardButton, splitMove } from "../shared/cards.js";
import { draw, h } from "../shared/dom.js";
import { lesson, showing } from "./lesson.js";
import { felt, ruled } from "./parts.js";

const DWELL_SECONDS = 7;

const root = h("div", { class: "beside guide" });

let corner = "NE"; // of the class's King, on which the rest of the round depends
let at = 0;
let made = null; // the answer that was given on this page
let held = null; // the card or the pile that was tapped first
let tried = null; // the ruling on some other move
let dwelt = 0;

const pages = () => lesson.firstRounds[corner];
const page = () => pages()[at];
const atEnd = () => at === pages().length - 1;

function goTo(number, answer = null) {
  [at, made, held, tried, dwelt] = [number, answer, null, null, 0];
}

function forward() {
  if (page().move && !made) goTo(at, page().move);
  else if (!atEnd()) goTo(at + 1);
  else lesson.playing = false;
}

function back() {
  if (made) goTo(at);
  else if (at > 0) goTo(at - 1, pages()[at - 1].move);
}

function rewind() {
  corner = "NE";
  goTo(0);
}

function attempt(move) {
  const { tries, answers } = page();
  if (move in answers) {
    const { to } = splitMove(move);
    if (answers[move].ruling.answer === "legal" && to in lesson.firstRounds) corner = to;
    return goTo(at, move);
  }
  [held, tried] = [null, tries[move]];
  if (tried?.answer === "legal") tried = { ...tried, reason: `${tried.reason} But we are looking for another move.` };
}

function tapSpot(spot) {
  if (held && held !== spot) attempt(`${held}>${spot}`);
  else held = !held && page().before.table.piles[spot].length ? spot : null;
}

function content() {
  const { title, text, move, then, tries, before, answers } = page();
  const { table, hand, ruling } = made ? answers[made] : before;
  const { to } = splitMove(made ?? "");
  const open = tries && !made;
  const taps = open ? { onSpot: showing(tapSpot), onStock: showing(() => attempt("end")) } : {};
  const marks =
    made && ruling.answer === "foul" ? { [to]: "foul" } : open && held in table.piles ? { [held]: "held" } : {};
  const card = (each) =>
    cardButton(
      each,
      showing(() => open && (held = each)),
      { "aria-pressed": String(held === each) },
    );
  const shown = made ? ruling : tried;
  return [
    felt(table, { ...taps, marks, fresh: made && to ? [to] : [], moves: move && !tries && !made ? [move] : [] }),
    h(
      "div",
      { class: "words" },
      h("p", { class: "quiet" }, `${at + 1} of ${pages().length}`),
      h("h1", {}, title),
      h("p", {}, text),
      h(
        "div",
        { role: "status" },
        shown
          ? ruled(shown, made && then && h("p", {}, then))
          : open && h("p", { class: "quiet" }, "Click a card or a pile, then where it goes. Or press Next."),
      ),
      hand.length > 0 &&
        h("div", { class: "our-hand" }, h("h2", {}, "Our hand"), h("div", { class: "cards" }, hand.map(card))),
    ),
  ];
}

export const guide = {
  name: "The game",
  root,
  forward,
  back,
  rewind,
  atEnd,
  tick(seconds) {
    dwelt += lesson.playing ? seconds : 0;
    if (dwelt >= DWELL_SECONDS) showing(forward)();
  },
  draw: () => draw(root, [corner, at, made, held, tried], content),
};
