// A dialog over the page or a sheet, which stays as it was beneath.

import { button, h } from "./dom.js";
import { icon } from "./icons.js";

/** @type {(title: string, closeLabel: string, content: any) => HTMLDialogElement} */
export function openOverlay(title, closeLabel, content) {
  const close = () => overlay.close();
  const overlay = h(
    "dialog",
    {
      class: "enlarged",
      "aria-label": title,
      onclick: ({ target }) => target === overlay && close(),
      onclose: () => overlay.remove(),
    },
    h("div", { class: "sheet-head" }, h("h2", {}, title), button(icon("close"), close, { class: "round", "aria-label": closeLabel })),
    h("div", { class: "sheet-body" }, content),
  );
  window.addEventListener("popstate", close, { once: true });
  document.body.append(overlay);
  overlay.showModal();
  return overlay;
}
