// The review after a round.

import { live, send } from "./api.js";
import { cardChip } from "./cards.js";
import { button, h, plural } from "./dom.js";
import { movePicture } from "./moves.js";
import { openSheet, redrawSheet } from "./sheet.js";
import { drawTable } from "./table.js";
import { turning } from "./turning.js";

/** @param {number} chance */
export const percent = (chance) => (chance >= 1 ? "100%" : `${Math.min(99, Math.max(1, Math.round(chance * 100)))}%`);

function lesson({ turn, hand, piles, stock, played, better, chance_played, chance_better, reason }) {
  const way = (title, moves, chance, look) =>
    h(
      "div",
      { class: look },
      h("h4", {}, `${title} (${percent(chance)} to win)`),
      h(
        "ol",
        {},
        moves.map((move) => h("li", {}, movePicture(move))),
      ),
    );
  const arrows = better.map(({ move }) => move).filter((move) => move !== "end");
  const held = hand.map((card) => cardChip(card));
  return h(
    "section",
    { class: "lesson" },
    h("h3", {}, `Your turn ${turn}`),
    h("div", { class: "felt" }, drawTable({ piles, stockCount: stock, turned: turning(live.state), marks: {}, arrows })),
    h(
      "div",
      { class: "words" },
      h("p", { class: "chips" }, "You held ", held),
      h("p", {}, h("b", {}, reason)),
      way("Better", better, chance_better, "better"),
      way("You played", played, chance_played),
    ),
  );
}

function reviewed({ review, turns_rated: rated }) {
  if (review.length) return review.map(lesson);
  if (!rated) return h("p", {}, "No turn could be rated. That takes a turn of your own, with no foul and a known hand.");
  return h("p", {}, `Well played: of ${plural(rated, "turn")} that could be rated, none cost you much.`);
}

// What has arrived stays on the sheet, whatever the table does next.
export function openReview() {
  let [arrived, asking, askedIn] = [null, false, null];
  async function askForIt() {
    [asking, askedIn] = [true, live.state.boot];
    await send("ask-review");
    asking = false;
    redrawSheet();
  }
  const content = ({ you, boot }) => {
    arrived ??= you.review ? you : null;
    if (arrived) return reviewed(arrived);
    if (!you.can_review) return h("p", { role: "status" }, "There is no round to review.");
    if (boot !== askedIn) askForIt();
    if (asking || you.thinking) return h("p", { role: "status" }, "Going through your turns…");
    return [h("p", { role: "status" }, you.trouble ?? "The review did not arrive."), button("Try again", askForIt)];
  };
  const watch = ({ you, boot }) => arrived || [you.review, you.trouble, you.can_review, you.thinking, boot];
  openSheet("The turns that cost most", content, watch);
}
