// The steps of the pipeline. Each has a name, a headline, a sentence and a picture, all made from one take.

import { RANKS, cardChip, pip } from "../shared/cards.js";
import { button, capital, h, plural, svg } from "../shared/dom.js";
import { SOUNDS, lights } from "../shared/extras.js";
import { icon } from "../shared/icons.js";
import { indexMap, pileMap, planeMap } from "./diagrams.js";
import { explanations, explanationsText } from "./explanations.js";
import { screen } from "./film.js";
import { showing } from "./lesson.js";
import { VERDICTS, bar, felt, foulFelt, moveSentence, percent, rulingHeading } from "./parts.js";
import { PLACES } from "./places.js";
import { subject } from "./reel.js";

const SUIT_ORDER = ["C", "D", "H", "S"];

const NO_CALL = {
  unsure: "It cannot explain what it sees.",
  nothing: "It saw no move.",
  blind: "It cannot make out the piles.",
};

const count = (number) => number.toLocaleString("en");
const pileShown = (take) => take.pile ?? subject(take).spot ?? take.crops[0]?.spot;

function peopleKey() {
  const entry = (look, words) => h("li", { class: look }, words);
  return h(
    "ul",
    { class: "key" },
    entry("person", "a person"),
    entry("fingertips", "fingertips"),
    entry("changed", "put down or gone"),
  );
}

function cameraMove({ film }) {
  const moved = Math.round(Math.max(0, ...film.map((moment) => moment.moved)));
  return moved ? `The camera moved by ${plural(moved, "pixel")}` : "The camera kept still";
}

function cameraAngle({ plane }) {
  if (!plane) return "Where is the table?";
  const tilt = 5 * Math.round(plane.tilt / 5); // it is known no better
  const words = tilt > 5 ? `The camera is tilted by about ${tilt}°` : "The camera looks straight down";
  return plane.mirrored ? `${words}, in a mirror` : words;
}

function chances(label, shares, names) {
  const best = Math.max(...shares);
  const column = (share, place) =>
    h(
      "li",
      { class: share === best && "best" },
      h("span", { class: "track" }, share >= 0.05 && h("small", {}, percent(share)), bar(share)),
      names[place],
    );
  return h("ul", { class: "chances", "aria-label": label }, shares.map(column));
}

function crops(take) {
  const pile = pileShown(take);
  const suit = (letter) =>
    svg("svg", { viewBox: "-11 -11 22 22", class: `suit-${letter}`, role: "img", "aria-label": letter }, pip(letter));
  const crop = (index) =>
    h(
      "li",
      {},
      h("img", { src: index.crop, alt: "The crop" }),
      chances("Rank", index.ranks, RANKS),
      chances("Suit", index.suits, SUIT_ORDER.map(suit)),
      h("p", {}, cardChip(index.card, "card"), h("b", {}, percent(index.confidence))),
    );
  const choice = (spot) =>
    button(
      capital(PLACES[spot]),
      showing(() => (take.pile = spot)),
      { "aria-pressed": String(spot === pile) },
    );
  const found = take.crops.filter((index) => index.spot === pile).reverse();
  const spots = Object.keys(PLACES).filter((spot) => take.crops.some((index) => index.spot === spot));
  return h(
    "div",
    { class: "reading" },
    h("div", { class: "piles" }, spots.map(choice)),
    found.length
      ? h("ol", { class: "crops", tabindex: 0, "aria-label": "Crops, top card first" }, found.map(crop))
      : h("p", { class: "absent" }, "No index was found on this pile, so there is nothing to read."),
  );
}

function calledRightly({ staged, verdict }) {
  const [call] = verdict.calls;
  const gist = (move) => move.replace(/[DH]>/, "r>").replace(/([\dAJQK])[CS]>/, "$1b>");
  return verdict.calls.length === 1 && gist(call.move) === gist(staged.move) && verdict.kind === staged.ruling.answer;
}

