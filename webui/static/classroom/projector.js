// Starts the projector's page, and hands the keys and the clock to the part of the lesson that is showing.

import { button, draw, h, replace } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { prefer } from "../shared/preferences.js";
import { openSheet } from "../shared/sheet.js";
import { toast } from "../shared/toast.js";
import { film } from "./film.js";
import { guide } from "./guide.js";
import { lesson, showing } from "./lesson.js";
import { pipeline } from "./pipeline.js";
import { position } from "./position.js";
import { race } from "./race.js";
import { reel, stage } from "./reel.js";
import { insist } from "./requests.js";
import { voting } from "./voting.js";

const PARTS = [guide, pipeline, voting, race, position];
const SPEEDS = [0.25, 0.5, 1, 2, 4];
const TICK_MS = 50;
const POLL_MS = 700;
const OUT_OF_REACH = "The referee cannot be reached. Trying again…";

let part = null;
let steppedFrom = null; // the part whose last step led to this one
let pollFailure = null;

function open(next, from = null) {
  part?.leave?.();
  [part, steppedFrom, lesson.playing] = [next, from, false];
  history.replaceState(history.state, "", `?seed=${lesson.seed}&part=${PARTS.indexOf(part) + 1}`);
  document.getElementById("stage").replaceChildren(part.root);
  part.enter?.();
}

// A clicker has no number keys, so a part that has an end leads on to the next.
const forward = () => (part.atEnd?.() ? open(PARTS[PARTS.indexOf(part) + 1], part) : part.forward());
const back = () => (steppedFrom && part.atStart() ? open(steppedFrom) : part.back());

const running = () => lesson.playing || film.rolling;

function playOrPause() {
  const halfway = film.shown > 0 && film.shown < film.take?.film.length && film.t <= film.take.film.at(-1).t;
  lesson.playing = !running();
  film.rolling = lesson.playing && halfway && Boolean(part.films);
}

// Taking a step by hand stops the lesson from running on by itself.
const byHand = (action) => () => {
  lesson.playing = false;
  action();
};

function changeSpeed(by) {
  lesson.speed = SPEEDS[SPEEDS.indexOf(lesson.speed) + by] ?? lesson.speed;
}

async function fullScreen() {
  try {
    await (document.fullscreenElement ? document.exitFullscreen() : document.body.requestFullscreen());
  } catch {
    toast("This browser does not allow full screen.");
  }
}

// Clickers send the page keys or the arrows, and B or a full stop for their blank-screen button.
const ACTIONS = {
  next: { keys: ["ArrowRight", "PageDown"], help: ["→, Page Down", "Next step"], act: byHand(forward) },
  back: { keys: ["ArrowLeft", "PageUp"], help: ["←, Page Up", "Step back"], act: byHand(back) },
  play: { keys: [" ", "b", "."], help: ["Space, B, full stop", "Play or pause"], act: playOrPause },
  rewind: { keys: ["Home", "r"], help: ["Home, R", "Rewind"], act: byHand(() => part.rewind()) },
  nextFrame: { keys: ["ArrowDown"], help: ["↓", "One frame on"], act: byHand(() => part.frame?.(1)) },
  lastFrame: { keys: ["ArrowUp"], help: ["↑", "One frame back"], act: byHand(() => part.frame?.(-1)) },
  faster: { keys: ["+", "="], help: ["+", "Faster"], act: () => changeSpeed(1) },
  slower: { keys: ["-"], help: ["−", "Slower"], act: () => changeSpeed(-1) },
  full: { keys: ["f"], help: ["F", "Full screen"], act: fullScreen },
  help: { keys: ["?"], help: ["?", "This list"], act: openHelp },
};

function openHelp() {
  const fact = ([keys, words]) => h("div", {}, h("dt", {}, keys), h("dd", {}, words));
  const seed = h("input", { type: "number", name: "seed", min: 0, max: 1e9 - 1, value: lesson.seed, required: true });
  openSheet("Keys and seed", () => [
    h(
      "dl",
      { class: "facts" },
      fact(["1 to 5", "A part of the lesson"]),
      Object.values(ACTIONS).map(({ help }) => fact(help)),
    ),
    h(
      "form",
      { class: "titled" },
      h("label", {}, "The same seed gives the same lesson ", seed),
      h("button", {}, "Start again"),
    ),
  ]);
}

