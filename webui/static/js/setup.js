// Setting up a match, and the host's choices during one.

import { live, send } from "./api.js";
import { SIDES, SPOTS } from "./cards.js";
import { button, capital, h } from "./dom.js";
import { group, option, select, toggle } from "./forms.js";
import { icon } from "./icons.js";
import { atTable, thisMatch } from "./roles.js";
import { openSheet, redrawSheet, redrawing, sendAndClose } from "./sheet.js";

const [FEWEST_PLAYERS, MOST_PLAYERS] = [2, 5];
const SCORING = {
  cards: ["One point a card", 25],
  "kings-ten": ["Kings 10, other cards 1", 25],
  pips: ["Face value, from Ace 1 to King 13", 100],
};
const SEATS = { "": "Any side", ...Object.fromEntries(SIDES.map((side) => [side, capital(SPOTS[side])])) };

// The last match's group and choices are the starting point.
function lastGroup(state) {
  const seats = state.players.map((name, seat) => ({ name, side: state.seats[seat].chosen_side }));
  const byRounds = Boolean(state.rounds) && !state.target;
  return {
    seats: seats.length ? seats : Array.from({ length: FEWEST_PLAYERS }, () => ({ name: "", side: null })),
    rules: new Set(state.rules_on),
    scoring: state.scoring ?? "cards",
    byRounds,
    rounds: byRounds ? state.rounds : 3,
    target: state.target ?? SCORING.cards[1],
    ownTarget: Boolean(state.target) && state.target !== SCORING[state.scoring][1],
  };
}

function seatRow(form, seat, place) {
  const label = `Player ${place + 1}`;
  const oninput = (event) => (seat.name = event.target.value);
  const remove = redrawing(() => form.seats.splice(place, 1));
  return h(
    "div",
    { class: "seat" },
    h("input", {
      value: seat.name,
      placeholder: label,
      "aria-label": label,
      maxlength: 60,
      autocomplete: "off",
      oninput,
    }),
    select(`Where player ${place + 1} sits`, SEATS, seat.side ?? "", (side) => (seat.side = side || null)),
    button(icon("close"), remove, {
      class: "round",
      "aria-label": `Remove player ${place + 1}`,
      disabled: form.seats.length <= FEWEST_PLAYERS,
    }),
  );
}

function ending(form) {
  const key = form.byRounds ? "rounds" : "target";
  const oninput = (event) => {
    form[key] = event.target.valueAsNumber;
    form.ownTarget ||= key === "target";
  };
  const choose = redrawing((way) => (form.byRounds = way === "rounds"));
  return h(
    "div",
    { class: "titled" },
    "Play to",
    h("input", {
      type: "number",
      min: 1,
      max: 9999,
      required: true,
      value: form[key],
      "aria-label": "How many",
      oninput,
    }),
    select("Points or rounds", { target: "points", rounds: "rounds" }, key, choose),
  );
}

function start(form, event) {
  event.preventDefault();
  return sendAndClose("new-match", {
    players: form.seats.map((seat, place) => seat.name.trim() || `Player ${place + 1}`),
    sides: form.seats.map((seat) => seat.side),
    rules: [...form.rules],
    scoring: form.scoring,
    ...(form.byRounds ? { rounds: form.rounds } : { target: form.target }),
  });
}

export function openSetup() {
  const form = lastGroup(live.state);
  const add = redrawing(() => form.seats.push({ name: "", side: null }));
  const rule = ([name, words]) =>
    toggle(words, null, form.rules.has(name), (on) => form.rules[on ? "add" : "delete"](name));
  const scoring = ([name, [words, target]]) =>
    option(
      "radio",
      "scoring",
      words,
      null,
      form.scoring === name,
      redrawing(() => Object.assign(form, { scoring: name }, !form.ownTarget && { target })),
    );
  const content = (state) =>
    h(
      "form",
      { onsubmit: (event) => start(form, event) },
      group(
        "Players, clockwise. The first one starts",
        form.seats.map((seat, place) => seatRow(form, seat, place)),
        form.seats.length < MOST_PLAYERS && button([icon("plus"), "Add a player"], add),
      ),
      group("House rules", Object.entries(state.house_rules).map(rule)),
      group("Penalty for cards left in hand", Object.entries(SCORING).map(scoring), ending(form)),
      state.phase === "play" && h("p", { class: "quiet" }, "The match in progress goes to Past games."),
      h("button", { class: "primary pinned" }, "Start the match"),
    );
  openSheet("New match", content, (state) => state.phase, thisMatch);
}

export function openRules() {
  const content = (state) => {
    const rule = ([name, words]) =>
      toggle(words, null, state.rules_on.includes(name), (on) =>
        send("set-rule", { rule: name, on }).then(redrawSheet),
      );
    return [
      h(
        "ul",
        { class: "rules" },
        h("li", {}, "Lay a card on one that is a rank higher and of the other colour."),
        h("li", {}, "Only a King from your hand starts a corner."),
        h("li", {}, "A whole pile may move if its bottom card fits. Any card fills the gap."),
        h("li", {}, "Draw a card to end your turn. The first with no cards wins."),
      ),
      h(
        "fieldset",
        { disabled: !atTable(state) },
        h("legend", {}, "House rules"),
        Object.entries(state.house_rules).map(rule),
      ),
    ];
  };
  openSheet("Rules", content, (state) => state.rules_on, thisMatch);
}

export function openHints() {
  const content = (state) => {
    const seats = state.players.map((_, seat) => seat);
    const on = seats.filter((seat) => state.seats[seat].hints);
    const allow = (players) => send("allow-hints", { players }).then(redrawSheet);
    const one = (seat) =>
      toggle(state.players[seat], null, on.includes(seat), (wanted) =>
        allow(wanted ? [...on, seat] : on.filter((other) => other !== seat)),
      );
    return [
      toggle("Hints", "Also what fits, and the pulsing turn light", on.length > 0, (wanted) =>
        allow(wanted ? seats : []),
      ),
      group("For these players only, as a handicap", seats.map(one)),
    ];
  };
  openSheet("Who gets hints", content, (state) => state.seats.map((seat) => seat.hints), thisMatch);
}
