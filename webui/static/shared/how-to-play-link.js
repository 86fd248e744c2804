// The way to the guided round, from a page that it will lead back to.

import { h } from "./dom.js";
import { icon } from "./icons.js";

/** @type {(from: "table" | "practice", look?: string) => HTMLAnchorElement} */
export const howToPlayLink = (from, look) =>
  h("a", { class: ["button", look], href: `/how-to-play?from=${from}` }, icon("question"), "How to play");
