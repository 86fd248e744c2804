// A match's totals, best first, with the points of each round.

import { h } from "./dom.js";
import { standings } from "./standings.js";

/** @import {Scores} from "./types.js" */

export const forChips = (match) => match.scoring === "chips";

/** @param {Scores} match */
function potLine(match) {
  if (!match.round) return null;
  if (!match.round_over) return `The pot holds ${match.pot} chips so far.`;
  if (match.winner) return `${match.winner} took the pot of ${match.pot} chips.`;
  const fate = match.match_winners.length ? "is not won" : "is carried to the next round";
  return `Nobody went out, so the pot of ${match.pot} chips ${fate}.`;
}

export const potRule = (match) =>
  forChips(match) &&
  h(
    "p",
    { class: "quiet" },
    "The pot gets a chip from everybody at the deal, one for each turn with no move, and one for each card left.",
  );

export function scoreSheet(match, { lastRounds = Infinity } = {}) {
  const { players, scores, uncounted, scored_rounds: numbers, round_scores: rounds } = match;
  const points = (name) => (round, place) => {
    const open = uncounted.some((each) => each.round === numbers[place] && each.player === name);
    const wentOut = !open && (forChips(match) ? round[name] > 0 : round[name] === 0);
    const label = `Round ${numbers[place]}: ${open ? "not counted" : round[name]}`;
    return h(
      "span",
      { class: ["points", wentOut && "won"], role: "img", "aria-label": label },
      open ? "?" : round[name],
    );
  };
  const line = (name) => ({
    name,
    total: [scores[name], uncounted.some(({ player }) => player === name) && "+"],
    crowned: match.match_winners.includes(name),
    detail: rounds.length > 1 && [rounds.length > lastRounds && "…", rounds.map(points(name)).slice(-lastRounds)],
  });
  const bestFirst = [...players].sort((a, b) => (scores[a] - scores[b]) * (forChips(match) ? -1 : 1));
  return h(
    "div",
    { class: "scores" },
    standings("Totals, best first", bestFirst.map(line)),
    forChips(match) && h("p", { class: "pot" }, potLine(match)),
  );
}

export const download = (id) =>
  h("a", { class: "button", href: `/api/matches/${id}/record`, download: true }, "Download the record");
