// The felt: the stock, the eight piles fanned outward as they lie, and arrows for hints.

import { SPOTS, bearingOf, cardName, colourOf, pip, rankOf, splitMove } from "./cards.js";
import { plural, svg } from "./dom.js";
import { iconPath } from "./icons.js";

const WIDTH = 62;
const LENGTH = 86;
const INDEX_STRIP = 27; // how much of the bottom card shows
const SLIVERS = { side: 16, corner: 22 }; // room for the cards between the bottom and the top
const START = { side: 48, corner: 84 }; // from the centre to the bottom card

const kindOf = (spot) => (spot.length === 1 ? "side" : "corner");

// Everything is placed in a pile's own frame, where outward is up; the writing is then turned upright again.
const upright = (angle, x, y, ...children) =>
  svg("g", { transform: `translate(${x} ${y}) rotate(${-angle})` }, children);

const blank = (inner, look) =>
  svg("rect", { class: look, x: -WIDTH / 2, y: -inner - LENGTH, width: WIDTH, height: LENGTH, rx: 7 });

function bottomIndex(card, angle, inner) {
  const order = angle > 100 && angle < 280 ? -1 : 1; // the rank is left of the suit, or above it
  const y = -inner - INDEX_STRIP / 2;
  return [
    upright(angle, -12 * order, y, svg("text", { class: "small-rank", y: 7 }, rankOf(card))),
    upright(angle, 13 * order, y, pip(card, "scale(.8)")),
  ];
}

function topFace(card, angle, inner) {
  const sideways = angle % 180 === 90;
  const rank = svg("text", { class: "big-rank", ...(sideways ? { x: -15, y: 12 } : { y: -2 }) }, rankOf(card));
  const suit = pip(card, `translate(${sideways ? "20 0" : "0 17"}) scale(1.25)`);
  return upright(angle, 0, -inner - LENGTH / 2, rank, suit);
}

function fan(pile, spot, angle, fresh) {
  const kind = kindOf(spot);
  const step = Math.min(5, SLIVERS[kind] / Math.max(1, pile.length - 2));
  return pile.map((card, index) => {
    const inner = START[kind] + (index ? INDEX_STRIP + (index - 1) * step : 0);
    const top = index === pile.length - 1;
    return svg(
      "g",
      { class: ["lying", colourOf(card), top && "top", top && fresh && "fresh"], "data-card": card },
      blank(inner, "paper"),
      top ? topFace(card, angle, inner) : index === 0 && bottomIndex(card, angle, inner),
    );
  });
}

function gap(spot, angle) {
  const inner = START[kindOf(spot)];
  const mark = iconPath(kindOf(spot) === "corner" ? "crown" : "plus", { transform: "scale(1.3) translate(-12 -12)" });
  return [blank(inner, "gap"), upright(angle, 0, -inner - LENGTH / 2, svg("g", { class: "gap-mark" }, mark))];
}

const MARK_ICONS = { foul: "close", gentle: "undo", unsure: "question", hidden: "hidden" };
const MARK_WORDS = {
  foul: "foul here",
  gentle: "that one does not fit",
  unsure: "the referee is unsure",
  hidden: "hidden from the camera",
};

function badge(mark, spot, angle) {
  const picture = iconPath(MARK_ICONS[mark], { transform: "scale(.75) translate(-12 -12)" });
  const y = -START[kindOf(spot)] - LENGTH + 4;
  return upright(angle, WIDTH / 2 + 3, y, svg("g", { class: "badge" }, svg("circle", { r: 12 }), picture));
}

// The card that one plays on comes first. The spot, last, tells the empty ones apart.
function describe(spot, pile, mark) {
  const top = pile.length ? cardName(pile.at(-1)) : kindOf(spot) === "corner" ? "empty corner" : "gap";
  const beneath = pile.length > 1 && `top of ${pile.length} cards from the ${cardName(pile[0])}`;
  return `${[top, beneath, MARK_WORDS[mark] ?? mark].filter(Boolean).join(", ")} (${SPOTS[spot]})`;
}

export function tappable(label, ontap) {
  if (!ontap) return { role: "img", "aria-label": label };
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    ontap(event);
  };
  return { role: "button", tabindex: 0, "aria-label": label, onclick: ontap, onkeydown };
}

