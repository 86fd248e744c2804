// Pieces that the projector and the pupils' phones both draw.

import { cardChip, splitMove } from "../shared/cards.js";
import { capital, h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { drawTable } from "../shared/table.js";
import { moveWords } from "./places.js";

export const FOULS = {
  "corner-needs-king": "No King in a corner",
  "wrong-rank": "Wrong rank",
  "wrong-colour": "Wrong colour",
  "partial-pile": "Part of a pile",
  "gap-from-hand": "A pile into a gap",
  "king-from-hand": "A King’s pile to a corner",
  "out-of-turn": "Out of turn",
  "card-on-table": "The same card twice",
};

export const VERDICTS = {
  legal: ["check", "Legal"],
  foul: ["close", "Foul"],
  unsure: ["question", "Unsure"],
  nothing: ["eye", "No call"],
  blind: ["hidden", "Blind"],
};

// Never 100% or 0% for what is only nearly so.
export function percent(share) {
  if (share > 0.995 && share < 1) return `${Math.min(99.9, share * 100).toFixed(1)}%`;
  return `${Math.round(share * 100)}%`;
}

export function bar(share, look) {
  const element = h("span", { class: ["bar", look] });
  // The page's policy forbids style attributes.
  element.style.setProperty("--share", String(Math.min(1, Math.max(0, share))));
  return element;
}

export const verdictWord = (kind) => [icon(VERDICTS[kind][0]), VERDICTS[kind][1]];

/**
 * @param {{piles: Record<string, string[]>, stock: number}} table
 * @param {{moves?: string[]} & Partial<Parameters<typeof drawTable>[0]>} [options]
 */
export function felt(table, { moves = [], ...options } = {}) {
  const arrows = moves.filter((move) => move !== "end");
  const drawn = drawTable({
    piles: table.piles,
    stockCount: table.stock,
    turned: 0,
    marks: {},
    fresh: [],
    arrows,
    onSpot: null,
    onStock: null,
    ...options,
  });
  return h("div", { id: "table" }, drawn);
}

export function moveSentence(player, move) {
  const { from, to } = splitMove(move);
  const name = h("bdi", {}, player);
  if (!to) return [name, " ends the turn."];
  return [name, from ? " moves " : " plays ", moveWords(move), "."];
}

// On the table one of these two covers the other, so the heading shows both.
export const rulingHeading = (kind, meeting) =>
  h(
    "strong",
    {},
    verdictWord(kind),
    meeting && h("span", { class: "meeting" }, cardChip(meeting.card), " on ", cardChip(meeting.on)),
  );

export const ruled = ({ answer, reason, meeting }, ...more) =>
  h("div", { class: ["ruling", answer] }, rulingHeading(answer, meeting), h("p", {}, reason), more);

// A foul is an arrow on the table as it lay before, where the card that it breaks the rule against is on top.
export const foulFelt = (table, move) => felt(table, { moves: [move], marks: { [splitMove(move).to]: "foul" } });

export function ballotFelt({ table, move, result }) {
  if (!result) return felt(table, { moves: [move] });
  return result.answer === "foul" ? foulFelt(table, move) : felt(result.table, { fresh: [splitMove(move).to] });
}

export function tally({ tally: votes, answer }) {
  const line = (choice) =>
    h(
      "li",
      { class: choice === answer && "right", "data-choice": choice },
      h("span", {}, capital(choice)),
      h("span", { class: "track" }, bar(votes[choice] / (votes.legal + votes.foul || 1), choice)),
      h("b", {}, votes[choice]),
    );
  return h("ul", { class: "tally", "aria-label": "Votes" }, line("legal"), line("foul"));
}

// The table shows only the two ends of a pile, and a card between them may be the very one that is played.
function buried({ piles }, move) {
  const { from, card } = splitMove(move);
  const pile = !from && Object.values(piles).find((cards) => cards.slice(1, -1).includes(card));
  return pile && h("p", { class: "chips buried" }, "One pile holds ", pile.map((each) => cardChip(each)));
}

export const question = ({ table, player, move }) => [
  h("p", { class: "quiet" }, "It is ", h("bdi", {}, table.turn), "’s turn."),
  h("p", { class: "asked" }, moveSentence(player, move)),
  buried(table, move),
];
