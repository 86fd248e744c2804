// Tapping moves in, and putting things right: the sheets behind a pile, a player and the stock.

import { live, send } from "./api.js";
import { RANKS, SIDES, SUITS, cardButton, cardChip, cardGrid, cardName, colourOf, onTable, rankOf } from "./cards.js";
import { button, capital, h, plural, row } from "./dom.js";
import { select, stepper } from "./forms.js";
import { placeButtons } from "./places.js";
import { atTable, isSeated, mayMove, myTurn, thisRound, thisTable } from "./roles.js";
import { openSheet, redrawing, sendAndClose } from "./sheet.js";

const heading = (words) => h("h3", {}, words);

// The cards that are likeliest to be wanted, to save a look through all 52. The referee judges whatever is chosen.
function suggestions(state, spot) {
  const top = state.piles[spot].at(-1);
  if (!top && SIDES.includes(spot)) return (myTurn(state) && state.you.hand) || [];
  const rank = top ? RANKS[RANKS.indexOf(rankOf(top)) - 1] : "K";
  const cards = rank ? SUITS.map((suit) => rank + suit) : [];
  return cards.filter((card) => !onTable(state).includes(card) && (!top || colourOf(card) !== colourOf(top)));
}

// A sheet that changes the table closes when the table changes under it.
const openMend = (title, content) => openSheet(title, content, undefined, thisTable);

function openCorrection(spot, place) {
  const wrong = live.state.piles[spot][place];
  const correct = (card) => sendAndClose("correct-card", { spot, place, card });
  openMend(wrong ? `Correct the ${cardName(wrong)}` : "Which card lies on top?", (state) => [
    cardGrid(correct, { taken: onTable(state) }),
    wrong && button("This card is not there at all", () => correct(null)),
  ]);
}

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

function playControls(state, spot, chosen) {
  const turn = state.players.indexOf(state.turn);
  const emptyCorner = !SIDES.includes(spot) && !state.piles[spot].length;
  const laysKing = emptyCorner && isSeated(state) && state.you.seat === state.drawn_king;
  const player = chosen.player ?? (laysKing ? state.drawn_king : turn);
  const play = (move) =>
    player === turn && mayMove(state) ? sendAndClose("move", { move }) : sendAndClose("missed-play", { move, player });
  const playCard = (card) => play(`${card}>${spot}`);
  const grid = () => cardGrid(playCard, { taken: onTable(state) });
  const likely = suggestions(state, spot);
  const open = !state.piles[spot].length && SIDES.includes(spot) && !likely.length;
  const whose = select(
    "Played by",
    { ...state.players },
    player,
    redrawing((seat) => (chosen.player = Number(seat))),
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

export function openPile(spot) {
  const chosen = {};
  const about = (state) => atTable(state) && [thisRound(state), state.turn, state.piles[spot]];
  const content = (state) => {
    const pile = state.piles[spot];
    if (!atTable(state) || !state.round) {
      const cards = pile.map((card) => cardChip(card, "card"));
      return pile.length ? h("div", { class: "cards" }, cards) : h("p", {}, "This spot is empty.");
    }
    const correctable = (card, place) =>
      cardButton(card, () => openCorrection(spot, place), { "aria-label": `Correct the ${cardName(card)}` });
    return [
      state.turn !== null && playControls(state, spot, chosen),
      heading(pile.length ? "Is a card wrong? Tap it" : "Is this wrong?"),
      h(
        "div",
        { class: "cards" },
        pile.map(correctable),
        button("A card is missing…", () => openCorrection(spot, pile.length)),
      ),
    ];
  };
  openSheet(capital(live.state.places[spot].name), content, (state) => state.piles, about);
}

export function openStock() {
  const content = (state) =>
    atTable(state) && state.round
      ? stepper("Cards in the stock", state.stock, (count) => send("set-stock", { count }))
      : h("p", {}, `${plural(state.stock, "card")} left to draw.`);
  openSheet("The stock", content, (state) => state.stock, thisRound);
}

export function openPlayer(player) {
  const name = live.state.players[player];
  const content = (state) => {
    if (!state.round) return h("p", {}, "No cards have been dealt yet.");
    return [
      stepper("Cards in hand", state.hands[name], (count) => send("set-count", { player, count })),
      row(
        button(`It is ${name}’s turn`, () => sendAndClose("set-turn", { player }), { disabled: state.turn === name }),
        button("Add a missed draw", () => sendAndClose("missed-draw", { player }), { disabled: !state.stock }),
      ),
    ];
  };
  openSheet(name, content, (state) => [state.hands[name], state.turn, state.stock], thisRound);
}