// A control that has the focus keeps only the keys that it is worked with.
const OWN_KEYS = [
  ["input[type=number]", /^([\d.,+-]|ArrowUp|ArrowDown)$/],
  ["input[type=range]", /^(Arrow.*|Home)$/],
  ["button, [role=button]", /^ $/],
];

function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (OWN_KEYS.some(([control, keys]) => target.matches(control) && keys.test(key))) return;
  if (key === "Enter" && target.matches("input")) return target.blur();
  const action = Object.values(ACTIONS).find(({ keys }) => keys.includes(key) || keys.includes(key.toLowerCase()));
  const chosen = /^\d$/.test(key) && PARTS[key - 1];
  if (!action && !chosen) return;
  event.preventDefault();
  if (target.matches("input")) target.blur();
  if (chosen) open(chosen);
  else action.act();
  lesson.redraw();
}

// After a click, the keys belong to the lesson again, and not to the button or dial that was clicked.
function releaseFocus({ target }) {
  if (!target.closest("dialog, label, input[type=number]")) setTimeout(() => document.activeElement?.blur());
}

function drawFrame() {
  const tab = (each, number) =>
    button(
      [h("span", {}, number + 1), each.name],
      showing(() => open(each)),
      { "aria-current": each === part && "page" },
    );
  draw(document.getElementById("parts"), part.name, () => PARTS.map(tab));
  const status = lesson.lost.size ? OUT_OF_REACH : (pollFailure ?? (reel.busy && part.films && "Filming the move…"));
  const control = (name, label, attributes) => button(label, showing(ACTIONS[name].act), attributes);
  draw(document.getElementById("transport"), [running(), lesson.speed, status], () => [
    control("rewind", [icon("undo"), "Rewind"]),
    control("back", [icon("back"), "Back"]),
    control("play", running() ? [icon("pause"), "Pause"] : [icon("play"), "Play"], { class: "wide" }),
    control("next", ["Next", icon("forward")], { class: "primary wide" }),
    control("slower", "−", { "aria-label": "Slower" }),
    h("span", { class: "speed" }, `${lesson.speed}×`),
    control("faster", "+", { "aria-label": "Faster" }),
    h("p", { role: "status", class: "working" }, status),
    control("full", "Full screen"),
    control("help", `Keys · seed ${lesson.seed}`),
  ]);
}

function keepTime() {
  let last = performance.now();
  setInterval(() => {
    const seconds = Math.min(performance.now() - last, 4 * TICK_MS) / 1000;
    last = performance.now();
    part.tick(seconds * lesson.speed);
  }, TICK_MS);
}

async function poll() {
  try {
    await part.poll?.();
    pollFailure = null;
  } catch (error) {
    pollFailure = error.message;
  }
  setTimeout(poll, POLL_MS);
  lesson.redraw();
}

const announce = (...words) => replace(document.getElementById("stage"), h("div", { class: "words" }, words));

function turnAway(message) {
  announce(
    h("h1", {}, "The classroom is for the teacher"),
    h("p", {}, message, " Open the classroom’s link, which was printed when the referee started."),
    h("p", {}, "Pupils: ", h("a", { href: "/vote" }, "vote here"), "."),
  );
}

async function admission(secret) {
  const onlost = () => announce(h("h1", {}, OUT_OF_REACH));
  // An old link does no harm in a browser that is the host's already.
  if (secret) await insist("/api/host", { method: "POST", body: { secret } }, onlost).catch(() => null);
  return insist("/api/classroom", {}, onlost);
}

async function start() {
  const asked = new URLSearchParams(location.search);
  const secret = new URLSearchParams(location.hash.slice(1)).get("host");
  // The secret must not reach the projector.
  history.replaceState(history.state, "", location.pathname + location.search);
  let given;
  try {
    given = await admission(secret);
  } catch (error) {
    return turnAway(error.message);
  }
  const seed = /^\d{1,9}$/.test(asked.get("seed")) ? Number(asked.get("seed")) : given.seed;
  Object.assign(lesson, { seed, camera: given.camera, join: given.join, firstRounds: given.first_rounds });
  lesson.redraw = () => {
    part.draw();
    drawFrame();
  };
  showing(open)(PARTS[asked.get("part") - 1] ?? guide);
  document.addEventListener("keydown", onKey);
  document.addEventListener("pointerup", releaseFocus);
  keepTime();
  poll();
  return stage({ kind: "legal" });
}

prefer({});
window.addEventListener("hashchange", () => location.reload());
start();
