// The game on the screen: the players, the felt, the hand, and the buttons.

import { send } from "../shared/api.js";
import { SPOTS, cardButton, colourOf, splitMove } from "../shared/cards.js";
import { button, draw, h, plural } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { drawLog } from "../shared/move-list.js";
import { highFirst, sourceOf } from "../shared/picking.js";
import { listOf } from "../shared/roles.js";
import { scoreSheet } from "../shared/score-sheet.js";
import { drawTable } from "../shared/table.js";
import { advice, hintButton, hintLabel, review } from "./coaching.js";
import { goal, openMenu } from "./menu.js";
import { endTurn, tapCard, tapSpot, tapStock, turn } from "./playing.js";
import { acting, deciding, kindOf, myGo, ownName } from "./seats.js";
import { viewMove } from "./viewing.js";

const MOST_BACKS = 12;

// What this phone's player has just won: "match", "round" or null.
export function prize(state) {
  if (!state.round_over) return null;
  return state.match_winners.includes(ownName(state)) ? "match" : state.winner === ownName(state) ? "round" : null;
}

function headline(state) {
  const names = (winners) => listOf(winners.map((name) => (name === ownName(state) ? "You" : name)));
  if (state.match_winners.length) return `${names(state.match_winners)} won the match!`;
  if (state.round_over) return state.winner ? `${names([state.winner])} won the round!` : "Nobody went out";
  return myGo(state) ? "Your turn" : `${state.players[acting(state)]}’s turn`;
}

function drawHeading(region, state) {
  const facts = [`Round ${state.round}`, state.pot != null && `Pot ${state.pot}`].filter(Boolean);
  const data = [headline(state), facts, myGo(state) || Boolean(prize(state))];
  draw(region, data, () => [h("h1", { class: data[2] && "mine" }, data[0]), h("p", {}, facts.join(" · "))]);
}

function drawSeats(region, state) {
  const seat = (name, place) => {
    const [count, kind] = [state.hands[name], kindOf(state, place)];
    const backs = Array.from({ length: Math.min(count, MOST_BACKS) }, () => h("i"));
    const held = count ? [h("span", {}, backs), count] : icon("crown");
    const lit = state.round_over ? state.winner === name : acting(state) === place;
    return h(
      "li",
      { class: lit && "playing" },
      h("span", { class: "name" }, h("bdi", {}, name), kind !== name && h("small", {}, kind)),
      h("span", { class: "count", role: "img", "aria-label": plural(count, "card") }, held),
    );
  };
  draw(region, [state.hands, acting(state), state.practice.levels, state.you.seat], () => state.players.map(seat));
}

// A mark is both a class and the last words of the pile's label.
function marks(state, hinted) {
  const last = state.log.findLast(({ move, player }) => move && (move !== "end" || player === ownName(state)));
  const playedOn = last && last.player !== ownName(state) && splitMove(last.move).to;
  const [fits, hint] = [turn.targets(), splitMove(hinted ?? "")];
  const markOf = (spot) => {
    if (spot === turn.picked) return "held";
    if (fits[spot]) return fits[spot] === hinted ? "fits hinted" : "fits";
    if (turn.picked !== null) return undefined;
    return spot === hint.from ? "suggested" : spot === playedOn ? "just played" : undefined;
  };
  return Object.fromEntries(Object.keys(SPOTS).map((spot) => [spot, markOf(spot)]));
}

function drawFelt(region, state) {
  const hinted = advice(state)?.move;
  const arrows = hinted && hinted !== "end" ? [hinted] : [];
  const data = { piles: state.piles, stockCount: state.stock, marks: marks(state, hinted), arrows };
  region.classList.toggle("draggable", state.practice.moves.some((move) => sourceOf(move) in SPOTS));
  draw(region, data, () => drawTable({ ...data, turned: 0, fresh: [], onSpot: tapSpot, onStock: tapStock }));
}

function prompt(state) {
  if (deciding(state) && state.practice.moves.length) return "You may lay a King in a corner now, or keep it.";
  if (turn.picked) return "Now choose a place that is lit.";
  if (myGo(state) && state.circles_passed) return "Everybody has passed. Another circle of passes ends the round.";
  const firstTurn = state.round === 1 && !state.log.some(({ player }) => player === ownName(state));
  if (!myGo(state) || !firstTurn) return null;
  return `Tap or drag a card or pile.${state.draws ? " Drawing ends your turn." : ""}`;
}

function drawSaid(region, state) {
  const hint = advice(state);
  const news = [!turn.picked && state.call?.words, prompt(state)].filter(Boolean).join(" ");
  const [look, words] = turn.remark ? ["remark", turn.remark] : hint ? ["advice", hint.words] : [null, news];
  draw(region, [look, words], () => h("p", { class: look }, look === "advice" && icon("bulb"), words));
}

function drawHand(region, state) {
  const cards = state.round_over ? [] : highFirst(state.you.hand);
  const suggested = sourceOf(advice(state)?.move ?? "");
  const card = (name) =>
    cardButton(name, tapCard, {
      class: ["face", "card", colourOf(name), name === suggested && "suggested"],
      "data-card": name,
      "aria-pressed": String(name === turn.picked),
    });
  region.style.setProperty("--cards", cards.length);
  draw(region, [cards, suggested, turn.picked], () => cards.map(card));
}

function drawResult(region, state) {
  const result = () => [scoreSheet(state, { lastRounds: 1 }), state.phase === "scoring" && h("small", {}, goal(state))];
  draw(region, state.round_over && [state.round_scores, state.players], () => state.round_over && result());
}

function mainButton(state) {
  if (state.round_over) return [state.phase === "finished" ? "Play again" : "Next round", () => send("deal-again")];
  if (deciding(state)) return [state.practice.moves.length ? "Keep it" : "Done", endTurn];
  return [state.draws && myGo(state) ? "Draw a card" : "End turn", endTurn];
}

function drawControls(region, state) {
  const [label, act] = mainButton(state);
  const [ready, suggested] = [state.round_over || myGo(state), advice(state)?.move === "end"];
  const tool = (symbol, words, onclick, disabled) => button([icon(symbol), words], onclick, { class: "tool", disabled });
  const rating = state.you.thinking ? "Rating…" : "Review";
  draw(region, [label, ready, suggested, state.can_undo, hintLabel(state), state.round_over && rating], () => [
    tool("menu", "Menu", openMenu),
    tool("undo", "Undo", () => send("undo"), !state.can_undo),
    state.round_over ? tool("list", rating, review) : hintButton(state),
    // Never `disabled`, which would drop the keyboard's focus at the end of every turn.
    button(label, act, { class: ["primary", suggested && "suggested"], "aria-disabled": String(!ready) }),
  ]);
}

const REGIONS = {
  heading: drawHeading,
  seats: drawSeats,
  table: drawFelt,
  said: drawSaid,
  held: drawHand,
  result: drawResult,
  history: (region, state) => drawLog(region, state, viewMove),
  controls: drawControls,
};

export function drawGame(game, state) {
  game.hidden = !state.round;
  if (game.hidden) return;
  game.classList.toggle("won", Boolean(prize(state)));
  game.classList.toggle("my-go", myGo(state));
  for (const [id, drawRegion] of Object.entries(REGIONS)) drawRegion(document.getElementById(id), state);
}
