// The guided first round. Any move can be tried on the table; a step forward makes the one that the lesson wants.

import { cardButton, splitMove } from "../shared/cards.js";
import { draw, h } from "../shared/dom.js";
import { lesson, showing } from "./lesson.js";
import { felt, ruled } from "./parts.js";

/** @typedef {(what: string) => string} Prompt the words that ask for a move, given what is to be tapped */

const DWELL_SECONDS = 7;

// These stay in the page, so that a screen reader tells what changes in them.
const regions = {
  table: h("div", { id: "table" }),
  question: h("div", { class: "question", "aria-live": "polite" }),
  answer: h("div", { class: "answer", role: "status" }),
  hand: h("div", { class: "our-hand" }),
};
const words = h("div", { class: "words" }, regions.question, regions.answer, regions.hand);
const root = h("div", { class: "beside guide" }, regions.table, words);

let corner = "NE"; // of the learner's King, on which the rest of the round depends
let at = 0;
let made = null; // the answer that was given on this page
let held = null; // the card or the pile that was tapped first
let tried = null; // the ruling on some other move
let guessed = null; // the ruling that the learner expected on Bo's move
let dwelt = 0;

const pages = () => lesson.firstRounds[corner];
const page = () => pages()[at];
const atEnd = () => at === pages().length - 1;

/** @type {(number: number, move?: string | null) => void} */
function goTo(number, move = null) {
  [at, made, held, tried, guessed, dwelt] = [number, move, null, null, null, 0];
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

/** @param {string} move */
function attempt(move) {
  const { tries, answers } = page();
  if (move in answers) {
    const { to } = splitMove(move);
    if (answers[move].ruling.answer === "legal" && to in lesson.firstRounds) corner = to;
    return goTo(at, move);
  }
  [held, tried] = [null, tries[move]];
  if (tried?.answer === "legal") tried = { ...tried, reason: `${tried.reason} But this step asks for another move.` };
}

/** @param {string} spot */
function tapSpot(spot) {
  if (held && held !== spot) attempt(`${held}>${spot}`);
  else held = !held && page().before.table.piles[spot].length ? spot : null;
}

// What the page waits for: a move of the learner's, a guess at the ruling on Bo's, or nothing.
const awaited = () => (made || !page().move ? null : page().tries ? "move" : "guess");

const wanted = () => (page().move === "end" ? "the stock" : "a card or a pile, then where it goes");

const scene = () => (made ? page().answers[made] : page().before);

function tablePicture() {
  const { table, ruling } = scene();
  const { to } = splitMove(made ?? "");
  const taps = awaited() === "move" && { onSpot: showing(tapSpot), onStock: showing(() => attempt("end")) };
  const marks = ruling?.answer === "foul" ? { [to]: "foul" } : held in table.piles ? { [held]: "held" } : {};
  const moves = awaited() === "guess" ? [page().move] : [];
  return felt(table, { ...taps, marks, fresh: to ? [to] : [], moves }).firstChild;
}

const question = () => [
  h("p", { class: "quiet" }, `${at + 1} of ${pages().length}`),
  h("h1", {}, page().title),
  h("p", {}, page().text),
];

/** @param {Prompt} prompt */
function answer(prompt) {
  if (tried) return ruled(tried);
  if (!made) return awaited() === "move" && h("p", { class: "quiet" }, prompt(wanted()));
  const { ruling } = scene();
  const praise = guessed && (guessed === ruling.answer ? "You were right!" : `You said ${guessed}.`);
  const more = [praise, page().then].filter(Boolean).join(" ");
  return ruled(ruling, more && h("p", {}, more));
}

function hand() {
  const pick = (card) => showing(() => awaited() === "move" && (held = held === card ? null : card));
  const cards = scene().hand.map((card) => cardButton(card, pick(card), { "aria-pressed": String(held === card) }));
  return cards.length > 0 && [h("h2", {}, "Your hand"), h("div", { class: "cards" }, cards)];
}

export const guide = {
  name: "The game",
  root,
  regions,
  forward,
  back,
  rewind,
  atEnd,
  awaited,
  isHolding: () => Boolean(held),
  progress: () => ({ at, of: pages().length }),
  /** @param {"legal" | "foul"} choice */
  guess(choice) {
    forward();
    guessed = choice;
  },
  /** @param {number} seconds */
  tick(seconds) {
    dwelt += lesson.playing ? seconds : 0;
    if (dwelt >= DWELL_SECONDS) showing(forward)();
  },
  /** @param {Prompt} prompt */
  draw(prompt = (what) => `Click ${what}. Or press Next.`) {
    draw(regions.table, [corner, at, made, held], tablePicture);
    draw(regions.question, at, question);
    draw(regions.answer, [corner, at, made, tried, guessed], () => answer(prompt));
    draw(regions.hand, [corner, at, made, held], hand);
  },
};
