// The controls that the sheets share.

import { button, h } from "./dom.js";
import { icon } from "./icons.js";

export const tile = (symbol, label, onclick) => button([icon(symbol), label], onclick, { class: "tile" });

export const practiseLink = (...looks) => h("a", { class: looks, href: "/practice" }, icon("cards"), "Practise");

export function option(type, name, label, detail, checked, onchange) {
  const input = h("input", { type, name, checked, onchange: () => onchange(input.checked) });
  return h("label", { class: "option" }, input, h("span", {}, label, detail && h("small", {}, detail)));
}

export const toggle = (label, detail, checked, onchange) => option("checkbox", null, label, detail, checked, onchange);

export const group = (legend, ...children) => h("fieldset", {}, h("legend", {}, legend), children);

/**
 * "When do you draw?", and a switch for each other house rule.
 * @param {{house_rules: Object<string, string>, draw_rules: string[]}} state
 * @param {string[]} chosen the rules that are on
 * @param {(rule: string, on: boolean) => void} set a way of drawing that comes on replaces any other
 * @param {string | null} unanswered the words for leaving the question open. With none, the standard way stands for it
 */
export function ruleGroups({ house_rules: words, draw_rules: ways }, chosen, set, unanswered) {
  const way = ways.findLast((rule) => chosen.includes(rule)) ?? (unanswered ? null : ways[0]);
  const drawing = (rule) => option("radio", "drawing", words[rule], null, rule === way, () => set(rule, true));
  const other = (rule) => toggle(words[rule], null, chosen.includes(rule), (on) => set(rule, on));
  const open = unanswered && option("radio", "drawing", unanswered, null, !way, () => set(way, false));
  const others = Object.keys(words).filter((rule) => !ways.includes(rule));
  return [group("When do you draw?", open, ways.map(drawing)), group("House rules", others.map(other))];
}

export function withRule({ draw_rules: ways }, rules, rule, on) {
  const rivals = ways.includes(rule) ? ways : [rule];
  return [...rules.filter((other) => !rivals.includes(other)), ...(on ? [rule] : [])];
}

export function stepper(label, value, onchange, most = 52) {
  const step = (sign, word, to) =>
    button(sign, () => onchange(to), {
      class: "round",
      "data-repeats": true,
      "aria-label": `${label}: one ${word}`,
      disabled: to < 0 || to > most,
    });
  return h(
    "div",
    { class: "stepper" },
    h("span", {}, label),
    step("−", "fewer", value - 1),
    h("output", {}, value),
    step("+", "more", value + 1),
  );
}

export function select(label, choices, value, onchange) {
  const options = Object.entries(choices).map(([key, text]) =>
    h("option", { value: key, selected: key === String(value) }, text),
  );
  return h("select", { "aria-label": label, onchange: (event) => onchange(event.target.value) }, options);
}
