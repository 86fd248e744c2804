// The part that follows one move through the pipeline.

import { button, draw, h } from "../shared/dom.js";
import { advance, film, roll, stepFrame } from "./film.js";
import { lesson, showing } from "./lesson.js";
import { current, followLive, reel, stage, windTo } from "./reel.js";
import { clearDials, dials, moveButtons, tableSwitch, tries } from "./staging.js";
import { STEPS } from "./steps.js";

const DWELL_SECONDS = 5;

const regions = {
  steps: h("ol", { class: "steps" }),
  heading: h("div", { class: "heading", "aria-live": "polite" }),
  view: h("div", { class: "view" }),
  moves: h("div", { class: "group" }),
  dials: h("div", { class: "group" }),
  tries: h("div", { class: "group" }),
};
const { steps, heading, view, ...controls } = regions;
const root = h(
  "div",
  { class: "pipeline" },
  h("div", { class: "following" }, steps, heading, view),
  h("div", { class: "controls" }, Object.values(controls)),
);

let step = 0;
let dwelt = 0;
let visits = 0; // the vote borrows the film's screen, so it is fetched back on each visit
let entered = null; // the take for which this step has begun

function goTo(number) {
  step = number;
  dwelt = 0;
  entered = null;
}

async function stageAndFollow(wish) {
  if (!(await stage(wish))) lesson.playing = false;
  else goTo(0);
  lesson.redraw();
}

function forward() {
  if (current() && step < STEPS.length - 1) return goTo(step + 1);
  if (reel.busy) return;
  if (reel.at < reel.takes.length - 1) {
    windTo(reel.live ? reel.takes.length - 1 : reel.at + 1); // a live table does not wait for the class
    goTo(0);
  } else if (!reel.live) stageAndFollow({ kind: current() ? "surprise" : "legal" });
}

function back() {
  if (step > 0) goTo(step - 1);
  else if (reel.at > 0 && !reel.busy) {
    windTo(reel.at - 1);
    goTo(STEPS.length - 1);
  }
}

function rewind() {
  if (step === 0 && reel.at > 0 && !reel.busy) windTo(reel.at - 1);
  goTo(0);
}

function tick(seconds) {
  advance(seconds);
  if (!lesson.playing || film.rolling) return;
  dwelt += seconds;
  if (dwelt < DWELL_SECONDS) return;
  dwelt = 0;
  forward();
  lesson.redraw();
}

function drawStep(take) {
  const { title, text, view: picture, film: kind } = STEPS[step];
  if (take && entered !== take) {
    entered = take;
    film.rolling = false;
    if (kind) roll(take, kind);
  }
  const staged = reel.busy ? "Setting the table…" : "No move has been filmed. Press Next to film one.";
  const waiting = reel.live ? "Waiting for a move on the live table…" : staged;
  draw(heading, [take?.still ?? waiting, step, take?.pile], () =>
    take ? [h("h1", {}, title(take)), h("p", {}, text(take))] : h("h1", {}, waiting),
  );
  draw(view, [take?.still, step, take?.pile, visits], () => take && picture(take));
}

function drawControls(take) {
  const newer = reel.takes.length - 1 - reel.at;
  draw(controls.moves, [reel.live, reel.busy, take?.still, newer], () => [
    tableSwitch(),
    reel.live
      ? [
          h("p", {}, "Each play on the real table is traced as it is called."),
          button("Follow the newest move", showing(followNewest), { class: "primary", disabled: newer < 1 }),
        ]
      : moveButtons(stageAndFollow),
  ]);
  draw(controls.dials, [reel.live, reel.dials], () =>
    reel.live ? [] : [h("h2", {}, "Fool the camera", button("Reset", clearDials, { class: "plain" })), dials()],
  );
  draw(controls.tries, [take?.still, step], () => take?.tries && tries(take, STEPS[step].decided));
}

function followNewest() {
  windTo(reel.takes.length - 1);
  goTo(0);
}

export const pipeline = {
  name: "How it sees",
  films: true,
  root,
  forward,
  back,
  rewind,
  atStart: () => step === 0 && reel.at <= 0,
  tick,
  poll: followLive,
  frame: (by) => current() && STEPS[step].film && stepFrame(by),
  enter() {
    visits += 1;
    goTo(0);
  },
  leave: () => (film.rolling = false),
  draw() {
    const take = current();
    const tab = ({ name }, number) =>
      h(
        "li",
        {},
        button(
          name,
          showing(() => goTo(number)),
          { "aria-current": number === step && "step" },
        ),
      );
    draw(steps, step, () => STEPS.map(tab));
    drawStep(take);
    drawControls(take);
  },
};
