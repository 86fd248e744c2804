// The form that sets up a match, at the real table and in practice.

import { button, h } from "./dom.js";
import { group, option, ruleGroups, select, withRule } from "./forms.js";
import { icon } from "./icons.js";
import { redrawing } from "./sheet.js";

/** @import {Preset, State} from "./types.js" */
/** @typedef {{name: string, side?: string | null, level?: string | null}} Seat */
/** @typedef {{rules?: string[], scoring?: string, target?: number | null, rounds?: number | null}} Game */
/** @typedef {ReturnType<typeof newForm>} Form */

/**
 * What differs between the two pages.
 * @typedef {object} Page
 * @property {string} legend
 * @property {string} note
 * @property {string} start
 * @property {string | null} unanswered the words for leaving "When do you draw?" open, if it may be
 * @property {(place: number) => string} usualName
 * @property {(seat: Seat, place: number) => Element} choice beside each name
 * @property {() => Seat} newSeat
 * @property {() => void} submit
 */

const [FEWEST_PLAYERS, MOST_PLAYERS] = [2, 5];

/**
 * @param {State} state
 * @param {Seat[]} seats
 * @param {Game} game
 */
export function newForm(state, seats, { rules = [], scoring = state.presets[0].scoring, target, rounds }) {
  const [byRounds, usual] = [Boolean(rounds) && !target, state.scorings[scoring].target];
  const ownTarget = Boolean(target) && target !== usual;
  return { seats, rules, scoring, byRounds, rounds: byRounds ? rounds : 3, target: target ?? usual, ownTarget };
}

/** @type {(form: Form) => Game} */
export const gameOf = ({ rules, scoring, byRounds, rounds, target }) => ({
  rules,
  scoring,
  ...(byRounds ? { rounds } : { target }),
});

/** @type {(seats: Seat[], usualName: Page["usualName"]) => string[]} */
export const namesOf = (seats, usualName) => seats.map((seat, place) => seat.name.trim() || usualName(place));

/**
 * @param {State} state
 * @param {Form} form
 * @param {Page} page
 */
export function matchForm(state, form, page) {
  const setRule = redrawing((rule, on) => (form.rules = withRule(state, form.rules, rule, on)));
  /** @param {string} name */
  const scoreBy = (name) =>
    Object.assign(form, { scoring: name }, !form.ownTarget && { target: state.scorings[name].target });
  /** @param {string} rule */
  const isDrawing = (rule) => state.draw_rules.includes(rule);
  /** @param {Preset} preset which says nothing of the draw */
  const preset = ({ title, rules, scoring }) => {
    const own = form.rules.filter((rule) => !isDrawing(rule));
    const chosen = form.scoring === scoring && own.length === rules.length && rules.every((one) => own.includes(one));
    const choose = () => Object.assign(scoreBy(scoring), { rules: [...form.rules.filter(isDrawing), ...rules] });
    return option("radio", "preset", title, null, chosen, redrawing(choose));
  };
  const scorings = Object.entries(state.scorings).map(([name, { words }]) =>
    option("radio", "scoring", words, null, form.scoring === name, redrawing(() => scoreBy(name))),
  );
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    page.submit();
  }
  return h(
    "form",
    { onsubmit },
    playersGroup(form, page),
    group("The game", h("div", { class: "presets" }, state.presets.map(preset))),
    ruleGroups(state, form.rules, setRule, page.unanswered),
    group("Scoring", scorings, ending(form)),
    h("button", { class: "primary pinned" }, page.start),
  );
}

/** @typedef {Omit<Page, "start" | "unanswered" | "submit">} Seating */

/**
 * @param {Form} form
 * @param {Seating} page
 */
export function playersGroup(form, page) {
  const add = redrawing(() => form.seats.push(page.newSeat()));
  return group(
    page.legend,
    form.seats.map((_, place) => seatRow(form, place, page)),
    form.seats.length < MOST_PLAYERS && button([icon("plus"), "Add a player"], add, { "data-repeats": true }),
    h("small", {}, page.note),
  );
}

/**
 * @param {Form} form
 * @param {number} place
 * @param {Seating} page
 */
function seatRow(form, place, page) {
  const seat = form.seats[place];
  const name = h("input", {
    value: seat.name,
    placeholder: page.usualName(place),
    "aria-label": `Player ${place + 1}`,
    maxlength: 60,
    autocomplete: "off",
    oninput: () => (seat.name = name.value),
  });
  const remove = button(icon("close"), redrawing(() => form.seats.splice(place, 1)), {
    class: "round",
    "aria-label": `Remove player ${place + 1}`,
    disabled: form.seats.length <= FEWEST_PLAYERS,
  });
  return h("div", { class: "seat" }, name, page.choice(seat, place), remove);
}

/** @param {Form} form */
function ending(form) {
  const key = form.byRounds ? "rounds" : "target";
  function oninput() {
    form[key] = count.valueAsNumber;
    form.ownTarget ||= key === "target";
  }
  const limits = { type: "number", min: 1, max: 9999, required: true };
  const count = h("input", { ...limits, value: form[key], "aria-label": "How many", oninput });
  const choose = redrawing((way) => (form.byRounds = way === "rounds"));
  const unit = select("Points or rounds", { target: "points", rounds: "rounds" }, key, choose);
  return h("div", { class: "titled" }, "Play to", count, unit);
}
