// Picking up a card or a pile, and putting it down. What is picked is a card's name or a spot's.

import { RANKS, SPOTS, cardName, colourOf, rankOf, splitMove } from "./cards.js";

/**
 * @typedef {object} Board
 * @property {() => {piles: Record<string, string[]>, legal: string[]}} position the moves are the device's
 * @property {(move: string, fields?: object) => unknown} make sends a move, legal or not, for the device to judge
 * @property {() => void} redraw
 */

/** @param {string} move */
export function sourceOf(move) {
  const { from, card } = splitMove(move);
  return from ?? card;
}

/** @param {string} card */
const order = (card) => `${RANKS.indexOf(rankOf(card)).toString(16)} ${colourOf(card)} ${card}`;

/** @param {string[]} hand */
export const highFirst = (hand) => [...hand].sort((one, other) => order(other).localeCompare(order(one)));

export class Picking {
  /** @type {string | null} */
  picked = null;
  /** @type {string | null} why the last tap led nowhere */
  remark = null;

  /** @param {Board} board */
  constructor(board) {
    this.board = board;
  }

  // Spot to move, for each place where this may go.
  targets(source = this.picked) {
    const moves = this.board.position().legal.filter((move) => sourceOf(move) === source);
    return Object.fromEntries(moves.map((move) => [splitMove(move).to, move]));
  }

  /**
   * @param {string | null} picked
   * @param {string | null} [remark]
   */
  show(picked, remark = null) {
    Object.assign(this, { picked, remark });
    this.board.redraw();
  }

  /** @param {string} source */
  pick(source) {
    const stuck = source in SPOTS ? "That pile cannot move just now." : `The ${cardName(source)} has no place just now.`;
    this.show(source, Object.keys(this.targets(source)).length ? null : stuck);
  }

  /**
   * @param {string} spot
   * @param {object} [fields]
   */
  putOn(spot, fields) {
    if (this.picked === null || this.picked === spot) return this.show(null);
    return this.board.make(this.targets()[spot] ?? `${this.picked}>${spot}`, fields);
  }

  /** @param {string} card */
  tapCard(card) {
    return this.picked === card ? this.show(null) : this.pick(card);
  }

  /** @param {string} spot */
  tapSpot(spot) {
    const fresh = Object.keys(this.targets(spot)).length > 0 && !this.targets()[spot] && this.picked !== spot;
    if (this.picked !== null && !(fresh && this.picked in SPOTS)) return this.putOn(spot);
    if (this.board.position().piles[spot].length) this.pick(spot);
    else this.show(null, "Pick a card first, and then where it goes.");
  }

  /**
   * With a keyboard, picking something up goes on to the first place that takes it.
   * @param {HTMLElement} area
   */
  followKeys(area) {
    /** @param {KeyboardEvent} event */
    const follow = (event) => {
      if (event.key === "Escape" && this.picked) {
        event.preventDefault(); // or it would close a sheet
        this.show(null);
      }
      if (event.key !== "Enter" && event.key !== " ") return;
      const before = this.picked;
      setTimeout(() => {
        /** @type {SVGElement | null} */
        const target = area.querySelector(".spot.hinted") ?? area.querySelector(".spot.fits");
        if (this.picked !== before) target?.focus();
      });
    };
    area.addEventListener("keydown", follow, true);
    area.addEventListener("keyup", (event) => event.key === " " && follow(event), true);
  }
}
