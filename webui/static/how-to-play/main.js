// The classroom's guided round for one learner. It is fetched once, and played in the page.

import { guide } from "../classroom/guide.js";
import { lesson, showing } from "../classroom/lesson.js";
import { bar, verdictWord } from "../classroom/parts.js";
import { insist } from "../classroom/requests.js";
import { button, draw, h, replace } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { prefer } from "../shared/preferences.js";
import { guardTaps } from "../shared/taps.js";

// By name, so that no address can make the way back lead to another site.
const WAYS_BACK = new Map([
  ["table", { href: "/", words: "Back to the table" }],
  ["practice", { href: "/practice", words: "Back to practice" }],
  ["vote", { href: "/vote", words: "Back to the vote" }],
]);
const KEYS = new Map([
  ["ArrowLeft", guide.back],
  ["ArrowRight", guide.forward],
]);

const wayBack = WAYS_BACK.get(new URLSearchParams(location.search).get("from")) ?? WAYS_BACK.get("table");
const [top, round, steps] = ["top", "round", "steps"].map((id) => document.getElementById(id));
const farewell = h("div", { class: "farewell" });

const lastWords = () => [
  h("h2", {}, "You are ready to play"),
  h("p", {}, "Some tables have house rules of their own. During a game, look for Rules in the menu."),
];

/** @type {(step?: number, of?: number) => void} */
function drawTop(step, of) {
  draw(top, [step], () => [
    h("a", { class: "button", href: wayBack.href }, icon("back"), wayBack.words),
    step && [h("span", { class: "track" }, bar(step / of)), h("small", {}, `${step} of ${of}`)],
  ]);
}

/** @param {"legal" | "foul"} choice */
function guessButton(choice) {
  const guess = showing(() => guide.guess(choice));
  return button(verdictWord(choice), guess, { class: ["choice", choice] });
}

function onward() {
  if (guide.atEnd())
    return [
      button("Start again", showing(guide.rewind)),
      h("a", { class: "button onward", href: "/practice" }, "Practise"),
    ];
  if (guide.awaited() === "guess") return [guessButton("legal"), guessButton("foul")];
  if (guide.awaited() === "move") return button([icon("bulb"), "Show me"], showing(guide.forward));
  return button(["Next", icon("forward")], showing(guide.forward), { class: "primary" });
}

let lastAt = 0;

function show() {
  const { at, of } = guide.progress();
  guide.draw((what) => `Tap ${what}.`);
  drawTop(at + 1, of);
  draw(farewell, guide.atEnd(), () => guide.atEnd() && lastWords());
  draw(steps, [at === 0, guide.atEnd(), guide.awaited()], () => [
    button(icon("back"), showing(guide.back), { class: "round", "aria-label": "Previous step", disabled: at === 0 }),
    onward(),
  ]);
  // A short screen, or large text, has no room for both the question and its answer.
  if (at !== lastAt) scrollTo(0, 0);
  else if (!guide.isHolding()) round.querySelector(".ruling")?.scrollIntoView({ block: "nearest" });
  lastAt = at;
}

/** @param {KeyboardEvent} event */
function onKey({ key, altKey, ctrlKey, metaKey }) {
  if (KEYS.has(key) && !(altKey || ctrlKey || metaKey)) showing(KEYS.get(key))();
}

/** @param {string} words */
const say = (words) => replace(round, h("p", { role: "status" }, words));

async function start() {
  try {
    lesson.firstRounds = await insist("/how-to-play/rounds.json", {}, () =>
      say("The referee cannot be reached. Trying again…"),
    );
  } catch (error) {
    return say(error.message);
  }
  lesson.redraw = show;
  const { question, table, hand, answer } = guide.regions;
  replace(round, h("div", { class: "guide" }, question, table, hand, answer, farewell));
  document.addEventListener("keydown", onKey);
  show();
}

prefer({});
guardTaps(() => null);
drawTop();
start();
