// A round's moves, a line to a turn. Each is a button that leads to its step.

import { button, draw, h } from "./dom.js";
import { box } from "./extras.js";
import { icon } from "./icons.js";
import { movePicture } from "./moves.js";

/** @import {State} from "./types.js" */

export const FATES = { lying: "undecided", "taken-back": "taken back", allowed: "allowed" };

function turns(log) {
  const lines = [];
  for (const [step, entry] of log.entries()) {
    const last = lines.at(-1)?.at(-1);
    if (entry.move && last?.player === entry.player && last.move !== "end") lines.at(-1).push({ ...entry, step });
    else lines.push([{ ...entry, step }]);
  }
  return lines;
}

const plainEnd = ({ move, foul }) => move === "end" && !foul;

function stepButton(entry, onpick) {
  const { move, words, foul, step, questions } = entry;
  const label = [
    plainEnd(entry) ? "ended the turn" : move ? movePicture(entry) : words,
    foul && ` (${foul.gentle ? "" : "foul, "}${FATES[foul.fate]})`,
    questions?.length > 0 && h("span", { class: "asked", role: "img", "aria-label": "a question" }, icon("question")),
  ];
  const look = foul ? (foul.gentle ? "tried" : "fouled") : (!move || plainEnd(entry)) && "quiet";
  return button(label, () => onpick(step), { class: ["play", look], "data-step": step });
}

/**
 * Oldest first.
 * @param {Record<string, any>[]} log
 * @param {(step: number) => unknown} onpick
 * @param {boolean} [ends] whether to list the end of a turn in which something was played
 */
export function turnLines(log, onpick, ends = false) {
  return turns(log).map((turn) => {
    const [{ player }] = turn;
    const listed = turn.filter((entry) => ends || turn.length === 1 || !plainEnd(entry));
    const buttons = listed.map((entry) => stepButton(entry, onpick));
    return h("li", {}, player && h("b", {}, h("bdi", {}, player)), h("div", {}, buttons));
  });
}

/**
 * @param {HTMLElement} region
 * @param {State} state
 * @param {(step: number) => unknown} onpick
 */
export function drawLog(region, { log, foul, round }, onpick) {
  const lastFoul = () =>
    foul &&
    !foul.gentle &&
    foul.fate !== "lying" &&
    h("p", { class: "last-foul" }, h("b", {}, foul.player ? `Last foul, by ${foul.player}: ` : "Last foul: "), foul.sentence);
  const list = () => h("ol", { class: "moves", "aria-label": "Moves, newest first" }, turnLines(log, onpick).reverse());
  draw(region, [round, log], () => round > 0 && box("Moves", lastFoul(), list()));
}
