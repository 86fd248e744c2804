// Below the table: the hints that need no hand, the panel's lights, and the move list.

import { SPOTS, cardChip, splitMove } from "./cards.js";
import { button, capital, draw, h } from "./dom.js";
import { pictures } from "./pictures.js";
import { openSheet } from "./sheet.js";

const FATES = { lying: "undecided", "taken-back": "taken back", allowed: "allowed" };
export const SOUNDS = {
  play: "a play",
  turn: "a turn",
  foul: "a foul",
  win: "a win",
  unsure: "a question",
  undo: "an undo",
};

const box = (title, ...content) => h("section", { class: "box", "aria-label": title }, h("h2", {}, title), content);

export function drawTips(region, { tips }) {
  draw(region, tips, () => {
    if (!tips) return null;
    const wanted = new Map();
    for (const [spot, text] of Object.entries(tips.fits)) wanted.set(text, [...(wanted.get(text) ?? []), spot]);
    const shift = ({ move, sentence }) =>
      h("p", { class: "shift" }, h("b", {}, move.replace(">", " → ")), " ", sentence);
    const fit = ([text, spots]) => h("li", {}, h("b", {}, capital(text)), " on ", spots.join(", "));
    return box("What fits", tips.shifts.map(shift), h("ul", { class: "fits" }, [...wanted].map(fit)));
  });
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
      panel.mock ? "Panel, on mock pins" : "Panel",
      lights(panel, players),
      h("p", { class: ["buzzer", sounded && "sounding"] }, `Buzzer: ${buzzer}`),
    ),
  );
}

function openFoul(foul) {
  openSheet(`Foul by ${foul.player}`, () => [
    h("p", {}, foul.sentence),
    pictures(foul.picture),
    h("p", { class: "quiet" }, `${capital(FATES[foul.fate])}.`),
  ]);
}

function play({ move, foul }) {
  const { from, card, to } = splitMove(move);
  const words = to
    ? [from, card && cardChip(card), h("span", { role: "img", "aria-label": `to the ${SPOTS[to]}` }, `→${to}`)]
    : "end";
  if (!foul) return h("span", { class: "play" }, words);
  return button([words, ` foul, ${FATES[foul.fate]}`], () => openFoul(foul), { class: "play fouled" });
}

// One line a turn, newest first.
function turns(log) {
  const lines = [];
  for (const entry of log) {
    const last = lines.at(-1);
    if (entry.words) lines.push(entry);
    else if (last?.player === entry.player && last.plays.at(-1).move !== "end") last.plays.push(entry);
    else lines.push({ player: entry.player, plays: [entry] });
  }
  return lines.reverse();
}

export function drawLog(region, { log, foul }) {
  const line = ({ words, player, plays }) => {
    if (words) return h("li", { class: "quiet" }, words);
    const made = plays.filter((entry) => entry.move !== "end" || entry.foul);
    const list = made.length ? made.map(play) : h("span", { class: "quiet" }, "ended the turn");
    return h("li", {}, h("b", {}, h("bdi", {}, player)), h("div", {}, list));
  };
  const lastFoul =
    foul &&
    foul.fate !== "lying" &&
    h("p", { class: "last-foul" }, h("b", {}, `Last foul, by ${foul.player}: `), foul.sentence);
  draw(
    region,
    log,
    () =>
      log.length > 0 &&
      box(
        "Moves",
        lastFoul,
        h("ol", { class: "moves", tabindex: 0, "aria-label": "Moves, newest first" }, turns(log).map(line)),
      ),
  );
}
