// Past games, and the table of wins of each group that has played.

import { attempt } from "../shared/api.js";
import { button, draw, h, plural, row } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { pictures } from "../shared/pictures.js";
import { isHost, listOf, thisMatch } from "../shared/roles.js";
import { download, scoreSheet } from "../shared/score-sheet.js";
import { confirmSheet, openSheet, sendAndClose } from "../shared/sheet.js";
import { standings } from "../shared/standings.js";
import { viewMatch } from "./viewing.js";

/** @type {(started: string, dateStyle?: Intl.DateTimeFormatOptions["dateStyle"]) => string} */
const dayOf = (started, dateStyle = "full") => new Date(started).toLocaleDateString(undefined, { dateStyle });
const timeOf = (started) => new Date(started).toLocaleTimeString(undefined, { timeStyle: "short" });

async function openMatch({ id, started }) {
  const match = await attempt(`/api/matches/${id}`);
  if (!match) return;
  const dispute = (pair) => [h("p", {}, pair.caption), pictures(pair)];
  const unfinished = (state) => isHost(state) && id !== state.match && !match.match_winners.length;
  const takeUp = () => sendAndClose("take-up", { match: id });
  const warning = "The match that is on the table now goes to Past games.";
  const ask = () => confirmSheet("Take this match up again?", warning, "Take it up", takeUp, thisMatch);
  const roundButton = (_, place) => button([icon("play"), `Round ${place + 1}`], () => viewMatch(id, { round: place + 1 }));
  openSheet("A past game", (state) => [
    h("p", { class: "quiet" }, `${dayOf(started)}, ${timeOf(started)}`),
    scoreSheet(match),
    match.round > 0 && [h("h3", {}, "Move by move"), row(Array.from({ length: match.round }, roundButton))],
    unfinished(state) && button("Take it up again", ask, { class: "primary" }),
    row(download(id), button("All past games", openPast)),
    match.pictures.length > 0 && [h("h3", {}, "Other pictures"), match.pictures.map(dispute)],
  ]);
}

function pastGame(match) {
  const { players, scores, match_winners: winners } = match;
  const score = (name) =>
    h("span", { class: winners.includes(name) && "crowned" }, h("bdi", {}, name), " ", h("b", {}, scores[name]));
  const outcome = winners.length ? `won by ${listOf(winners)}` : match.counted === false ? "cards to count" : "not finished";
  const id = `past-${match.id}`;
  return h(
    "li",
    {},
    h(
      "div",
      { id },
      h(
        "p",
        {},
        h("time", { datetime: match.started }, timeOf(match.started)),
        ` · ${plural(match.rounds, "round")} · ${outcome}`,
      ),
      h("p", { class: "totals" }, players.map(score)),
    ),
    button(icon("forward"), () => openMatch(match), {
      class: "round",
      "aria-label": "Details",
      "aria-describedby": id,
    }),
  );
}

// In the order of play, which a Pi's clock may not agree with.
function byDay(matches) {
  const days = [];
  for (const match of matches) {
    if (days.at(-1)?.day !== dayOf(match.started)) days.push({ day: dayOf(match.started), games: [] });
    days.at(-1).games.push(match);
  }
  return days;
}

const winsButton = () => button([icon("crown"), "Table of wins"], openWins);

export async function openPast() {
  const answer = await attempt("/api/matches");
  if (!answer) return;
  const evening = ({ day, games }) => [h("h3", {}, day), h("ol", { class: "past" }, games.map(pastGame))];
  openSheet("Past games", () =>
    answer.matches.length ? [winsButton(), byDay(answer.matches).map(evening)] : h("p", {}, "No games yet."),
  );
}

function groupTable({ matches, since, standings: players }) {
  const line = ({ name, wins, latest }) => ({
    name,
    total: wins,
    crowned: wins === players[0].wins,
    detail: h(
      "span",
      { class: "form", role: "img", "aria-label": `Won ${latest.filter(Boolean).length} of the last ${latest.length}` },
      latest.map((won) => h("i", { class: won && "won" })),
    ),
  });
  const title = `${matches} ${matches === 1 ? "match" : "matches"} since ${dayOf(since, "medium")}`;
  return h("section", { class: "group" }, h("h3", {}, title), standings("Wins", players.map(line)));
}

async function openWins() {
  const answer = await attempt("/api/wins");
  if (!answer) return;
  const key = "The dots are a group’s last matches, oldest first. A full one is a win.";
  openSheet("Table of wins", () => [
    answer.groups.map(groupTable),
    h("p", { class: "quiet" }, answer.groups.length ? key : "No match has been finished yet."),
    button("Past games", openPast),
  ]);
}

export function drawWins(region, { phase }) {
  draw(region, phase === "finished", () => phase === "finished" && row(winsButton()));
}
