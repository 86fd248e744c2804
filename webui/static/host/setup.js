// Setting up a match, and the host's choices during one.

import { live, send } from "../shared/api.js";
import { h } from "../shared/dom.js";
import { group, ruleGroups, select, toggle } from "../shared/forms.js";
import { gameOf, matchForm, namesOf, newForm } from "../shared/match-form.js";
import { atTable, thisMatch } from "../shared/roles.js";
import { confirmSheet, openSheet, redrawSheet, sendAndClose } from "../shared/sheet.js";

/** @import {Form, Seat} from "../shared/match-form.js" */
/** @import {State} from "../shared/types.js" */

const SIDES = { "": "Any side", S: "Bottom", W: "Left", N: "Top", E: "Right" };

/** @type {() => Seat} */
const newSeat = () => ({ name: "", side: null });
/** @param {number} place */
export const usualName = (place) => `Player ${place + 1}`;
/** @type {(seat: Seat, place: number) => Element} */
const choice = (seat, place) =>
  select(`Where player ${place + 1} sits`, SIDES, seat.side ?? "", (side) => (seat.side = side || null));

/** @param {Form} form */
function start(form) {
  const fields = { players: namesOf(form.seats, usualName), sides: form.seats.map((seat) => seat.side) };
  const begin = () => sendAndClose("new-match", { ...fields, ...gameOf(form) });
  const { phase, round, moves } = live.state;
  if (phase === "finished" || !(round > 1 || moves.length)) return begin();
  const warning = "It is not finished. It goes to Past games, where it can be taken up again.";
  confirmSheet("Leave the match in progress?", warning, "Start the new match", begin, thisMatch);
}

// The last match's group and choices are the starting point.
export function openSetup() {
  const { players, seats, rules_on: rules, scoring, target, rounds, camera } = live.state;
  const last = players.map((name, seat) => ({ name, side: seats[seat].chosen_side }));
  const form = newForm(live.state, last.length ? last : [newSeat(), newSeat()], { rules, scoring, target, rounds });
  const page = {
    legend: "Players, clockwise. The first one starts",
    note: `Sides are as ${camera ? "the camera’s picture" : "a watcher’s screen"} shows the table.`,
    start: "Start the match",
    unanswered: camera && "Let the referee find out.",
    usualName,
    choice,
    newSeat,
    submit: () => start(form),
  };
  openSheet("New match", (state) => matchForm(state, form, page), (state) => state.phase, thisMatch);
}

export function openRules() {
  const content = (state) => {
    const setRule = (rule, on) => send("set-rule", { rule, on }).then(redrawSheet);
    return [
      h(
        "ul",
        { class: "rules" },
        h("li", {}, "Lay a card on one that is a rank higher and of the other colour."),
        h("li", {}, "Only a King from your hand starts a corner."),
        h("li", {}, "A whole pile may move if its bottom card fits. Any card fills the gap."),
        h("li", {}, "Draw a card to end your turn. The first with no cards wins."),
      ),
      h("fieldset", { disabled: !atTable(state) }, ruleGroups(state, state.rules_on, setRule, null)),
    ];
  };
  openSheet("Rules", content, (state) => state.rules_on, thisMatch);
}

/**
 * A switch for each seat.
 * @param {State} state
 * @param {"hints" | "gentle"} key
 * @param {string} command which sets it for all of them at once
 */
function seatSwitches(state, key, command) {
  const seats = state.players.map((_, seat) => seat);
  const on = seats.filter((seat) => state.seats[seat][key]);
  const choose = (players) => send(command, { players }).then(redrawSheet);
  const one = (seat) =>
    toggle(state.players[seat], null, on.includes(seat), (wanted) =>
      choose(wanted ? [...on, seat] : on.filter((other) => other !== seat)),
    );
  return { any: on.length > 0, setAll: (wanted) => choose(wanted ? seats : []), switches: seats.map(one) };
}

export function openHints() {
  const content = (state) => {
    const { any, setAll, switches } = seatSwitches(state, "hints", "allow-hints");
    return [
      toggle("Hints", "Also what fits, and the pulsing turn light", any, setAll),
      group("For these players only, as a handicap", switches),
    ];
  };
  openSheet("Who gets hints", content, (state) => state.seats.map((seat) => seat.hints), thisMatch);
}

export function openGentle() {
  const content = (state) => [
    h("p", {}, "In place of a foul, they get a soft sound and “that one does not fit”. The rules are the same."),
    group("Be gentle with", seatSwitches(state, "gentle", "be-gentle").switches),
  ];
  openSheet("Gentle mode", content, (state) => state.seats.map((seat) => seat.gentle), thisMatch);
}
