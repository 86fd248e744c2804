// A shower of cards and suits for a win. It needs css/celebration.css, and takes no tap.

import { SUITS, colourOf, pip } from "./cards.js";
import { h, svg } from "./dom.js";

const PIECES = { round: 28, match: 80 };

const between = (low, high) => low + Math.random() * (high - low);

function piece(_, number) {
  const card = `K${SUITS[number % SUITS.length]}`;
  const look = number % 3 ? "gilt" : ["tossed", colourOf(card)];
  const element = svg("svg", { class: look, viewBox: "-12 -12 24 24" }, pip(card));
  const flight = {
    left: `${between(0, 100)}%`,
    "--drift": `${between(-15, 15)}vw`,
    "--spin": `${between(-540, 540)}deg`,
    "--size": between(0.7, 1.3),
    "animation-delay": `${number * 25}ms`,
    "animation-duration": `${between(1.8, 3)}s`,
  };
  for (const [name, value] of Object.entries(flight)) element.style.setProperty(name, value);
  return element;
}

export function celebrate(prize = "round") {
  if (document.hidden || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const pieces = Array.from({ length: PIECES[prize] }, piece);
  const shower = h("div", { class: "celebration", "aria-hidden": "true" }, pieces);
  document.body.append(shower);
  Promise.allSettled(shower.getAnimations({ subtree: true }).map((fall) => fall.finished)).then(() => shower.remove());
}

let known; // undefined until the page's first state, whose win is old news

// Call with every state. `prize` is what has been won in it: "round", "match" or null.
export function followWins(prize) {
  if (prize && known !== undefined && prize !== known && known !== "match") celebrate(prize);
  known = prize;
}
