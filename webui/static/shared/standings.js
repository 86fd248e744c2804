// Players in order of merit, one to a line, so that no name is ever cut.

import { h } from "./dom.js";
import { icon } from "./icons.js";

// Each line has a `name`, a `total`, whether it is `crowned`, and any `detail` to go beneath.
export function standings(label, lines) {
  const line = ({ name, total, crowned, detail }) =>
    h(
      "li",
      { class: crowned && "crowned" },
      h(
        "span",
        { class: "who" },
        h("bdi", {}, name),
        crowned && h("span", { role: "img", "aria-label": "winner" }, icon("crown")),
      ),
      h("b", { class: "total" }, total),
      detail && h("span", { class: "detail" }, detail),
    );
  return h("ol", { class: "standings", "aria-label": label }, lines.map(line));
}
