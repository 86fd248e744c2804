// One position, and some turns that could be played in it. The class picks one before the chances are shown.

import { cardChip } from "../shared/cards.js";
import { button, draw, h } from "../shared/dom.js";
import { ask, lesson, showing } from "./lesson.js";
import { bar, felt, percent } from "./parts.js";
import { turnWords } from "./places.js";

const DWELL_SECONDS = 12;

const root = h("div", { class: "beside position" });
const positions = [];
const dealing = new Set();

let at = 0;
let revealed = false;
let chosen = null; // the candidate whose arrows are drawn
let dwelt = 0;

async function deal(number) {
  if (positions[number] || dealing.has(number)) return;
  dealing.add(number);
  positions[number] = await ask("position", { number });
  dealing.delete(number);
  if (!positions[number]) lesson.playing = false;
  lesson.redraw();
}

function goTo(number, withChances) {
  [at, revealed, chosen, dwelt] = [number, withChances, null, 0];
  deal(number);
}

const forward = () => (positions[at] ? goTo(revealed ? at + 1 : at, !revealed) : goTo(at, false));
const back = () => (revealed ? goTo(at, false) : at > 0 && goTo(at - 1, true));

function content() {
  if (!positions[at]) return h("h1", {}, dealing.has(at) ? "Dealing…" : "No cards were dealt. Press Next to try again.");
  const { table, hand, candidates, reason } = positions[at];
  const best = candidates.reduce((one, other) => (other.chance > one.chance ? other : one));
  const drawn = candidates[chosen] ?? (revealed ? best : null);
  const line = (candidate, number) =>
    h(
      "li",
      { class: revealed && candidate === best && "chosen" },
      button(
        [h("b", {}, "ABCD"[number]), candidate.moves.length > 1 ? turnWords(table.piles, candidate.moves) : "Play nothing"],
        showing(() => (chosen = number)),
        {
          "aria-pressed": String(candidate === drawn),
        },
      ),
      revealed && [
        h(
          "span",
          {},
          h("span", { class: "track" }, bar(candidate.chance)),
          h("small", {}, candidate.chosen_by.join(", ")),
        ),
        h("b", {}, percent(candidate.chance)),
      ],
    );
  return [
    felt(table, { moves: drawn?.moves ?? [] }),
    h(
      "div",
      { class: "words" },
      h("h1", {}, revealed ? "Our chance of winning" : "Which turn is best?"),
      h(
        "div",
        { class: "cards" },
        hand.map((card) => cardChip(card, "card")),
      ),
      h("ol", { class: "candidates" }, candidates.map(line)),
      h("p", { class: "note" }, revealed ? reason : `These are our cards. Bo holds ${table.hands.Bo}.`),
    ),
  ];
}

export const position = {
  name: "The best turn",
  root,
  forward,
  back,
  rewind: () => goTo(0, false),
  atStart: () => at === 0 && !revealed,
  enter: () => goTo(at, revealed),
  tick(seconds) {
    dwelt += lesson.playing ? seconds : 0;
    if (dwelt >= DWELL_SECONDS) showing(forward)();
  },
  draw: () => draw(root, [at, revealed, chosen, Boolean(positions[at]), dealing.has(at)], content),
};
