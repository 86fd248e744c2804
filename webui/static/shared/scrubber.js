// A slider over a round's steps with its marks, and the buttons and keys that move it.

import { button, draw, h } from "./dom.js";
import { icon } from "./icons.js";

/** @param {(step: number) => void} go */
export function scrubber(go) {
  /** @type {(string | null)[]} */
  let marks = [];
  let at = 0;
  const nextMarked = () => {
    const later = marks.findIndex((mark, step) => mark && step > at);
    return later < 0 ? marks.findIndex(Boolean) : later;
  };
  const ways = [
    { label: "First move", symbol: "first", key: "Home", to: () => 0 },
    { label: "Previous move", symbol: "back", key: "ArrowLeft", to: () => at - 1, repeats: true },
    { label: "Next move", symbol: "forward", key: "ArrowRight", to: () => at + 1, repeats: true },
    { label: "Last move", symbol: "last", key: "End", to: () => marks.length - 1 },
    { label: "Next marked move", symbol: "warning", to: nextMarked },
  ];
  const leads = ({ to }) => to() !== at && to() in marks;
  const take = (way) => leads(way) && go(way.to());
  const buttons = ways.map((way) =>
    button(icon(way.symbol), () => take(way), { "aria-label": way.label, title: way.label, "data-repeats": way.repeats }),
  );
  // It is never drawn again, so that a new move cannot take it from under a finger.
  const slider = h("input", { type: "range", min: 0, "aria-label": "Move", oninput: () => go(slider.valueAsNumber) });
  const pins = h("div", { class: "pins", "aria-hidden": "true" });
  const counter = h("span", { "aria-hidden": "true" });
  const share = (step) => String(step / Math.max(1, marks.length - 1));

  function pin(mark, step) {
    if (!mark) return null;
    const element = h("i", { class: mark });
    element.style.setProperty("--at", share(step));
    return element;
  }

  return {
    element: h(
      "div",
      { class: "scrubber" },
      h("div", { class: "track" }, h("div", {}, slider, pins), counter),
      h("div", { class: "stepping" }, buttons),
    ),
    /** @type {(step: number, all: (string | null)[]) => void} */
    show(step, all) {
      [at, marks] = [step, all];
      slider.max = String(marks.length - 1);
      slider.value = String(at);
      slider.setAttribute("aria-valuetext", `${at} of ${slider.max}`);
      slider.style.setProperty("--at", share(at));
      counter.textContent = `${at} / ${slider.max}`;
      draw(pins, marks, () => marks.map(pin));
      // Never `disabled`, which would drop the keyboard's focus at either end.
      ways.forEach((way, place) => buttons[place].setAttribute("aria-disabled", String(!leads(way))));
    },
    /** @param {KeyboardEvent} event */
    onKey(event) {
      const way = ways.find(({ key }) => key === event.key);
      if (!way || event.altKey || event.ctrlKey || event.metaKey || event.target instanceof HTMLSelectElement) return;
      event.preventDefault();
      take(way);
    },
  };
}
