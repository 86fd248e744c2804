// The host's camera sheet: aiming, placing the spots, and the deck.

import { attempt, live, posting } from "./api.js";
import { openStream } from "./camera-stream.js";
import { openTrial } from "./card-trial.js";
import { button, draw, h, row } from "./dom.js";
import { livePicture, middle } from "./live-picture.js";
import { isHost } from "./roles.js";
import { confirmSheet, openSheet } from "./sheet.js";
import { toast } from "./toast.js";

const LEGEND = "The strips are the room that long piles need. Red ones run out of the picture.";
const KEY_STEP = 0.01;
const KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// A marker that is dragged, or moved with the arrow keys. `point` is changed in place.
function marker(label, name, point, frame) {
  const element = button(label, () => {}, { class: "marker", "aria-label": `${name}: drag, or use the arrow keys` });
  const moveTo = (x, y) => {
    point.splice(0, 2, ...[x, y].map((share) => Math.min(1, Math.max(0, share))));
    Object.assign(element.style, { left: `${point[0] * 100}%`, top: `${point[1] * 100}%` });
  };
  element.onpointerdown = (event) => element.setPointerCapture(event.pointerId);
  element.onpointermove = (event) => {
    if (!element.hasPointerCapture(event.pointerId)) return;
    const box = frame.getBoundingClientRect();
    moveTo((event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height);
  };
  element.onkeydown = (event) => {
    const step = KEYS[event.key];
    if (!step) return;
    event.preventDefault();
    moveTo(point[0] + step[0] * KEY_STEP, point[1] + step[1] * KEY_STEP);
  };
  moveTo(...point);
  return element;
}

function openPlacing(found) {
  const body = found.N
    ? { centre: middle(found.stock), north: middle(found.N) }
    : { centre: [0.5, 0.5], north: [0.5, 0.3] };
  const frame = livePicture();
  frame.append(marker("+", "The stock", body.centre, frame), marker("N", "The north card", body.north, frame));
  const save = async () => (await attempt("/api/camera/layout", posting(body))) && openCamera();
  openSheet("Place the spots", () => [
    frame,
    h("p", {}, "Drag + onto the middle of the stock, and N onto the middle of the bottom card of the pile above it."),
    row(button("Cancel", openCamera), button("Use these", save, { class: "primary" })),
  ]);
}

function confirmForget() {
  async function forget() {
    const answer = await attempt("/api/camera/deck", { method: "DELETE", again: true });
    if (!answer) return;
    openCamera();
    toast(answer.message);
  }
  confirmSheet("Forget the deck?", "All that the camera has learned of your cards is deleted.", "Forget it", forget);
}

function verdict(camera, aim) {
  if (camera.problem) return [camera.problem];
  if (!aim) return ["Waiting for a picture…"];
  if (aim.advice.length) return aim.advice;
  if (!aim.lanes.N) return ["Deal the cross of four cards, and the spots will be found."];
  return ["The table is in view, with room for long piles. All is well."];
}

export function openCamera() {
  const advice = h("div", { class: "aim", role: "status" });
  const key = h("small");
  const learned = h(
    "p",
    { role: "status" },
    "If cards are often misread, clear the table and lay one suit from Ace to King, every corner showing.",
  );
  const placing = button("Place the spots myself", () => openPlacing(aim.outlines));
  let aim = null;
  function advise() {
    const { camera } = live.state;
    const said = verdict(camera, aim);
    draw(advice, said, () => said.map((words) => h("p", {}, words)));
    key.textContent = camera.problem || !aim?.lanes.N ? "" : LEGEND;
    placing.disabled = Boolean(camera.problem) || !aim;
    frame.classList.toggle("stopped", Boolean(camera.problem));
  }
  const frame = livePicture((newest) => {
    aim = newest;
    advise();
  });
  async function learn() {
    const answer = await attempt("/api/camera/deck", { method: "POST", body: {}, patience: 60000, again: true });
    if (answer) learned.textContent = answer.message;
  }
  function content(state) {
    advise();
    return [
      frame,
      advice,
      key,
      row(
        placing,
        !state.simulated && button("Use a phone as the camera", () => openStream(openCamera)),
      ),
      h("h3", {}, "Your deck"),
      button("Try your cards", () => openTrial(openCamera)),
      learned,
      row(button("Learn this deck", learn), button("Forget it", confirmForget)),
    ];
  }
  openSheet("The camera", content, ({ camera }) => camera.problem);
}

// The simulated table has nothing to hide, so the demo's host sees it beside the game.
export function drawView(region, state) {
  const shown = state.simulated && isHost(state);
  const title = "What the camera sees";
  draw(
    region,
    shown,
    () => shown && h("section", { class: "box", "aria-label": title }, h("h2", {}, title), livePicture()),
  );
}
