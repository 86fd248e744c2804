// Choosing players and rules. The phone remembers the last choice.

import { live, send } from "../shared/api.js";
import { capital } from "../shared/dom.js";
import { select } from "../shared/forms.js";
import { gameOf, matchForm, namesOf, newForm } from "../shared/match-form.js";
import { prefer, preferences } from "../shared/preferences.js";
import { listOf } from "../shared/roles.js";
import { closeSheet, confirmSheet, openSheet, redrawing } from "../shared/sheet.js";
import { LEVELS, friends, thisGame } from "./seats.js";

/** @import {Game, Seat} from "../shared/match-form.js" */

const COMPUTERS = ["Max", "Pip", "Dot", "Rex", "Ivy"];

export const chosenLevel = () => preferences.practiceLevel ?? "easy";

/** @type {() => Game & {seats: Seat[]}} */
export const simpleSetup = () => ({ seats: [null, chosenLevel()].map((level) => ({ name: "", level })) });

/** @param {Seat[]} seats */
const people = (seats) => seats.filter((seat) => !seat.level);

/** @type {(seats: Seat[]) => (place: number) => string} */
const usualNames = (seats) => (place) => {
  if (seats[place].level) return COMPUTERS[place];
  return people(seats).length > 1 ? `Player ${place + 1}` : "You";
};

/** @param {Game & {seats: Seat[]}} setup */
export async function start({ seats, ...game }) {
  const [players, levels] = [namesOf(seats, usualNames(seats)), seats.map((seat) => seat.level)];
  if (await send("new-match", { players, levels, ...game, pace: preferences.practicePace })) closeSheet();
}

/**
 * @param {string} label
 * @param {() => unknown} go runs at once if nothing would be lost by it
 */
export function askBeforeLeaving(label, go) {
  const { state } = live;
  function closeAndGo() {
    closeSheet(); // or its own change would be taken for somebody else's
    go();
  }
  if (!state.match) return go();
  if (state.phase === "finished" && !friends(state).length) return closeAndGo();
  const others = friends(state).filter((seat) => !state.practice.free.includes(seat));
  const warning = others.length
    ? `A computer takes your seat, and plays on with ${listOf(others.map((seat) => state.players[seat]))}.`
    : "Its cards and scores are not kept.";
  confirmSheet("Leave this game?", warning, label, closeAndGo, thisGame);
}

export const leave = () => askBeforeLeaving("Leave", () => send("leave"));

export function openSetup() {
  const { seats, ...game } = structuredClone(preferences.practiceSetup ?? simpleSetup());
  const form = newForm(live.state, seats, game);
  /** @type {(seat: Seat, place: number) => Element} */
  const choice = (seat, place) => {
    const person = seats.indexOf(people(seats)[0] ?? seat) < place ? "A friend" : "Me";
    const kinds = { "": person, ...Object.fromEntries(Object.keys(LEVELS).map((level) => [level, capital(level)])) };
    const choose = redrawing((level) => (seat.level = level || null));
    return select(`Who player ${place + 1} is`, kinds, seat.level ?? "", choose);
  };
  function submit() {
    const setup = { seats, ...gameOf(form) };
    prefer({ practiceSetup: setup });
    askBeforeLeaving("Start afresh", () => start(setup));
  }
  const page = {
    legend: "Players. The first one starts",
    note: "Easy, Medium and Hard are computers. A friend joins on their own phone.",
    start: "Start the game",
    unanswered: null,
    usualName: usualNames(seats),
    choice,
    newSeat: () => ({ name: "", level: seats.at(-1).level ?? chosenLevel() }),
    submit,
  };
  openSheet("New practice game", (state) => matchForm(state, form, page));
}
