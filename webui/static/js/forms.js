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
