// The shapes of a review, as webui/review_state.py makes them. Only the type checker reads this.

/** @typedef {{move: string, words: string, card: string | null, onto: string | null}} Told */
/** @typedef {{piles: Record<string, string[]>, hand: string[], legal: string[]}} Position */

/**
 * @typedef {object} Costly
 * @property {number} turn the player's own, from 1
 * @property {number} stock
 * @property {{name: string, cards: number}[]} others in the order of play
 * @property {Told[]} played
 * @property {Told[]} better
 * @property {number} chance_played
 * @property {number} chance_better
 * @property {string} reason
 */

/** @typedef {Costly & Position} Lesson */

/**
 * @typedef {object} Chances
 * @property {(number | null)[]} turns after each as it was played, and null where it could not be rated
 * @property {number} even a fair share
 * @property {boolean | null} won null if nobody went out
 */

/** @typedef {{turn: number, moves: string[], chance: number, grade: "best" | "better" | "same" | "worse", reason: string}} Attempt */

export {};
