// What the viewer shows of one step: the table, the counts, and what happened.

import { splitMove } from "./cards.js";
import { capital, h, plural } from "./dom.js";
import { icon } from "./icons.js";
import { FATES } from "./move-list.js";
import { movePicture } from "./moves.js";
import { pictures } from "./pictures.js";
import { drawTable } from "./table.js";

/** @import {Step, Steps} from "./types.js" */

/** @param {Step} step */
export const markOf = ({ foul, questions }) => (foul ? (foul.gentle ? "gentle" : "foul") : questions.length ? "unsure" : null);

/**
 * @param {Step} step
 * @param {number} turned
 */
export function felt(step, turned) {
  const { to } = splitMove(step.move ?? "");
  const marks = to ? { [to]: step.foul ? markOf(step) : "just played" } : {};
  return drawTable({ piles: step.piles, stockCount: step.stock, turned, marks, arrows: to ? [step.move] : [] });
}

/** @param {Step} step whose player, if it is a foul, may be in doubt */
const mover = ({ player, foul }) => (foul ? foul.player : player);

/**
 * @param {Steps} round
 * @param {Step} step
 */
export const counts = ({ players }, step) =>
  players.map((name, seat) =>
    h(
      "li",
      { class: name === mover(step) && "playing" },
      h("bdi", {}, name),
      h("b", { role: "img", "aria-label": plural(step.hands[seat], "card") }, step.hands[seat]),
    ),
  );

/**
 * @param {Steps} round
 * @param {number} at
 */
export function caption({ steps }, at) {
  const step = steps[at];
  if (!step.move) return h("p", { class: "what" }, step.words);
  const who = h("b", {}, h("bdi", {}, mover(step) ?? "Somebody"));
  const words = h("small", { "aria-hidden": "true" }, capital(step.words)); // the cards have them as their label
  if (step.move !== "end") return [h("p", { class: "what" }, who, " ", movePicture(step)), words];
  const drawn = step.stock < steps[at - 1].stock;
  return [h("p", { class: "what" }, who, " ended the turn"), drawn && h("small", {}, "A card was drawn from the stock")];
}

const call = (look, symbol, title, ...content) =>
  h("section", { class: ["call", look] }, h("h3", {}, icon(symbol), title), content);

/** @param {Step} step */
export const calls = ({ foul, questions }) => [
  foul &&
    call(
      foul.gentle ? "gentle" : "foul",
      foul.gentle ? "undo" : "warning",
      foul.title,
      h("p", {}, foul.sentence, " ", h("b", {}, `${capital(FATES[foul.fate])}.`)),
      pictures(foul.picture),
    ),
  questions.map((pair) => call("unsure", "question", "The referee asked", h("p", {}, pair.caption), pictures(pair))),
];
