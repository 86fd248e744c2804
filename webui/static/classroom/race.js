// The arena's strategies race, and the chart shows each win rate with its 95% interval.

import { button, draw, h, svg } from "../shared/dom.js";
import { ask, lesson, showing } from "./lesson.js";
import { percent } from "./parts.js";

const STRATEGIES = {
  hint: "weighs each turn’s chance",
  greedy: "plays all that it can",
  hoarder: "waits until it can go out",
  random: "makes any legal move",
};
const GOAL = 400;
const HALTS = [GOAL / 4, GOAL]; // where playing pauses: between them, each band halves
const HEAT = 10; // rounds asked for at a time, and stepped by
const [WIDTH, HEIGHT] = [1000, 560];

const regions = {
  heading: h("div", { class: "heading" }),
  chart: h("div", { class: "view" }),
  list: h("ul", { class: "runners" }),
};
const root = h(
  "div",
  { class: "race" },
  h("div", { class: "following" }, regions.heading, regions.chart),
  regions.list,
);

let runners = Object.keys(STRATEGIES);
let points = []; // one a round, as far as they have been played
let wanted = 0; // rounds to show
let asking = false;

const shown = () => points.slice(0, Math.floor(wanted));

async function playOn() {
  if (asking || points.length >= Math.min(GOAL, wanted + 3 * HEAT)) return;
  const mine = points;
  const wins = points.at(-1)?.wins ?? runners.map(() => 0);
  asking = true;
  const heat = await ask("race", { strategies: runners, wins, played: points.length, rounds: HEAT });
  asking = false;
  if (heat) mine.push(...heat.points);
  else lesson.playing = false;
  lesson.redraw();
  if (heat && root.isConnected) playOn();
}

function want(rounds) {
  wanted = Math.min(Math.max(rounds, 0), GOAL);
  playOn();
}

function toggle(name) {
  runners = Object.keys(STRATEGIES).filter((each) => runners.includes(each) !== (each === name));
  points = [];
  want(0);
}

function chart(rounds) {
  const reach = [20, 50, 100, 200, GOAL].find((most) => most >= rounds.length);
  const [x, y] = [(played) => (played / reach) * WIDTH, (share) => (1 - share) * HEIGHT];
  const along = (share) => rounds.map((point) => `${x(point.played).toFixed(1)},${y(share(point)).toFixed(1)}`);
  const band = (name, seat) => {
    const [low, high] = [0, 1].map((end) => along((point) => point.intervals[seat][end]));
    return svg("polygon", { class: name, points: [...high, ...low.reverse()].join(" ") });
  };
  const line = (name, seat) =>
    svg("polyline", { class: name, points: along((point) => point.wins[seat] / point.played).join(" ") });
  const level = (share) => [
    svg("path", { d: `M0 ${y(share)}H${WIDTH}` }),
    svg("text", { x: -14, y: y(share) + 9, "text-anchor": "end" }, percent(share)),
  ];
  const mark = (share) =>
    svg("text", { x: share * WIDTH, y: HEIGHT + 38, "text-anchor": "middle" }, `${share * reach}`);
  return svg(
    "svg",
    {
      class: "chart",
      viewBox: `-95 -20 ${WIDTH + 235} ${HEIGHT + 100}`,
      role: "img",
      "aria-label": "Win rates, round by round",
    },
    [0, 0.25, 0.5, 0.75, 1].map(level),
    [0, 0.5, 1].map(mark),
    svg("text", { x: WIDTH / 2, y: HEIGHT + 72, "text-anchor": "middle" }, "rounds played"),
    runners.map(band),
    runners.map(line),
    rounds.length > 0 && lineLabels(rounds.at(-1), x, y),
  );
}

// Each name at the end of its line, pushed up where two would overlap.
function lineLabels({ played, wins }, x, y) {
  let below = Infinity;
  return runners
    .map((name, seat) => [name, y(wins[seat] / played)])
    .sort((one, other) => other[1] - one[1])
    .map(([name, height]) =>
      svg("text", { class: name, x: x(played) + 12, y: (below = Math.min(height + 8, below - 30)) }, name),
    );
}

function runner(name) {
  const seat = runners.indexOf(name);
  const choice = button(
    [h("b", {}, name), h("small", {}, STRATEGIES[name])],
    showing(() => toggle(name)),
    {
      "aria-pressed": String(seat >= 0),
      disabled: seat >= 0 && runners.length === 2,
    },
  );
  return h("li", { class: name }, choice, h("p"));
}

function figures(seat, last) {
  if (seat < 0) return h("small", {}, "not racing");
  if (!last) return null;
  const [low, high] = last.intervals[seat].map((end) => Math.round(end * 100));
  return [h("b", {}, percent(last.wins[seat] / last.played)), h("small", {}, `${low} to ${high}%`)];
}

export const race = {
  name: "The race",
  root,
  forward: () => want(HEAT * (Math.floor(wanted / HEAT) + 1)),
  back: () => want(HEAT * (Math.ceil(Math.floor(wanted) / HEAT) - 1)),
  atEnd: () => shown().length === GOAL,
  rewind: () => want(0),
  enter: playOn,
  tick(seconds) {
    if (!lesson.playing) return;
    const halt = HALTS.find((rounds) => rounds > wanted) ?? GOAL;
    // Slowly at first, while luck still rules the chart.
    want(Math.min(wanted + seconds * (2 + wanted / 12), points.length, halt));
    if (wanted === halt) lesson.playing = false;
    lesson.redraw();
  },
  draw() {
    const rounds = shown();
    const text = "Each band is a 95% interval. Halving it takes four times the rounds.";
    draw(regions.heading, rounds.length, () => [
      h("h1", {}, rounds.length ? `Who wins most, after round ${rounds.length}?` : "Which strategy will win most?"),
      h("p", {}, rounds.length ? text : "They sit at one table, and take turns to start. Guess, then press Play."),
    ]);
    draw(regions.chart, [runners, rounds.length], () => chart(rounds));
    // The buttons stay while the figures change, or a click could fall between two drawings.
    draw(regions.list, runners, () => Object.keys(STRATEGIES).map((name) => runner(name)));
    for (const name of Object.keys(STRATEGIES)) {
      const region = regions.list.querySelector(`.${name} > p`);
      draw(region, rounds.length, () => figures(runners.indexOf(name), rounds.at(-1)));
    }
  },
};
