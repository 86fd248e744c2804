// Cards fly from where they were to where they now lie, so that the eye can follow every move.

import { splitMove } from "../shared/cards.js";
import { h } from "../shared/dom.js";
import { dropped } from "./dragging.js";

const FLIGHT = { duration: 420, easing: "cubic-bezier(0.25, 0.7, 0.3, 1)", fill: "backwards" };
const DEALING_MS = 70; // between two cards

const find = (selector) => document.querySelector(selector);
const centre = ({ x, y, width, height }) => new DOMPoint(x + width / 2, y + height / 2);
const placeOf = (element) => element?.getBoundingClientRect();
const seatChip = (seat) => find("#seats").children[seat];

function flyFrom(start, element, delay = 0) {
  const ends = [start, placeOf(element)].map(centre);
  const [from, to] = ends.map((point) => point.matrixTransform(element.getScreenCTM?.().inverse()));
  const away = `translate(${from.x - to.x}px, ${from.y - to.y}px)`;
  return element.animate([{ transform: away, opacity: 0.3 }, { opacity: 1, offset: 0.2 }, {}], { ...FLIGHT, delay });
}

function drawFor(seat) {
  const back = seatChip(seat).appendChild(h("span", { class: "card-back" }));
  const land = () => back.remove();
  flyFrom(placeOf(find("#table .stock")), back).finished.then(land, land);
}

// Call before a state is drawn, and call what it gives afterwards.
export function planFlights(state, old) {
  if (!old || !state.round || old.version === state.version || matchMedia("(prefers-reduced-motion: reduce)").matches)
    return () => {};
  const sameRound = old.match === state.match && old.round === state.round && (state.round_over || !old.round_over);
  const plays = (sameRound ? state.log.slice(old.log.length) : []).filter(({ move }) => move && move !== "end");
  const starts = plays.map(({ player, move }) => {
    const { from, card } = splitMove(move);
    const origin = find(from ? `[data-spot="${from}"] .top` : `#held [data-card="${card}"]`);
    return dropped.at ?? placeOf(origin ?? seatChip(state.players.indexOf(player)));
  });
  return () => {
    plays.forEach(({ move }, index) => {
      const { to } = splitMove(move);
      const landed = [...document.querySelectorAll(`[data-spot="${to}"] .lying`)].slice(old.piles[to].length);
      for (const card of landed) flyFrom(starts[index], card);
    });
    if (sameRound && state.stock === old.stock) return;
    const drawn = state.you.hand.filter((card) => !sameRound || !old.you.hand.includes(card));
    drawn.forEach((card, index) => {
      const element = find(`#held [data-card="${card}"]`);
      if (element) flyFrom(placeOf(find("#table .stock")), element, index * DEALING_MS);
    });
    state.players.forEach((name, seat) => {
      if (sameRound && seat !== state.you.seat && state.hands[name] > old.hands[name]) drawFor(seat);
    });
  };
}
