// The score sheet, left-over cards, and past games.

import { attempt, live } from "./api.js";
import { cardGrid, onTable, toggled } from "./cards.js";
import { button, h, plural, row } from "./dom.js";
import { icon } from "./icons.js";
import { pictures } from "./pictures.js";
import { atTable, listOf, thisRound } from "./roles.js";
import { openSheet, redrawing, sendAndClose } from "./sheet.js";

export function scoreSheet(match, { lastRounds = Infinity } = {}) {
  const { players, round_scores: rounds } = match;
  const line = (title, cell) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, title),
      players.map((name) => h("td", {}, cell(name))),
    );
  const round = (points, place) =>
    line(place + 1, (name) => (place === rounds.length - 1 && match.undeclared.includes(name) ? "?" : points[name]));
  const head = (name) => h("th", { scope: "col" }, match.match_winners.includes(name) && icon("crown"), name);
  return h(
    "table",
    { class: "scores" },
    h("thead", {}, h("tr", {}, h("th", { scope: "col" }, "Round"), players.map(head))),
    h("tbody", {}, rounds.map(round).slice(-lastRounds)),
    h(
      "tfoot",
      {},
      line("Total", (name) => [match.scores[name], match.undeclared.includes(name) && "+"]),
    ),
  );
}

const download = (id) =>
  h("a", { class: "button", href: `/api/matches/${id}/record`, download: true }, "Download the record");

function goal({ target, rounds, simulated }) {
  const ends = [target && `when somebody reaches ${target}`, rounds && `after ${plural(rounds, "round")}`].filter(
    Boolean,
  );
  return `The lowest total wins.${simulated && !target ? "" : ` The match ends ${ends.join(", or ")}.`}`;
}

export function openScores() {
  const content = (state) => {
    if (!state.match) return h("p", {}, "No match has been set up.");
    const recount = (name, seat) => state.hands[name] > 0 && button(`Count ${name}’s cards`, () => openLeftovers(seat));
    return [
      scoreSheet(state),
      h("p", { class: "quiet" }, goal(state)),
      atTable(state) && state.round_over && state.scoring !== "cards" && row(state.players.map(recount)),
      row(download(state.match), button("Past games", openPast)),
    ];
  };
  openSheet("Score sheet", content, (state) => [state.match, state.round_scores, state.undeclared]);
}

// `earlier` has the number of the round before and the player's count of cards, once the next has been dealt.
export function openLeftovers(player, earlier = null) {
  const { players, you, leftovers, hands } = live.state;
  const name = players[player];
  const [round, held] = earlier ? [earlier.round, earlier.cards] : [undefined, hands[name]];
  const own = you.seat === player && !you.conflict && you.hand;
  let cards = (!earlier && (leftovers[name] || own)) || [];
  const elsewhere = (state) =>
    earlier ? [] : [...onTable(state), ...players.flatMap((other) => (other !== name && state.leftovers[other]) || [])];
  const pick = redrawing((card) => (cards = toggled(cards, card)));
  const points = h("input", { type: "number", min: 0, max: 999, required: true, inputmode: "numeric" });
  const total = (event) => {
    event.preventDefault();
    sendAndClose("set-points", { player, round, points: points.valueAsNumber });
  };
  const score = () => sendAndClose("leftovers", { player, round, cards });
  const content = (state) => [
    h("form", { class: "titled", onsubmit: total }, h("label", {}, "Type the points ", points), h("button", {}, "Set")),
    h("h3", {}, "Or tap the cards"),
    cardGrid(pick, { chosen: cards, taken: elsewhere(state).filter((card) => !cards.includes(card)) }),
    button(`Score ${cards.length} of ${plural(held, "card")}`, score, {
      class: "primary pinned",
      disabled: cards.length !== held,
    }),
  ];
  const about = (state) => [thisRound(state), !earlier && [state.round_over, state.hands[name], state.leftovers[name]]];
  openSheet(`What has ${name} left?`, content, elsewhere, about);
}

async function openMatch({ id, players }) {
  const match = await attempt(`/api/matches/${id}`);
  if (!match) return;
  const dispute = (pair) => [h("p", {}, pair.caption), pictures(pair)];
  openSheet(listOf(players), () => [
    scoreSheet(match),
    row(download(id), button("All past games", openPast)),
    match.pictures.length > 0 && [h("h3", {}, "Fouls and questions"), match.pictures.map(dispute)],
  ]);
}

export async function openPast() {
  const answer = await attempt("/api/matches");
  if (!answer) return;
  const entry = (match) => {
    const day = new Date(match.started).toLocaleDateString(undefined, { dateStyle: "medium" });
    const outcome = match.match_winners.length ? `won by ${listOf(match.match_winners)}` : "not finished";
    const detail = h("small", {}, `${day} · ${plural(match.rounds, "round")} · ${outcome}`);
    return button([listOf(match.players), detail], () => openMatch(match));
  };
  openSheet("Past games", () => (answer.matches.length ? answer.matches.map(entry) : h("p", {}, "No games yet.")));
}