function verdictView(take) {
  const { verdict, staged, table, advice } = take;
  const marked = verdict.kind === "unsure" ? verdict.spots : [];
  const call = ({ player, move, foul }) => [h("p", {}, moveSentence(player, move)), foul && h("p", {}, foul)];
  const said = verdict.calls.length
    ? verdict.calls.map(call)
    : h("p", {}, verdict.question ?? advice[0] ?? NO_CALL[verdict.kind]);
  const missed = staged?.ruling && !calledRightly(take);
  return h(
    "div",
    { class: "beside" },
    verdict.foul
      ? foulFelt(verdict.foul.table, verdict.foul.move)
      : felt(table, { marks: Object.fromEntries(marked.map((spot) => [spot, verdict.kind])) }),
    h(
      "div",
      { class: "words" },
      h("div", { class: ["ruling", verdict.kind] }, rulingHeading(verdict.kind, verdict.foul?.meeting), said),
      missed &&
        h(
          "p",
          {},
          h("b", {}, "What really happened: "),
          moveSentence(staged.before.players[staged.player], staged.move),
          " ",
          staged.ruling.reason,
        ),
    ),
  );
}

function panel({ pins, table }) {
  const buzzer = pins.sounded ? `Buzzer: the sound for ${SOUNDS[pins.last_sound]}` : "Buzzer: silent";
  return h(
    "div",
    { class: "board" },
    lights(pins, table.players),
    h("p", { class: pins.sounded && "buzzer sounding" }, icon("sound"), " ", buzzer),
  );
}

export const STEPS = [
  {
    name: "Frame",
    film: "plain",
    title: () => "The camera sees only numbers",
    text: ({ size: [width, height] }) =>
      `${width} × ${height} pixels of three colours: ${count(width * height * 3)} numbers in every frame.`,
    view: screen,
  },
  {
    name: "Steady",
    film: "steady",
    title: cameraMove,
    text: () => "It follows small marks on the table, and moves each frame back to match.",
    view: screen,
  },
  {
    name: "Plane",
    title: cameraAngle,
    text: ({ plane }) =>
      "All cards are one size, so they serve as rulers." +
      (plane ? ` Each square is ${plane.square_mm} mm on the table.` : ""),
    view: planeMap,
  },
  {
    name: "People",
    film: "people",
    title: () => "Who is in the way?",
    text: ({ film }) =>
      film.length
        ? "A neural net marks people and fingertips. A changed pile is read once it is in view."
        : "No movement could be made out.",
    view: () => [screen(), peopleKey()],
  },
  {
    name: "Indices",
    title: ({ indices }) => `It finds ${indices.length} corner ${indices.length === 1 ? "index" : "indices"}`,
    text: () => "Another net looks for a rank with a suit below it. The rest of the card is ignored.",
    view: indexMap,
  },
  {
    name: "Crops",
    title: (take) => `What is on the ${pileShown(take) ? `pile at the ${PLACES[pileShown(take)]}` : "table"}?`,
    text: () => "Each index is cut out and turned upright. A third net rates every rank and suit.",
    view: crops,
  },
  {
    name: "Piles",
    title: ({ piles }) => {
      const sizes = piles.filter((pile) => !pile.hidden && pile.cards.length).map((pile) => pile.cards.length);
      const cards = sizes.reduce((sum, size) => sum + size, 0);
      return `It sees ${plural(cards, "card")} in ${plural(sizes.length, "pile")}`;
    },
    text: () => "Indices make cards, and cards that overlap make piles. The stock is found by its backs.",
    view: pileMap,
  },
  {
    name: "Explanations",
    title: () => "What could have happened?",
    text: explanationsText,
    view: explanations,
  },
  {
    name: "Verdict",
    title: ({ verdict }) => `The verdict: ${VERDICTS[verdict.kind][1].toLowerCase()}`,
    decided: true,
    text: ({ verdict }) =>
      verdict.calls.length
        ? "It speaks once it is sure enough, and must be surest of all to accuse anybody."
        : "When the evidence is weak it accuses nobody. It looks again, and says so.",
    view: verdictView,
  },
  {
    name: "Lights",
    decided: true,
    title: () => "The table is told",
    text: ({ pins }) =>
      `Green is the turn, red a foul, amber a question. Read from ${pins.mock ? "mock" : "the real"} pins.`,
    view: panel,
  },
];
