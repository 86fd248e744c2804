// A costly turn on its own table. The better turn is not shown until it is asked for.

import { live } from "./api.js";
import { cardChip } from "./cards.js";
import { chanceBars } from "./chances.js";
import { button, h, plural, row } from "./dom.js";
import { icon } from "./icons.js";
import { movePicture } from "./moves.js";
import { highFirst } from "./picking.js";
import { drawTable } from "./table.js";
import { turning } from "./turning.js";

/** @import {Lesson, Told} from "./review-types.js" */

/**
 * @param {Lesson} lesson
 * @param {object} [changes] to what drawTable is given
 */
export function lessonFelt({ piles, stock }, changes) {
  const table = drawTable({ piles, stockCount: stock, turned: turning(live.state), marks: {}, arrows: [], ...changes });
  return h("div", { class: "felt" }, table);
}

/** @param {Lesson} lesson */
export const othersHeld = ({ others }) =>
  h("p", { class: "quiet" }, others.map(({ name, cards }, place) => [place > 0 && ", ", h("bdi", {}, name), ` had ${plural(cards, "card")}`]), ".");

/**
 * @param {Lesson} lesson
 * @param {number} [tried] the chance after another try at it
 */
export function lessonBars({ chance_played: played, chance_better: better }, tried) {
  /** @type {[string, number, string][]} */
  const attempt = tried === undefined ? [] : [["This try", tried, "tried"]];
  return chanceBars([["You played", played, "did"], ...attempt, ["Better turn", better, "could"]]);
}

/** @type {(title: string, moves: Told[]) => HTMLElement} */
const listed = (title, moves) =>
  h("div", {}, h("h4", {}, title), h("ol", {}, moves.map((move) => h("li", {}, movePicture(move)))));

/**
 * @param {Lesson} lesson
 * @param {{answered: boolean, onTry: () => void, onAnswer: () => void}} how
 */
export function drawLesson(lesson, { answered, onTry, onAnswer }) {
  const { turn, hand, played, better, reason } = lesson;
  const arrows = answered ? better.map(({ move }) => move).filter((move) => move !== "end") : [];
  const answer = () =>
    h("div", { class: "answer", id: `answer-${turn}`, tabindex: -1 }, listed("The better turn", better), h("p", {}, reason));
  return h(
    "section",
    { class: "lesson" },
    h("h3", { id: `lesson-${turn}`, tabindex: -1 }, `Your turn ${turn}`),
    lessonFelt(lesson, { arrows }),
    h(
      "div",
      { class: "words" },
      h("p", { class: "chips" }, "You held ", highFirst(hand).map((card) => cardChip(card))),
      othersHeld(lesson),
      answered && answer(),
      lessonBars(lesson),
      row(button([icon("turn"), "Try it again"], onTry, { class: "primary" }), !answered && button("Show the answer", onAnswer)),
      listed("You played", played),
    ),
  );
}
