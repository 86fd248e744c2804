// "Try it again": a costly turn, played once more. The device says what is legal, and rates the result.

import { device, live, request, send } from "./api.js";
import { SPOTS, cardButton } from "./cards.js";
import { button, h, replace, row } from "./dom.js";
import { icon } from "./icons.js";
import { lessonBars, lessonFelt, othersHeld } from "./lesson.js";
import { Picking, highFirst } from "./picking.js";
import { openSheet } from "./sheet.js";

/** @import {Attempt, Lesson, Position} from "./review-types.js" */
/** @import {State} from "./types.js" */

const GRADES = {
  best: "You found it!",
  better: "Better, but not the best yet",
  same: "About the same as you played",
  worse: "Worse than you played",
};

class Retry {
  /** @type {{moves: string[], position: Position}[]} from the start of the turn to now */
  trail;
  /** @type {string[] | null} the whole turn, once it has been sent to be rated */
  sent = null;
  /** @type {Attempt | null} */
  rating = null;
  waiting = false; // for the device's answer to a tap
  area = h("div", { class: "retry" });
  said = h("div", { class: "said", role: "status", tabindex: -1 }); // never replaced, so that a screen reader hears its changes

  /**
   * @param {Lesson} lesson
   * @param {(withAnswer: boolean) => void} back
   */
  constructor(lesson, back) {
    this.lesson = lesson;
    this.back = back;
    this.trail = [{ moves: [], position: lesson }];
    this.turn = new Picking({ position: () => this.now.position, make: (move) => this.make(move), redraw: () => this.draw() });
    this.turn.followKeys(this.area);
    this.parts = { felt: h("div", { class: "board" }), hand: h("div", { class: "hand" }), controls: h("div", { class: "controls" }) };
    this.area.append(this.parts.felt, this.said, this.parts.hand, this.parts.controls);
    this.draw();
  }

  get now() {
    return this.trail.at(-1);
  }

  /** @param {string} move */
  async make(move) {
    if (this.waiting || this.sent) return;
    const moves = [...this.now.moves, move];
    if (move === "end") return this.rate(moves);
    const [query, from] = [new URLSearchParams({ turn: String(this.lesson.turn), moves: moves.join(" ") }), this.now];
    let remark = null;
    this.waiting = true;
    const position = await request(`${device.routes}/retry?${query}`).catch((error) => void (remark = error.message));
    this.waiting = false;
    if (this.now !== from) return; // taken back meanwhile
    if (position) this.trail.push({ moves, position });
    this.turn.show(null, remark);
    if (position?.hand.length === 0) this.rate(moves);
  }

  /** @param {string[]} moves */
  async rate(moves) {
    let remark = null;
    [this.sent, this.waiting] = [moves, true];
    this.turn.show(null);
    const done = await send("try-turn", { turn: this.lesson.turn, moves }, (why) => (remark = why));
    this.waiting = false;
    if (done) this.follow(live.state);
    else this.goBack(this.trail.length, remark);
  }

  /** @param {State} state */
  follow({ you: { attempt, thinking, trouble } }) {
    if (!this.sent || this.waiting || this.rating || thinking) return;
    if (attempt?.turn !== this.lesson.turn) return this.goBack(this.trail.length, trouble ?? "The rating did not arrive. End the turn again.");
    this.rating = attempt;
    this.draw();
  }

  /**
   * @param {number} length of the trail
   * @param {string | null} [remark]
   */
  goBack(length, remark) {
    Object.assign(this, { trail: this.trail.slice(0, Math.max(length, 1)), sent: null, rating: null });
    this.turn.show(null, remark);
  }

  felt() {
    const { turn } = this;
    const [fits, piles] = [turn.targets(), this.now.position.piles];
    const marks = Object.fromEntries(Object.keys(SPOTS).map((spot) => [spot, spot === turn.picked ? "held" : fits[spot] && "fits"]));
    const taps = { onSpot: (spot) => turn.tapSpot(spot), onStock: () => (turn.picked ? turn.show(null) : this.make("end")) };
    return lessonFelt(this.lesson, { piles, marks, ...(this.sent ? {} : taps) });
  }

  words() {
    const { rating, turn } = this;
    if (rating) {
      const heading = h("h3", {}, rating.grade === "best" && icon("check"), GRADES[rating.grade]);
      return h("div", { class: ["rating", rating.grade] }, heading, lessonBars(this.lesson, rating.chance), h("p", {}, rating.reason));
    }
    if (this.sent) return h("p", {}, "Rating your turn…");
    if (turn.remark) return h("p", { class: "remark" }, turn.remark);
    if (turn.picked) return h("p", {}, "Now choose a place that is lit.");
    return [h("p", {}, "Tap a card or pile, or end the turn."), othersHeld(this.lesson)];
  }

  hand() {
    const card = (name) =>
      cardButton(name, () => this.turn.tapCard(name), { "aria-pressed": String(name === this.turn.picked), disabled: Boolean(this.sent) });
    const cards = highFirst(this.now.position.hand).map(card);
    return !this.rating && h("div", { class: "cards held", role: "group", "aria-label": "Your hand" }, cards);
  }

  controls() {
    const again = () => this.goBack(1);
    if (this.rating) {
      const found = this.rating.grade === "best";
      return row(
        button("Try once more", again, { class: !found && "primary" }),
        button("Show the answer", () => this.back(true)),
        button("Back to the review", () => this.back(false), { class: found && "primary" }),
      );
    }
    const idle = this.trail.length === 1 || Boolean(this.sent);
    const tool = (symbol, words, onclick, disabled) => button([icon(symbol), words], onclick, { class: "aid", disabled });
    return row(
      tool("back", "Review", () => this.back(false)),
      tool("undo", "Undo", () => this.goBack(this.trail.length - 1), idle),
      tool("first", "Start over", again, idle),
      // Never `disabled`, which would drop the keyboard's focus.
      button("End turn", () => this.make("end"), { class: "primary", "aria-disabled": String(Boolean(this.sent)) }),
    );
  }

  draw() {
    for (const [name, part] of Object.entries(this.parts)) replace(part, this[name]());
    replace(this.said, this.words());
    if (!document.activeElement.closest("dialog")) this.said.focus({ preventScroll: true }); // its button has gone
  }
}

/**
 * @param {Lesson} lesson
 * @param {(withAnswer: boolean) => void} back to the review
 */
export function openRetry(lesson, back) {
  const retry = new Retry(lesson, back);
  const follow = (state) => retry.follow(state);
  live.listeners.push(follow);
  openSheet(`Turn ${lesson.turn} again`, () => retry.area).onClose = () =>
    (live.listeners = live.listeners.filter((listener) => listener !== follow));
}
