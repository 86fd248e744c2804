// What is kept of a foul or a question: its before-and-after crops, which a tap enlarges, and the way to its replay.

import { live } from "./api.js";
import { button, h } from "./dom.js";
import { icon } from "./icons.js";
import { openOverlay } from "./overlay.js";
import { openReplay } from "./replay.js";
import { atTable } from "./roles.js";

// `wrap` puts each picture into something. The stylesheet sizes it by its shape, since a long pile's is a strip.
function figures(pair, wrap) {
  function figure(address, moment) {
    const picture = h("img", {
      src: address,
      alt: `The piles ${moment.toLowerCase()}`,
      onload: () => whole.style.setProperty("--shape", String(picture.naturalWidth / picture.naturalHeight)),
      onerror: () => whole.remove(),
    });
    const whole = h("figure", {}, wrap(picture), h("figcaption", {}, moment));
    return whole;
  }
  return [pair.before && figure(pair.before, "Before"), figure(pair.after, "After")];
}

function enlarge(pair) {
  const panned = (picture) =>
    h("div", { class: "panned", tabindex: 0, role: "group", "aria-label": picture.alt }, picture);
  const shown = h("div", { class: "pair", onclick: () => overlay.close() }, figures(pair, panned));
  const overlay = openOverlay("The piles", "Close the pictures", [h("p", {}, pair.caption), shown]);
}

/** @param {import("./types.js").Picture | null} pair */
export function pictures(pair) {
  const enlarging = (picture) =>
    button([picture, icon("plus")], () => enlarge(pair), { "aria-label": `${picture.alt}: enlarge` });
  return [
    pair?.after && h("div", { class: "pictures" }, figures(pair, enlarging)),
    pair?.clip && atTable(live.state) && button([icon("play"), "Watch the replay"], () => openReplay(pair)),
  ];
}
