// Tapping moves in, and putting things right: the sheets behind a pile, a player and the stock.

import { live, send } from "../shared/api.js";
import { RANKS, SIDES, SUITS, cardButton, cardChip, cardGrid, cardName, colourOf, onTable, rankOf } from "../shared/cards.js";
import { button, capital, h, plural, row } from "../shared/dom.js";
import { select, stepper } from "../shared/forms.js";
import { atTable, isHost, myTurn, thisRound, thisTable } from "../shared/roles.js";
import { openSheet, redrawSheet, redrawing, sendAndClose } from "../shared/sheet.js";
import { placeButtons } from "./places.js";

/** @import {State} from "../shared/types.js" */

const heading = (words) => h("h3", {}, words);

/**
 * The cards that are likeliest to be wanted, to save a look through all 52. The referee judges whatever is chosen.
 * @param {State} state
 * @param {string} spot
 */
function suggestions(state, spot) {
  const top = state.piles[spot].at(-1);
  if (!top && SIDES.includes(spot)) return (myTurn(state) && state.you.hand) || [];
  const rank = top ? RANKS[RANKS.indexOf(rankOf(top)) - 1] : "K";
  const cards = rank ? SUITS.map((suit) => rank + suit) : [];
  return cards.filter((card) => !onTable(state).includes(card) && (!top || colourOf(card) !== colourOf(top)));
}

// A sheet that changes the table closes when the table changes under it.
const openMend = (title, content) => openSheet(title, content, undefined, thisTable);

/**
 * @param {string} spot
 * @param {number} place
 * @param {() => unknown} [next] once it is corrected
 */
function openCorrection(spot, place, next) {
  const wrong = live.state.piles[spot][place];
  const correct = (card) => sendAndClose("correct-card", { spot, place, card }, next);
  openMend(wrong ? `Correct the ${cardName(wrong)}` : "Which card lies on top?", (state) => [
    cardGrid(correct, { taken: onTable(state) }),
    wrong && button("This card is not there at all", () => correct(null)),
  ]);
}

/** @type {(card: string, spot: string, place: number, next?: () => unknown) => HTMLElement} */
export const correctable = (card, spot, place, next) =>
  cardButton(card, () => openCorrection(spot, place, next), { "aria-label": `Correct the ${cardName(card)}` });

function openShift(spot, play) {
  let lowest = live.state.piles[spot][0];
  const content = (state) => {
    const pile = state.piles[spot];
    const choose = redrawing((card) => (lowest = card));
    const part = lowest === pile[0] ? "" : `:${lowest}`;
    return [
      pile.length > 1 && [
        heading("From this card up"),
        h(
          "div",
          { class: "cards" },
          pile.map((card) => cardButton(card, choose, { "aria-pressed": String(card === lowest) })),
        ),
      ],
      heading("Onto"),
      placeButtons(
        state,
        (to) => play(`${spot}${part}>${to}`),
        (to) => to !== spot,
      ),
    ];
  };
  openMend(`Move ${live.state.places[spot].name}`, content);
}

// A player's own phone speaks for that player, and the host's for whoever has the turn.
function playControls(state, spot, chosen) {
  const own = !isHost(state) && state.turn !== null;
  const likeliest = state.players.findIndex((name) => (state.turn ? name === state.turn : name !== state.winner));
  const player = chosen.player ?? (own ? "" : likeliest);
  const play = (move) => sendAndClose("played", { move, player: player === "" ? null : player });
  const playCard = (card) => play(`${card}>${spot}`);
  const grid = () => cardGrid(playCard, { taken: onTable(state) });
  const likely = suggestions(state, spot);
  const open = !state.piles[spot].length && SIDES.includes(spot) && !likely.length;
  const whose = select(
    "Played by",
    { ...state.players, ...(own && { "": "Me, just now" }) },
    player,
    redrawing((seat) => (chosen.player = seat && Number(seat))),
  );
  return [
    h("div", { class: "titled" }, heading("Play a card here, by"), whose),
    open
      ? grid()
      : h(
          "div",
          { class: "cards" },
          likely.map((card) => cardButton(card, playCard)),
          button("Another card…", () => openMend(`Which card went ${state.places[spot].landing}?`, grid)),
        ),
    state.piles[spot].length > 0 && button("Move this pile…", () => openShift(spot, play)),
  ];
}

/** @param {string} spot */
export function openPile(spot) {
  const chosen = {};
  const about = (state) => atTable(state) && [thisRound(state), state.turn, state.piles[spot]];
  const content = (state) => {
    const pile = state.piles[spot];
    if (!atTable(state) || !state.round) {
      const cards = pile.map((card) => cardChip(card, "card"));
      return pile.length ? h("div", { class: "cards" }, cards) : h("p", {}, "This spot is empty.");
    }
    return [
      playControls(state, spot, chosen),
      heading(pile.length ? "Is a card wrong? Tap it" : "Is this wrong?"),
      h(
        "div",
        { class: "cards" },
        pile.map((card, place) => correctable(card, spot, place)),
        button("A card is missing…", () => openCorrection(spot, pile.length)),
      ),
    ];
  };
  openSheet(capital(live.state.places[spot].name), content, (state) => state.piles, about);
}

// Taps that come faster than the device answers add up.
function counter(label, setCount) {
  let wanted = null;
  async function change(count) {
    const idle = wanted === null;
    wanted = count;
    redrawSheet();
    if (!idle) return;
    for (let sent = null; sent !== wanted; ) if (!(await setCount((sent = wanted)))) break;
    wanted = null;
    redrawSheet();
  }
  return (count) => stepper(label, wanted ?? count, change);
}

export function openStock() {
  const stock = counter("Cards in the stock", (count) => send("set-stock", { count }));
  const content = (state) =>
    atTable(state) && state.round
      ? stock(state.stock)
      : h("p", {}, `${plural(state.stock, "card")} left to draw.`);
  openSheet("The stock", content, (state) => state.stock, thisRound);
}

/** @param {number} player */
export function openPlayer(player) {
  const name = live.state.players[player];
  const hand = counter("Cards in hand", (count) => send("set-count", { player, count }));
  const content = (state) => {
    if (!state.round) return h("p", {}, "No cards have been dealt yet.");
    return [
      hand(state.hands[name]),
      row(
        button(`It is ${name}’s turn`, () => sendAndClose("set-turn", { player }), { disabled: state.turn === name }),
        button("Add a missed draw", () => sendAndClose("missed-draw", { player }), { disabled: !state.stock }),
      ),
    ];
  };
  openSheet(name, content, (state) => [state.hands[name], state.turn, state.stock], thisRound);
}
