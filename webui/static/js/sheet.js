// The sheet that slides up over the table. One is open at a time.

import { live, send } from "./api.js";
import { button, draw, h, replace, row } from "./dom.js";
import { icon } from "./icons.js";

const dialog = document.getElementById("sheet");
let shown = null;

dialog.addEventListener("click", (event) => event.target === dialog && closeSheet());
dialog.addEventListener("close", () => dialog.open || (shown = null));

// `content(state)` draws the sheet. It is drawn again when `watch(state)` changes, and by redrawSheet.
export function openSheet(title, content, watch = () => null) {
  const body = h("div", { class: "sheet-body" });
  const heading = h("h2", { id: "sheet-title", tabindex: -1 }, title);
  const close = button(icon("close"), closeSheet, { class: "round", "aria-label": "Close" });
  shown = { body, content, watch };
  dialog.replaceChildren(h("div", { class: "sheet-head" }, heading, close), body);
  followState(live.state);
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  heading.focus();
}

export function followState(state) {
  if (shown) draw(shown.body, shown.watch(state), () => shown.content(state));
}

export function redrawSheet() {
  if (shown) replace(shown.body, shown.content(live.state));
}

// A handler that makes a change to what the sheet is editing, and shows it.
export function redrawing(change) {
  return (value) => {
    change(value);
    redrawSheet();
  };
}

export function closeSheet() {
  shown = null;
  dialog.close();
  dialog.replaceChildren();
}

export async function sendAndClose(type, fields) {
  const from = shown;
  if ((await send(type, fields)) && shown === from) closeSheet();
}

export function confirmSheet(title, warning, label, type) {
  openSheet(title, () => [
    h("p", {}, warning),
    row(
      button("Cancel", closeSheet),
      button(label, () => sendAndClose(type), { class: "danger" }),
    ),
  ]);
}
