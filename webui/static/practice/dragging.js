// Dragging a card or a pile. It ends in the same two steps as tapping does.

import { live } from "../shared/api.js";
import { cardChip } from "../shared/cards.js";
import { h } from "../shared/dom.js";
import { putBack, turn } from "./playing.js";
import { myGo } from "./seats.js";

const SLOP_PX = 10;
const REACH_PX = 28; // beyond a pile's edge

let drag = null;

export const dropped = { at: null }; // where a dragged card was let go, for its flight

function distance(element, { clientX: x, clientY: y }) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const inReach = Math.max(left - x, x - right, top - y, y - bottom) < REACH_PX;
  return inReach ? Math.hypot(x - (left + right) / 2, y - (top + bottom) / 2) : Infinity;
}

// Between two piles, the one that takes the card was meant.
function spotAt(event) {
  const near = [...document.querySelectorAll("#table [data-spot]")]
    .map((element) => /** @type {[number, string]} */ ([distance(element, event), element.getAttribute("data-spot")]))
    .filter(([far]) => far < Infinity)
    .sort(([one], [other]) => one - other)
    .map(([, spot]) => spot);
  return near[0] === drag.source ? null : (near.find((spot) => turn.targets()[spot]) ?? near[0]);
}

function press(event) {
  const { state } = live;
  const spot = event.target.closest("[data-spot]")?.dataset.spot;
  const card = event.target.closest("#held [data-card]")?.dataset.card;
  const cards = spot ? state.piles[spot] : [card].filter(Boolean);
  if (drag || event.button || !cards.length || !myGo(state)) return;
  drag = { source: spot ?? card, cards, version: state.version, from: event, ghost: null };
}

function move(event) {
  if (drag?.from.pointerId !== event.pointerId) return;
  if (!drag.ghost) {
    if (Math.hypot(event.clientX - drag.from.clientX, event.clientY - drag.from.clientY) < SLOP_PX) return;
    const ends = [...new Set([drag.cards[0], drag.cards.at(-1)])].map((card) => cardChip(card, "card"));
    drag.ghost = document.body.appendChild(h("div", { class: "ghost", "aria-hidden": "true" }, ends));
    event.currentTarget.setPointerCapture(event.pointerId); // what was pressed is about to be drawn anew
    if (myGo(live.state)) turn.pick(drag.source);
  }
  drag.ghost.style.translate = `${event.clientX}px ${event.clientY}px`;
}

async function release(event) {
  if (drag?.from.pointerId !== event.pointerId) return;
  const { ghost, version } = drag;
  const spot = ghost && event.type === "pointerup" && spotAt(event);
  drag = null;
  if (!ghost) return;
  dropped.at = ghost.getBoundingClientRect();
  await (spot ? turn.putOn(spot, { version }) : putBack());
  dropped.at = null;
  ghost.remove();
}

export function allowDragging(area) {
  area.addEventListener("pointerdown", press);
  area.addEventListener("pointermove", move);
  document.addEventListener("pointerup", release);
  document.addEventListener("pointercancel", release);
}
