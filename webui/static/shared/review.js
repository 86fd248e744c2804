// The review after a round: the chance of winning through it, and the turns that cost most.

import { live, send } from "./api.js";
import { drawChances } from "./chances.js";
import { button, h, plural } from "./dom.js";
import { drawLesson } from "./lesson.js";
import { openRetry } from "./retry.js";
import { openSheet, redrawSheet } from "./sheet.js";

/** @import {State, You} from "./types.js" */

/** @param {string} id */
function goTo(id) {
  const part = document.getElementById(id);
  part.closest(".lesson").scrollIntoView({ block: "start" });
  part.focus({ preventScroll: true });
}

// What has arrived stays on the sheet, whatever the table does next.
export function openReview() {
  /** @type {You | null} */
  let arrived = null;
  let [asking, askedIn] = [false, null];
  const answered = new Set();

  async function askForIt() {
    [asking, askedIn] = [true, live.state.boot];
    await send("ask-review");
    asking = false;
    redrawSheet();
  }

  /** @type {(turn: number, withAnswer: boolean) => void} */
  function showLesson(turn, withAnswer) {
    if (withAnswer) answered.add(turn);
    open();
    goTo(`${withAnswer ? "answer" : "lesson"}-${turn}`);
  }

  /** @param {You} you */
  function reviewed({ review, chances }) {
    const rated = chances.turns.filter((chance) => chance !== null).length;
    if (!rated) return h("p", {}, "No turn could be rated. That takes a turn of your own, with no foul and a known hand.");
    const lessons = review.map((lesson) =>
      drawLesson(lesson, {
        answered: answered.has(lesson.turn),
        onTry: () => openRetry(lesson, (withAnswer) => showLesson(lesson.turn, withAnswer)),
        onAnswer: () => showLesson(lesson.turn, true),
      }),
    );
    return [
      drawChances(chances, review, ({ turn }) => goTo(`lesson-${turn}`)),
      review.length
        ? h("p", {}, review.length > 1 ? "These turns cost you most. Can you find better ones?" : "This turn cost you most. Can you find a better one?")
        : h("p", {}, `Well played: of ${plural(rated, "turn")} that could be rated, none cost you much.`),
      lessons,
    ];
  }

  /** @param {State} state */
  function content({ you, boot }) {
    arrived ??= you.review ? you : null;
    if (arrived) return reviewed(arrived);
    if (!you.can_review) return h("p", { role: "status" }, "There is no round to review.");
    if (boot !== askedIn) askForIt();
    if (asking || you.thinking) return h("p", { role: "status" }, "Going through your turns…");
    return [h("p", { role: "status" }, you.trouble ?? "The review did not arrive."), button("Try again", askForIt)];
  }

  /** @param {State} state */
  function watch({ you, boot }) {
    return Boolean(arrived || you.review) || [you.trouble, you.can_review, you.thinking, boot];
  }

  const open = () => openSheet("Your round", content, watch);
  open();
}
