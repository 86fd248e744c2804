// The guided first round. The class can try any move on the table; the clicker makes the one that the lesson wants.

import { cardButton, splitMove } from "../js/cards.js";
import { draw, h } from "../js/dom.js";
import { lesson, showing } from "./lesson.js";
import { felt, ruled } from "./parts.js";

const DWELL_SECONDS = 7;

const root = h("div", { class: "beside guide" });

let at = 0;
let made = false; // this page's move
let held = null; // the card or the pile that was tapped first
let tried = null; // the ruling on some other move
let dwelt = 0;

const page = () => lesson.firstRound[at];

function goTo(number, withMove) {
  [at, made, held, tried, dwelt] = [number, withMove, null, null, 0];
}

function forward() {
  if (page().move && !made) goTo(at, true);
  else if (at < lesson.firstRound.length - 1) goTo(at + 1, false);
  else lesson.playing = false;
}

function back() {
  if (made) goTo(at, false);
  else if (at > 0) goTo(at - 1, Boolean(lesson.firstRound[at - 1].move));
}

function attempt(move) {
  const { tries, move: wanted } = page();
  const anyCorner = (text) => text.replace(/>[NS][EW]$/, ">corner");
  const same = anyCorner(move) === anyCorner(wanted) && tries[move]?.reason === tries[wanted].reason;
  if (same) return goTo(at, true);
  [held, tried] = [null, tries[move]];
  if (tried?.answer === "legal") tried = { ...tried, reason: `${tried.reason} But we are looking for another move.` };
}

function tapSpot(spot) {
  if (held && held !== spot) attempt(`${held}>${spot}`);
  else held = !held && page().before.table.piles[spot].length ? spot : null;
}

function content() {
  const { title, text, move, then, ruling, tries, before, after } = page();
  const { table, hand } = made ? after : before;
  const { to } = splitMove(move ?? "");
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
      h("p", { class: "quiet" }, `${at + 1} of ${lesson.firstRound.length}`),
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
  rewind: () => goTo(0, false),
  tick(seconds) {
    dwelt += lesson.playing ? seconds : 0;
    if (dwelt >= DWELL_SECONDS) showing(forward)();
  },
  draw: () => draw(root, [at, made, held, tried], content),
};
