// The before-and-after crops of a foul or a question. A tap enlarges them.

import { button, h } from "./dom.js";
import { icon } from "./icons.js";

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

// Over the page or a sheet, which stays as it was beneath.
function enlarge(pair) {
  const close = () => viewer.close();
  const panned = (picture) =>
    h("div", { class: "panned", tabindex: 0, role: "group", "aria-label": picture.alt }, picture);
  const viewer = h(
    "dialog",
    { class: "enlarged", "aria-label": "The pictures, enlarged", onclick: close, onclose: () => viewer.remove() },
    h(
      "div",
      { class: "sheet-head" },
      h("h2", {}, "The piles"),
      button(icon("close"), close, { class: "round", "aria-label": "Close the pictures" }),
    ),
    h("div", { class: "sheet-body" }, h("p", {}, pair.caption), h("div", { class: "pair" }, figures(pair, panned))),
  );
  window.addEventListener("popstate", close, { once: true });
  document.body.append(viewer);
  viewer.showModal();
}

export function pictures(pair) {
  const enlarging = (picture) =>
    button([picture, icon("plus")], () => enlarge(pair), { "aria-label": `${picture.alt}: enlarge` });
  return pair && h("div", { class: "pictures" }, figures(pair, enlarging));
}