function point(spot, turned, radius) {
  const angle = ((bearingOf(spot) + turned) * Math.PI) / 180;
  return [radius * Math.sin(angle), -radius * Math.cos(angle)];
}

function compass(spot, turned) {
  const corner = kindOf(spot) === "corner";
  const [x, y] = point(spot, turned, corner ? 230 : 187);
  return svg("text", { class: "compass", x, y: y + 4, "aria-hidden": "true" }, spot);
}

function stock(count, ontap) {
  const shape = (look, offset, inset = 0) =>
    svg("rect", {
      class: look,
      x: inset - 26 + offset,
      y: inset - 36 + offset,
      width: 52 - 2 * inset,
      height: 72 - 2 * inset,
      rx: 6 - inset / 2,
    });
  return svg(
    "g",
    { class: "stock", ...tappable(count === null ? "stock" : `stock: ${plural(count, "card")}`, ontap) },
    shape("reach", 0, -8),
    count ? [count > 1 && shape("paper", 2), shape("paper", 0), shape("back", 0, 3.5)] : shape("gap", 0),
    count > 0 && svg("circle", { r: 17 }),
    svg("text", { y: 7 }, count),
  );
}

// A pile's move is an arrow from pile to pile. A card from the hand comes in from beside its pile, covering no other.
function arrow({ from, to, numbers }, turned, piles) {
  const reach = (spot) => START[kindOf(spot)] + LENGTH / 2 + (piles[spot].length > 1 ? INDEX_STRIP : 0);
  const [x2, y2] = point(to, turned, reach(to));
  const [x1, y1] = from
    ? point(from, turned, reach(from))
    : point(to, turned + (kindOf(to) === "side" ? -20 : -24), 178);
  const length = Math.hypot(x2 - x1, y2 - y1);
  const [tail, tip] = [from ? 26 : 0, length - 24];
  const angle = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
  const shape = `M${tail} -3.5H${tip - 15}V-11L${tip} 0 ${tip - 15} 11V3.5H${tail}z`;
  const inARow = numbers.length > 2 && numbers.at(-1) - numbers[0] < numbers.length;
  const words = inARow ? `${numbers[0]}–${numbers.at(-1)}` : numbers.join(",");
  const width = 14 + 6 * words.length;
  const tag = svg("rect", { x: -width / 2, y: -10, width, height: 20, rx: 10 });
  return svg(
    "g",
    { class: "arrow", transform: `translate(${x1} ${y1}) rotate(${angle})` },
    svg("path", { d: shape }),
    upright(angle, tail, 0, tag, svg("text", { y: 4.5 }, words)),
  );
}

// Moves that go the same way share an arrow.
function routes(moves) {
  const found = new Map();
  moves.map(splitMove).forEach(({ from, to }, index) => {
    const key = `${from}>${to}`;
    found.set(key, { from, to, numbers: [...(found.get(key)?.numbers ?? []), index + 1] });
  });
  return [...found.values()];
}

// `marks` maps a spot to foul, gentle, unsure, hidden or held; `fresh` lists the spots whose top card has just arrived.
export function drawTable({ piles, stockCount, turned, marks, arrows, fresh = [], lettered = false, onSpot = null, onStock = null }) {
  const drawSpot = (spot) => {
    const [pile, mark, angle] = [piles[spot], marks[spot], (bearingOf(spot) + turned) % 360];
    return svg(
      "g",
      {
        class: ["spot", mark],
        "data-spot": spot,
        transform: `rotate(${angle})`,
        ...tappable(describe(spot, pile, mark), onSpot && (() => onSpot(spot))),
      },
      pile.length ? fan(pile, spot, angle, fresh.includes(spot)) : gap(spot, angle),
      MARK_ICONS[mark] && badge(mark, spot, angle),
    );
  };
  return svg(
    "svg",
    { viewBox: "-198 -198 396 396", role: "group", "aria-label": "Piles" },
    Object.keys(SPOTS).map((spot) => [lettered && compass(spot, turned), drawSpot(spot)]),
    stock(stockCount, onStock),
    svg(
      "g",
      { "aria-hidden": "true" },
      routes(arrows).map((route) => arrow(route, turned, piles)),
    ),
  );
}
