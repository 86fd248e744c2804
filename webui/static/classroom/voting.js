// "You be the referee": the class votes on a move before it is told the answer.

import { button, draw, h, plural } from "../shared/dom.js";
import { qrCode } from "../shared/qr.js";
import { toast } from "../shared/toast.js";
import { ballot, closeEarlierVote, countHands, openVote, readVote, revealVote } from "./ballot.js";
import { advance, film, roll, screen, stepFrame } from "./film.js";
import { lesson } from "./lesson.js";
import { VERDICTS, ballotFelt, question, ruled, tally } from "./parts.js";
import { CLEAR_VIEW, followLive, hasPictures, reel, stage } from "./reel.js";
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

let filmed = null; // the take that was last put to the vote, and that vote's id
let putting = false;
let inviting = false; // the large QR code shows in place of the table
let visits = 0;

const takeVotedOn = () => (filmed?.id === ballot.id ? filmed.take : null);

function replay() {
  if (hasPictures(takeVotedOn())) roll(takeVotedOn());
}

async function put(coming) {
  putting = true;
  const take = await coming;
  const opened = take && (await openVote(take.staged));
  if (opened) {
    [filmed, inviting] = [{ id: opened.id, take }, false];
    if (root.isConnected) replay();
  }
  putting = false;
  lesson.redraw();
}

const stageAndPut = (wish) => put(stage(wish, CLEAR_VIEW));

function putNewestLive() {
  const newest = reel.takes.findLast((each) => each.staged);
  if (!newest || newest === filmed?.take) return toast("No new move has been made on the live table yet.");
  reel.at = reel.takes.indexOf(newest);
  return put(newest);
}

function forward() {
  if (putting) return;
  if (ballot.id && inviting) inviting = false;
  else if (ballot.id && !ballot.result) revealVote();
  else if (reel.live) putNewestLive();
  else stageAndPut({ kind: "surprise" });
}

function back() {
  inviting = false;
  replay();
}

function showOfHands() {
  const field = (name) => {
    const oninput = ({ target }) => countHands(name, Number(target.value));
    const input = h("input", { type: "number", name, min: 0, max: 500, placeholder: 0, oninput });
    return h("label", {}, `Hands for ${name}`, input);
  };
  return [field("legal"), field("foul")];
}

// The boxes show what the device has counted, except while they are being typed in.
function fillHands() {
  for (const input of regions.hands.querySelectorAll("input:not(:focus)")) input.value = ballot.hands[input.name] || "";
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
  const [{ result }, take] = [ballot, takeVotedOn()];
  const machine =
    take && h("p", { class: "machine" }, `The machine said: ${VERDICTS[take.verdict.kind][1].toLowerCase()}.`);
  const winner = result?.table.winner && h("p", {}, h("bdi", {}, result.table.winner), " has gone out.");
  return [
    h("h1", {}, "Legal or foul?"),
    question(ballot),
    result
      ? [ruled(result, winner, machine), tally(result)]
      : button("Show the answer", revealVote, { class: "primary" }),
  ];
}

export const voting = {
  name: "You be the referee",
  films: true,
  root,
  forward,
  back,
  poll: () => Promise.all([followLive(), readVote()]),
  tick: advance,
  frame: (by) => hasPictures(takeVotedOn()) && stepFrame(by),
  rewind: () => (inviting = true),
  enter() {
    visits += 1;
    replay();
    closeEarlierVote();
  },
  leave: () => (film.rolling = false),
  draw() {
    const { id, phones, result } = ballot;
    const onTable = id && !inviting;
    draw(regions.table, onTable && [id, result?.answer], () => (onTable ? ballotFelt(ballot) : qrCode(lesson.join)));
    draw(regions.words, [id, result, filmed?.id], words);
    draw(regions.count, [id, phones], () => id && `${plural(phones, "phone")} ${phones === 1 ? "has" : "have"} voted`);
    draw(regions.hands, id, () => id && showOfHands());
    fillHands();
    const pictured = hasPictures(takeVotedOn());
    draw(regions.side, [id, visits, pictured, onTable], () => [
      pictured && screen(),
      onTable && lesson.join.reachable && qrCode(lesson.join),
    ]);
    draw(regions.moves, [reel.live, reel.busy, reel.at], () => [tableSwitch(), !reel.live && moveButtons(stageAndPut)]);
  },
};
