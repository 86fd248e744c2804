// The sheet that slides up over the table. One is open at a time.

import { glance, live, send } from "./api.js";
import { button, draw, h, replace } from "./dom.js";
import { icon } from "./icons.js";
import { ignoreTapsBriefly, tap } from "./taps.js";
import { toast } from "./toast.js";

/** @import {State} from "./types.js" */

const dialog = document.querySelector("dialog");
let shown = null;
let onOwnEntry = Boolean(history.state?.sheet); // of the browser's history, so that Back closes the sheet

dialog.addEventListener("click", (event) => event.target === dialog && closeSheet());
dialog.addEventListener("close", () => dialog.open || show(null));
window.addEventListener("popstate", () => {
  const wentBack = onOwnEntry && !location.hash;
  onOwnEntry = Boolean(history.state?.sheet);
  if (dialog.open) closeSheet();
  else if (wentBack && !onOwnEntry) history.back();
});

function show(sheet) {
  const last = shown;
  shown = sheet;
  last?.handle.onClose?.();
}

// What the opener of a sheet is given. It may set `onClose`.
const newHandle = () => ({
  /** @type {(() => void) | null} */
  onClose: null,
  get open() {
    return shown?.handle === this;
  },
  // Calls `step(read)` for as long as the sheet is open. `read(path)` answers null if it fails, or comes too late.
  async poll(ms, step) {
    const read = (path) => glance(path).then((answer) => (this.open ? answer : null));
    while (await new Promise((resume) => setTimeout(() => resume(this.open), ms))) await step(read);
  },
});

/**
 * @param {string} title
 * @param {(state: State) => any} content draws it
 * @param {(state: State) => unknown} [watch] it is drawn again when this changes, and by redrawSheet
 * @param {(state: State) => unknown} [about] what its taps take for granted. If somebody else changes that, it closes
 */
export function openSheet(title, content, watch = () => null, about = () => null) {
  const body = h("div", { class: "sheet-body" });
  const heading = h("h2", { id: "sheet-title", tabindex: -1 }, title);
  const close = button(icon("close"), closeSheet, { class: "round", "aria-label": "Close" });
  const handle = newHandle();
  show({ body, content, watch, about, granted: JSON.stringify(about(live.state)), closing: false, handle });
  dialog.replaceChildren(h("div", { class: "sheet-head" }, heading, close), body);
  followState(live.state);
  if (!dialog.open) dialog.showModal();
  if (!onOwnEntry) {
    history.replaceState(null, "", location.pathname + location.search); // Back must not follow a link again
    history.pushState({ sheet: true }, "");
  }
  onOwnEntry = true;
  dialog.scrollTop = 0;
  heading.focus();
  return handle;
}

/** @param {State} state */
export function followState(state) {
  if (!shown || shown.closing) return;
  if (JSON.stringify(shown.about(state)) === shown.granted) {
    draw(shown.body, shown.watch(state), () => shown.content(state));
    return;
  }
  closeSheet();
  ignoreTapsBriefly();
  toast("The table has changed, so that was closed. Look again.");
}

export function redrawSheet() {
  if (shown && !shown.closing) replace(shown.body, shown.content(live.state));
}

/**
 * A handler that makes a change to what the sheet is editing, and shows it.
 * @param {(...values: any[]) => unknown} change
 */
export function redrawing(change) {
  return (...values) => {
    change(...values);
    redrawSheet();
  };
}

export function closeSheet() {
  show(null);
  dialog.close();
  dialog.replaceChildren();
}

/**
 * @param {string} type
 * @param {object} fields
 * @param {() => unknown} [next] what follows, if it was done while the sheet was still open
 */
export async function sendAndClose(type, fields, next) {
  const from = shown;
  if (from.closing) return;
  from.closing = true; // the change that is about to show is its own
  const done = await send(type, fields);
  from.closing = false;
  if (shown !== from) return;
  if (!done) return followState(live.state);
  closeSheet();
  next?.();
}

// The button that does it is on the side away from the finger that asked.
export function confirmSheet(title, warning, label, carryOut, about) {
  const buttons = [button("Cancel", closeSheet), button(label, carryOut, { class: "danger" })];
  if (tap.x > innerWidth / 2) buttons.reverse();
  openSheet(title, () => [h("p", {}, warning), h("div", { class: "confirm" }, buttons)], undefined, about);
}
