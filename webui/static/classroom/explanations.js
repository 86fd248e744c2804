// The referee's stories of a move, side by side: what each says, how surprising it is, and its chance.

import { h } from "../shared/dom.js";
import { FOULS, bar } from "./parts.js";
import { moveWords } from "./places.js";

const AMENDMENTS = {
  misread: "An earlier card was misread. ",
  beneath: "A card lay unseen beneath a pile. ",
  dealt: "A King in the deal was replaced. ",
  unexplained: "Something happened that no move explains. ",
};

function deed({ player, move, foul, reason }) {
  const who = [h("bdi", {}, player), ": "];
  if (move === "end") return [who, "end of turn"];
  const kind = FOULS[reason]?.replace(/^./, (letter) => letter.toLowerCase());
  return [who, moveWords(move), foul ? [", a foul", kind && ` (${kind})`] : ", legal"];
}

const story = ({ calls, takes_back: takesBack, amendment }) => [
  AMENDMENTS[amendment],
  takesBack && "A card was taken back. ",
  calls.map((call, place) => [place > 0 && "; then ", deed(call)]),
  !calls.length && !takesBack && !amendment && "Nothing happened",
];

function chanceWords(chance) {
  if (chance > 0.999) return "over 99.9%";
  return chance < 0.001 ? "under 0.1%" : `${(100 * chance).toFixed(1)}%`;
}

// Only differences count, and a very good fit is below zero. Raising all alike keeps the bars in the chances' order.
function lengths(all, part) {
  const floor = Math.min(0, ...all.map((each) => each[part]));
  return all.map((each) => each[part] - floor);
}

export function explanationsText({ explanations: all, verdict }) {
  if (!all.length) return "It lists its stories of a move when it calls a play, or asks about a pile.";
  if (all[0].called) return "The least surprising story is the likeliest. A foul is rare, so it needs strong evidence.";
  return verdict.calls.length
    ? "It did not call the likeliest story, since it also weighs the harm of being wrong."
    : "It called none of these: a story must be a move, and sure enough to act on.";
}

export function explanations({ explanations: all, verdict }) {
  if (!all.length) return h("p", { class: "absent" }, "It called no play here, so there is no list.");
  const [costs, misfits] = [lengths(all, "cost"), lengths(all, "misfit")];
  const most = Math.max(1, ...costs.map((cost, place) => cost + misfits[place]));
  const chosen = all.find((each) => each.called);
  const line = (each, place) =>
    h(
      "li",
      { class: each === chosen && "chosen" },
      h("p", {}, story(each), each === chosen && h("span", { class: ["call", verdict.kind] }, "Called")),
      h("span", { class: "track" }, bar(costs[place] / most, "cost"), bar(misfits[place] / most, "misfit")),
      h("b", {}, chanceWords(each.chance)),
    );
  const rest = 1 - all.reduce((sum, each) => sum + each.chance, 0);
  return h(
    "div",
    { class: "weighing" },
    h("ol", {}, all.map(line)),
    h("p", { class: "rest" }, `All other stories together: ${chanceWords(rest)}`),
    h(
      "ul",
      { class: "key" },
      h("li", { class: "cost" }, "surprise at the deed, given the arm"),
      h("li", { class: "misfit" }, "surprise at how the piles look"),
    ),
  );
}
