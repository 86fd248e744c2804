// What a phone's browser says of a certificate that the referee has signed itself, and where to tap.

import { h, svg } from "../shared/dom.js";

const WARNINGS = [
  { phone: "iPhone", title: ["This Connection", "Is Not Private"], taps: ["Show Details", "visit this website", "Visit Website"] },
  { phone: "Android", title: ["Your connection", "is not private"], taps: ["Advanced", "Proceed to …"] },
];

/** @param {typeof WARNINGS[0]} warning */
function picture({ phone, title, taps }) {
  const tap = (words, step) => {
    const y = 112 + 32 * step;
    return [
      svg("rect", { class: "target", x: 20, y, width: 130, height: 24, rx: 12 }),
      svg("text", { class: "link", x: 91, y: y + 16 }, words),
      svg("circle", { cx: 21, cy: y + 12, r: 11 }),
      svg("text", { class: "step", x: 21, y: y + 17 }, step + 1),
    ];
  };
  const label = `${phone} says “${title.join(" ")}”. Tap ${taps.join(", then ")}.`;
  return h(
    "figure",
    {},
    h("figcaption", {}, phone),
    svg(
      "svg",
      { viewBox: "0 0 160 220", role: "img", "aria-label": label },
      svg("rect", { class: "screen", x: 3, y: 3, width: 154, height: 214, rx: 18 }),
      svg("path", { class: "sign", d: "M80 20l16 28H64z" }),
      svg("text", { class: "mark", x: 80, y: 45 }, "!"),
      title.map((words, line) => svg("text", { x: 80, y: 72 + 18 * line }, words)),
      taps.map(tap),
    ),
  );
}

export const warningPictures = () => h("div", { class: "warnings" }, WARNINGS.map(picture));
