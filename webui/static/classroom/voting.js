// "You be the referee": the class votes on a move before it is told the answer.

import { attempt, request } from "../js/api.js";
import { button, draw, h, plural } from "../js/dom.js";
import { qrCode } from "../js/joining.js";
import { toast } from "../js/toast.js";
import { advance, film, roll, screen, stepFrame } from "./film.js";
import { ask, lesson } from "./lesson.js";
import { VERDICTS, felt, question, ruled, tally } from "./parts.js";
import { CLEAR_VIEW, followLive, reel, stage } from "./reel.js";
import { moveButtons, tableSwitch } from "./staging.js";

const regions = {
  table: h("div", { class: "voted-on" }),
  words: h("div", { class: "words", "aria-live": "polite" }),
  count: h("p", { class: "count", role: "status" }),
  hands: h("div", { class: "hands" }),
  side: h("div", { class: "group joining" }),
  moves: h("div", { class: "group" }),
};
const root = h(
  "div",
  { class: "voting" },
  regions.table,
  h("div", { class: "words" }, regions.words, regions.count, regions.hands),
  h("div", { class: "controls" }, regions.side, regions.moves),
);

let ballot = { id: null };
let take = null; // of the move being voted on; none after a reload
let hands = { legal: 0, foul: 0 };
let changes = 0; // so that a poll which was on its way cannot undo one
let visits = 0;

function accept(state) {
  changes += 1;
  ballot = state ?? ballot;
  lesson.redraw();
}

async function put(next) {
  if (!next) return;
  const { record, move, player } = next.staged;
  const state = await ask("vote", { record, move, player });
  if (state) {
    [take, hands] = [next, { legal: 0, foul: 0 }];
    roll(take);
  }
  accept(state);
}

const stageAndPut = async (wish) => put(await stage(wish, CLEAR_VIEW));

function putNewestLive() {
  const newest = reel.takes.findLast((each) => each.staged);
  if (!newest || newest === take) return toast("No new move has been made on the live table yet.");
  reel.at = reel.takes.indexOf(newest);
  return put(newest);
}

const reveal = async () => accept(await ask("vote/result", { id: ballot.id, ...hands }));

function forward() {
  if (ballot.id && !ballot.result) reveal();
  else if (reel.live) putNewestLive();
  else stageAndPut({ kind: "surprise" });
}

async function poll() {
  followLive();
  const before = changes;
  const state = await request("/api/vote").catch(() => null);
  if (before === changes) accept(state);
}

function showOfHands() {
  const field = (choice) => {
    const onchange = ({ target }) => {
      hands[choice] = Math.max(0, Math.round(Number(target.value)) || 0);
      if (ballot.result) reveal();
    };
    const input = h("input", {
      type: "number",
      min: 0,
      max: 500,
      value: hands[choice] || "",
      placeholder: 0,
      onchange,
    });
    return h("label", {}, `Hands for ${choice}`, input);
  };
  return [field("legal"), field("foul")];
}

function words() {
  if (!ballot.id) {
    const how = "Scan the code: no name, no account. Or vote with your hands. Then the teacher plays a move.";
    return [
      h("h1", {}, "You be the referee"),
      h("p", {}, how),
      button("Play the first move", forward, { class: "primary" }),
    ];
  }
  const { result } = ballot;
  const machine =
    take && h("p", { class: "machine" }, `The machine said: ${VERDICTS[take.verdict.kind][1].toLowerCase()}.`);
  return [
    h("h1", {}, "Legal or foul?"),
    question(ballot),
    result ? [ruled(result, machine), tally(result)] : button("Show the answer", reveal, { class: "primary" }),
  ];
}

export const voting = {
  name: "You be the referee",
  films: true,
  root,
  forward,
  poll,
  tick: advance,
  frame: (by) => take && stepFrame(by),
  back: () => take && roll(take),
  rewind: async () => accept(await attempt("/api/classroom/vote", { method: "DELETE" })),
  enter() {
    visits += 1;
    if (take) roll(take);
    poll();
  },
  leave: () => (film.rolling = false),
  draw() {
    const { id, phones, result } = ballot;
    draw(regions.table, id, () => (id ? felt(ballot.table, { moves: [ballot.move] }) : qrCode(lesson.join)));
    draw(regions.words, [id, result], words);
    draw(regions.count, [id, phones], () => id && `${plural(phones, "phone")} ${phones === 1 ? "has" : "have"} voted`);
    draw(regions.hands, id, () => id && showOfHands());
    draw(regions.side, [id, visits], () => id && [take && screen(), lesson.join.reachable && qrCode(lesson.join)]);
    draw(regions.moves, [reel.live, reel.busy, reel.at], () => [tableSwitch(), !reel.live && moveButtons(stageAndPut)]);
  },
};
