// The live picture with the spots drawn on it. It can show hands and faces, so it is the host's only.

import { attempt, posting, request } from "./api.js";
import { button, draw, h, replace, row, svg } from "./dom.js";
import { isHost } from "./roles.js";
import { confirmSheet, openSheet, redrawSheet } from "./sheet.js";
import { toast } from "./toast.js";

const FRAME_MS = 250;
const UNITS = 1000; // the overlay's width
const KEY_STEP = 0.01;
const KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const middle = (points) => [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);

function outline([name, corners], height) {
  const points = corners.map(([x, y]) => [x * UNITS, y * height]);
  const [x, y] = middle(points);
  return [svg("polygon", { points: points.join(" ") }), name !== "stock" && svg("text", { x, y: y + 9 }, name)];
}

// Fetches pictures for as long as it is on the page and in sight.
function livePicture() {
  const picture = h("img", { alt: "What the camera sees" });
  const overlay = svg("svg", { "aria-hidden": "true", preserveAspectRatio: "xMidYMid slice" });
  const frame = h("div", { class: "live" }, picture, overlay);
  async function update() {
    if (!frame.isConnected) return;
    if (frame.offsetParent && !document.hidden) {
      try {
        const response = await fetch("/api/camera/picture.jpg");
        if (response.ok) {
          URL.revokeObjectURL(picture.src);
          picture.src = URL.createObjectURL(await response.blob());
          await picture.decode();
          const { outlines } = await request("/api/camera/layout", { again: false });
          const height = (UNITS * picture.naturalHeight) / picture.naturalWidth;
          overlay.setAttribute("viewBox", `0 0 ${UNITS} ${height}`);
          replace(
            overlay,
            Object.entries(outlines).map((entry) => outline(entry, height)),
          );
        }
      } catch {
        // The page says elsewhere that it is out of date.
      }
    }
    setTimeout(update, FRAME_MS);
  }
  setTimeout(update);
  return frame;
}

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

async function openPlacing() {
  const found = (await attempt("/api/camera/layout"))?.outlines;
  const body = found?.N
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

export function openCamera() {
  const frame = livePicture();
  let learned = "If cards are often misread, clear the table and lay one suit from Ace to King, every corner showing.";
  async function learn() {
    const answer = await attempt("/api/camera/deck", { method: "POST", body: {}, patience: 60000 });
    learned = answer?.message ?? learned;
    redrawSheet();
  }
  const verdict = ({ problem, advice, found }) => {
    if (problem) return [problem];
    if (advice.length) return advice;
    return [
      found ? "The table is in view, and all is well." : "Deal the cross of four cards, and the spots will be found.",
    ];
  };
  const content = ({ camera }) => [
    frame,
    h(
      "div",
      { role: "status" },
      verdict(camera).map((words) => h("p", {}, words)),
    ),
    button("Place the spots myself", openPlacing),
    h("h3", {}, "Your deck"),
    h("p", { role: "status" }, learned),
    row(button("Learn this deck", learn), button("Forget it", confirmForget)),
  ];
  openSheet("The camera", content, ({ camera }) => verdict(camera));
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
