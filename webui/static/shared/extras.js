// Below the table: the hints that need no hand, and the panel's lights.

import { SUITS, cardChip, colourOf, onTable, rankOf } from "./cards.js";
import { button, capital, draw, h } from "./dom.js";
import { icon } from "./icons.js";
import { movePicture } from "./moves.js";
import { openReading } from "./reading.js";

/** @import {State} from "./types.js" */

export const SOUNDS = {
  play: "a play",
  turn: "a turn",
  foul: "a foul",
  gentle: "a card that did not fit",
  win: "a win",
  unsure: "a question",
  undo: "an undo",
};

export const box = (title, ...content) => h("section", { class: "box", "aria-label": title }, h("h2", {}, title), content);

function fit({ words, kinds, onto }, lying) {
  const ofKind = (kind) => SUITS.map((suit) => rankOf(kind) + suit).filter((card) => colourOf(card) === colourOf(kind));
  const cards = kinds.flatMap(ofKind).filter((card) => !lying.includes(card));
  const faces = cards.length
    ? cards.map((card) => cardChip(card, "card"))
    : h("span", { class: "face card any" }, "any");
  const where = onto.length ? ["on", onto.map((card) => cardChip(card))] : cards.length ? "in a corner" : "in the gap";
  const wanted = h("span", { class: "cards", role: "img", "aria-label": capital(words) }, faces);
  return h("li", {}, wanted, h("span", { class: "where" }, where));
}

function whatFits({ shifts, fits }, lying) {
  const shift = (told) => h("p", { class: "shift" }, h("b", {}, movePicture(told)), h("small", {}, told.sentence));
  return box(
    "What fits",
    shifts.map(shift),
    h(
      "ul",
      { class: "fitting" },
      fits.map((one) => fit(one, lying)),
    ),
  );
}

/**
 * @param {HTMLElement} region
 * @param {State} state
 */
export function drawTips(region, state) {
  const { tips, reading, phase } = state;
  const readable = phase === "play" && reading?.length > 0;
  draw(region, [tips, state.piles, readable], () => [
    tips && whatFits(tips, onTable(state)),
    readable && button([icon("sound"), "Read me the table"], openReading, { class: "read-me" }),
  ]);
}

function light(label, glow, colour) {
  const words = { on: "on", off: "off", blink: "blinking", pulse: "pulsing" }[glow];
  const bulb = h("span", { class: ["led", colour, glow], role: "img", "aria-label": `${label}: ${words}` });
  return glow && h("li", {}, bulb, h("bdi", { "aria-hidden": "true" }, label));
}

export const lights = (panel, players) =>
  h(
    "ul",
    { class: "leds" },
    players.map((name, seat) => light(name, panel.seats[seat], "green")),
    light("Foul", panel.foul, "red"),
    light("Unsure", panel.unsure, "amber"),
  );

export function drawPanel(region, { panel, players }, old) {
  const sounded = old && old.panel.soundings < panel.soundings;
  const last = SOUNDS[panel.last_sound];
  const buzzer = panel.muted ? "muted" : last ? `last sounded for ${last}` : "quiet";
  draw(region, [panel, players], () =>
    box(
      panel.mock ? "Lights, on screen only" : "Lights",
      lights(panel, players),
      h("p", { class: ["buzzer", sounded && "sounding"] }, `Buzzer: ${buzzer}`),
    ),
  );
}
