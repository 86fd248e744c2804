// A short message that goes away by itself.

import { h } from "./dom.js";

const SHOWN_MS = 6000;

export function toast(message) {
  document.querySelector(".toast")?.remove();
  const note = h("p", { class: "toast", role: "alert", onclick: () => note.remove() }, message);
  (document.querySelector("dialog[open]") ?? document.querySelector("main")).append(note);
  setTimeout(() => note.remove(), SHOWN_MS);
}
