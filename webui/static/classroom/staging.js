// The teacher's controls for the table: which table, which move, and the dials that spoil the picture.

import { cardChip, cardGrid, onTable } from "../shared/cards.js";
import { button, capital, h, row } from "../shared/dom.js";
import { closeSheet, openSheet } from "../shared/sheet.js";
import { lesson, showing } from "./lesson.js";
import { FOULS, bar, percent, verdictWord } from "./parts.js";
import { PLACES, spotButtons } from "./places.js";
import { CLEAR_VIEW, current, reel, refilm, subject, switchTable } from "./reel.js";

// Each with its range, in hundredths, and how to write a value.
const DIALS = {
  light: [2, 100, 1, (value) => `${value}%`],
  blur: [0, 400, 10, (value) => `${value / 100} px`],
  noise: [0, 8000, 200, (value) => `±${value / 100}`],
  resolution: [10, 100, 1, (value) => `${value}%`],
  tilt: [0, 5000, 500, (value) => `${value / 100}°`],
  sway: [0, 2000, 100, (value) => `${value / 100} mm`],
};

function openFouls(onwish) {
  const choice = ([kind, words]) => button(words, () => onwish({ kind }));
  openSheet("Stage a foul", () => h("div", { class: "kinds" }, Object.entries(FOULS).map(choice)));
}

function openAnyMove(onwish) {
  const { next_table: table, ends_round: over } = current().staged;
  const whereTo = (what, from) =>
    openSheet("Where to?", () => spotButtons(table.piles, (to) => onwish({ move: `${what}>${to}` }), from));
  const pile = (spot) => {
    const card = (each, place) =>
      button(cardChip(each), () => whereTo(place ? `${spot}:${each}` : spot, spot), { class: "bare" });
    return (
      table.piles[spot].length > 0 && h("div", { class: "chips" }, capital(PLACES[spot]), table.piles[spot].map(card))
    );
  };
  openSheet(`${table.turn}’s move`, () => [
    over && h("p", {}, "That round is over, so this move is made on the table’s first position."),
    h("h3", {}, "A card from the hand"),
    cardGrid((card) => whereTo(card), { taken: onTable(table) }),
    h("h3", {}, "Or a pile, from this card up"),
    h("div", { class: "sources" }, Object.keys(PLACES).map(pile)),
    button("Or draw, and end the turn", () => onwish({ move: "end" })),
  ]);
}

export function tableSwitch() {
  const choice = (words, live) =>
    button(
      words,
      showing(() => switchTable(live)),
      { "aria-pressed": String(reel.live === live), disabled: reel.busy },
    );
  return lesson.camera && h("div", { class: "switch" }, choice("Staged", false), choice("Live table", true));
}

export function moveButtons(onwish) {
  const chosen = (wish) => {
    closeSheet();
    onwish(wish);
  };
  const disabled = reel.busy;
  return row(
    button("Legal move", () => onwish({ kind: "legal" }), { disabled }),
    button("Foul…", () => openFouls(chosen), { disabled }),
    button("Any move…", () => openAnyMove(chosen), { disabled: disabled || !current() }),
  );
}

const spoiling = (dials) =>
  Object.keys(DIALS)
    .filter((name) => dials[name] !== CLEAR_VIEW[name])
    .map((name) => `${name} ${DIALS[name][3](dials[name])}`)
    .join(", ") || "clear view";

function dial([name, [min, max, step, write]]) {
  const shown = h("span", {}, write(reel.dials[name]));
  const oninput = ({ target }) => (shown.textContent = write(Number(target.value)));
  const onchange = ({ target }) => {
    reel.dials[name] = Number(target.value);
    refilm();
  };
  const input = h("input", {
    type: "range",
    min,
    max,
    step,
    value: reel.dials[name],
    "aria-label": capital(name),
    oninput,
    onchange,
  });
  return h("div", { class: "dial" }, h("span", {}, capital(name)), input, shown);
}

export const dials = () => Object.entries(DIALS).map(dial);

export function clearDials() {
  reel.dials = { ...CLEAR_VIEW };
  refilm();
}

// The verdict on a first try is kept back until the class has got that far.
export function tries(take, decided) {
  const { card } = subject(take);
  const line = ({ dials: set, confidence, kind }) =>
    h(
      "li",
      {},
      h("small", {}, capital(spoiling(set))),
      h("span", { class: "track" }, bar(confidence)),
      h("b", {}, percent(confidence)),
      (decided || take.tries.length > 1) && h("span", { class: "said" }, verdictWord(kind)),
    );
  return card && [h("h2", {}, "How sure of ", cardChip(card), "?"), h("ol", { class: "tries" }, take.tries.map(line))];
}
