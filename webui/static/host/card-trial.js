// "Try your cards": the live picture or a photo, with the name of each card that the referee can read in it.

import { request } from "../shared/api.js";
import { cardChip } from "../shared/cards.js";
import { button, h, row } from "../shared/dom.js";
import { openSheet, redrawSheet } from "../shared/sheet.js";
import { photoButton, shrunk } from "../table/photo.js";

const PATIENCE_MS = 60000;

function marked({ picture, marks }) {
  const bytes = Uint8Array.from(atob(picture), (letter) => letter.charCodeAt(0));
  const src = URL.createObjectURL(new Blob([bytes], { type: "image/jpeg" }));
  function mark({ x, y, card }) {
    const tag = h("li", { class: y < 0.15 && "below" }, card ? cardChip(card) : h("b", {}, "?"));
    Object.assign(tag.style, { left: `${x * 100}%`, top: `${y * 100}%` });
    return tag;
  }
  const image = h("img", { src, alt: "The cards that were tried", onload: () => URL.revokeObjectURL(src) });
  const chips = marks.map(({ card }) => card && cardChip(card)); // in a tight fan, the names cover each other
  return [
    h("div", { class: "trial" }, image, h("ul", { "aria-hidden": "true" }, marks.map(mark))),
    h("div", { class: "chips" }, chips),
  ];
}

export function openTrial(back) {
  const status = h("p", { role: "status" }, "Lay some cards under the camera, or take a photo of them.");
  const result = h("div", { class: "tried" });
  let reading = false;
  async function read(prepare) {
    if (reading) return;
    reading = true;
    status.textContent = "Reading…";
    result.replaceChildren();
    try {
      const body = await prepare();
      const trial = await request("/api/camera/trial", { method: "POST", body, patience: PATIENCE_MS, again: true });
      result.replaceChildren(...marked(trial));
      status.textContent = trial.message;
    } catch (error) {
      status.textContent = error.message;
    }
    reading = false;
    if (status.isConnected) redrawSheet(); // with an empty file input, so that the same photo can be chosen again
  }
  const readPhoto = (file) =>
    read(() => shrunk(file).catch(() => Promise.reject(new Error("That file is not a photo."))));
  openSheet("Try your cards", () => [
    row(
      button("Use the live picture", () => read(() => ({})), { class: "primary" }),
      photoButton("Use a photo", readPhoto),
    ),
    status,
    result,
    button("Back to the camera", back),
  ]);
}
