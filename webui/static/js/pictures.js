// The before-and-after crops of a foul or a question.

import { h } from "./dom.js";

export function pictures(pair) {
  if (!pair) return null;
  const figure = (address, moment) =>
    address &&
    h(
      "figure",
      {},
      h("img", {
        src: address,
        alt: `The piles ${moment.toLowerCase()}`,
        onerror: (event) => event.target.parentNode.remove(),
      }),
      h("figcaption", {}, moment),
    );
  return h("div", { class: "pictures" }, figure(pair.before, "Before"), figure(pair.after, "After"));
}
