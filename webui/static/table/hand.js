// The player's own cards: entered by grid or by photo, and shown to this phone only.

import { attempt, live } from "../shared/api.js";
import { RANKS, cardButton, cardChip, cardGrid, cardName, onTable, rankOf, toggled } from "../shared/cards.js";
import { button, draw, h, plural, row } from "../shared/dom.js";
import { isSeated, listOf, myName, myTurn, tapping, thisRound, thisTable } from "../shared/roles.js";
import { confirmSheet, openSheet, redrawSheet, redrawing, sendAndClose } from "../shared/sheet.js";
import { toast } from "../shared/toast.js";
import { drawnKingButton, drawnKings } from "./drawn-king.js";
import { hintBox, hintButton, hintData } from "./hints.js";
import { photoButton, shrunk } from "./photo.js";
import { placeButtons } from "./places.js";

/** @import {State} from "../shared/types.js" */

const highFirst = (cards) => [...cards].sort((a, b) => RANKS.indexOf(rankOf(b)) - RANKS.indexOf(rankOf(a)));

async function cardsInPhoto(file) {
  const body = await shrunk(file).catch(() => toast("That file is not a photo."));
  const answer = body && (await attempt("/api/hand/photo", { method: "POST", body, patience: 60000, again: true }));
  if (answer?.cards.length === 0) toast("No card could be read. Fan them so that every corner shows, and try again.");
  return answer?.cards ?? [];
}

function confirmForget() {
  const forget = () => sendAndClose("enter-hand", { cards: [] });
  confirmSheet("Forget your hand?", "This round’s hints and review go with it.", "Forget it", forget, thisRound);
}

function openHand() {
  let cards = live.state.you.hand ?? [];
  let note = live.state.you.conflict ?? null;
  const pick = redrawing((card) => (cards = toggled(cards, card)));
  async function readPhoto(file) {
    note = "Reading the photo…";
    redrawSheet();
    const found = await cardsInPhoto(file);
    if (found.length) cards = found;
    note = found.length ? "Check these against your hand. Tap a card below to add or remove it." : null;
    redrawSheet();
  }
  const content = (state) => {
    const lying = cards.filter((card) => onTable(state).includes(card));
    cards = cards.filter((card) => !lying.includes(card));
    const names = listOf(lying.map((card) => `the ${cardName(card)}`));
    if (lying.length) note = `On the table, and so left out: ${names}. Check the rest against your hand.`;
    const wanted = state.hands[myName(state)];
    const save = () => sendAndClose("enter-hand", { cards });
    return [
      row(photoButton("Use a photo", readPhoto), state.you.hand?.length > 0 && button("Forget my hand", confirmForget)),
      note && [
        h("p", { role: "status" }, note),
        h(
          "p",
          { class: "chips" },
          highFirst(cards).map((card) => cardChip(card)),
        ),
      ],
      cardGrid(pick, { chosen: cards, taken: onTable(state) }),
      button(`Save ${cards.length} of ${plural(wanted, "card")}`, save, {
        class: "primary pinned",
        disabled: cards.length !== wanted,
      }),
    ];
  };
  openSheet("Your hand (only you see it)", content, (state) => [state.hands[myName(state)], state.piles], thisRound);
}

function openDrawn() {
  const content = (state) => {
    const hand = state.you.hand ?? [];
    return cardGrid((card) => sendAndClose("enter-hand", { cards: [...hand, card] }), {
      taken: [...onTable(state), ...hand],
    });
  };
  const about = (state) => [thisRound(state), state.you.hand, state.you.missing];
  openSheet("Which card did you draw?", content, (state) => state.piles, about);
}

function openPlay(card) {
  const content = (state) => placeButtons(state, (to) => sendAndClose("played", { move: `${card}>${to}` }));
  openSheet(`Play the ${cardName(card)}`, content, undefined, thisTable);
}

/** @param {State} state */
function handBox(state) {
  const { hand, missing, conflict } = state.you;
  if (missing == null) {
    const why = state.seats[state.you.seat].hints ? "for hints and a review" : "for a review after the round";
    return button(["Enter your hand", h("small", {}, `Private, ${why}`)], openHand);
  }
  if (conflict) {
    const check = button("Check your hand", openHand, { class: "primary" });
    return h("section", { class: "box", "aria-label": "Your hand" }, h("p", { role: "alert" }, conflict), row(check));
  }
  const show = (card) => (tapping(state) && myTurn(state) ? cardButton(card, openPlay) : cardChip(card, "card"));
  const ask = missing === 1 ? ["Which card did you draw?", openDrawn] : [`Add ${plural(missing, "card")}`, openHand];
  return h(
    "section",
    { class: "box", "aria-label": "Your hand" },
    h("div", { class: "cards held" }, highFirst(hand).map(show)),
    hintBox(state),
    row(
      missing > 0 ? button(...ask, { class: "primary" }) : hintButton(state),
      button("Edit hand", openHand, { class: "plain" }),
    ),
  );
}

/**
 * @param {HTMLElement} region
 * @param {State} state
 */
export function drawHand(region, state) {
  const shown = isSeated(state) && state.phase === "play";
  const data = shown && [state.you, myTurn(state), tapping(state), state.seats[state.you.seat].hints, hintData(state)];
  const kings = drawnKings(state);
  draw(region, [data, kings.length > 0 && [kings, state.drawn_king]], () => [
    drawnKingButton(state),
    shown && handBox(state),
  ]);
}
