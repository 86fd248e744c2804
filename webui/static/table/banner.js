// The top of the page: whose turn it is, everybody's counts, and what the referee is waiting for.

import { button, draw, h, plural } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { atTable, isHost, listOf, lyingFoul, mayMove, myName, myTurn, tapping } from "../shared/roles.js";
import { openPlayer } from "./mend.js";

/** @import {State} from "../shared/types.js" */

const LETTERS_IN_A_ROW = 32;

/** @param {State} state */
function headline(state) {
  const wins = (names, what) => `${listOf(names)} ${names.length > 1 ? "share" : "wins"} the ${what}!`;
  if (state.phase === "set-up") return "Kings in the Corner";
  if (state.phase === "deal") return "Deal the cards";
  if (state.phase === "finished") return wins(state.match_winners, "match");
  if (state.phase === "scoring") return state.winner ? wins([state.winner], "round") : "The round is over";
  return (myTurn(state) ? "Your turn" : `${state.turn}’s turn`) + (state.turn_guessed ? "?" : "");
}

/** @param {State} state */
function subline(state) {
  const role = [myName(state), isHost(state) && "host"].filter(Boolean).join(", ") || "watching";
  const of = state.rounds && !state.simulated ? ` of ${state.rounds}` : "";
  const pot = state.pot && `Pot ${state.pot}${state.phase === "scoring" && !state.winner ? ", carried" : ""}`;
  return [state.simulated && "Demo", state.round && `Round ${state.round}${of}`, pot, role].filter(Boolean).join(" · ");
}

/**
 * @param {HTMLElement} region
 * @param {State} state
 */
export function drawBanner(region, state) {
  const [title, detail] = [headline(state), subline(state)];
  document.title = state.phase === "set-up" ? title : `${title} · Kings in the Corner`;
  const won = state.phase === "finished" || Boolean(state.winner);
  draw(region, [title, detail], () => [
    h("p", {}, detail),
    h(
      "h1",
      { class: [myTurn(state) && "mine", won && "won", title.length > 22 && "long"] },
      won && icon("crown"),
      title,
    ),
  ]);
}

/**
 * @param {HTMLElement} region
 * @param {State} state
 */
export function drawPlayers(region, state) {
  const chip = (name, seat) => {
    const [playing, count] = [state.turn === name, state.hands[name]];
    const sign = playing ? icon("play") : state.winner === name && icon("crown");
    const content = [
      h("bdi", { class: "name" }, name),
      state.round > 0 && h("span", { class: "count" }, sign, h("b", {}, count), count === 1 ? " card" : " cards"),
    ];
    const attributes = { class: ["player", playing && "playing"], "aria-current": playing && "true" };
    return atTable(state) ? button(content, () => openPlayer(seat), attributes) : h("div", attributes, content);
  };
  // Five long names sit as three and two, and leave nobody alone in a row.
  region.classList.toggle("crowded", state.players.length === 5 && state.players.join("").length > LETTERS_IN_A_ROW);
  const data = [state.players, state.hands, state.turn, state.winner, state.round, atTable(state)];
  draw(region, data, () => state.players.map(chip));
}

/** @param {State} state */
function waitingFor(state) {
  const { camera } = state;
  if (state.phase === "set-up") return "";
  if (state.paused) return "Paused. The camera is not judging.";
  if (state.question && !state.question.quiet) return "Waiting for an answer.";
  const foul = lyingFoul(state);
  if (foul) return foul.gentle ? `${foul.title}. Waiting for another try.` : "Waiting for the foul to be put right.";
  if (state.phase === "finished") return tapping(state) ? "" : "Deal again for a new match.";
  if (state.phase !== "play") return tapping(state) ? "Waiting for the deal to be tapped in." : "Waiting for the deal.";
  if (tapping(state))
    return mayMove(state) ? "Tap a pile to play on it, or to move it." : `Waiting for ${state.turn}’s moves.`;
  if (!camera.found) return "Looking for the table.";
  if (camera.hidden.length > 3) return `${plural(camera.hidden.length, "spot")} hidden from the camera.`;
  const hidden = new Set(camera.hidden.map((spot) => state.places[spot].name));
  if (hidden.size) return `Hidden from the camera: ${listOf([...hidden])}.`;
  return `Waiting for ${state.turn} to play or ${state.draws ? "draw" : "end the turn"}.`;
}

/**
 * @param {HTMLElement} region
 * @param {State} state
 */
export function drawStatus(region, state) {
  const words = waitingFor(state);
  draw(region, words, () => words);
}
