// Placing the spots by hand, with two pins on the live picture.

import { attempt, posting } from "../shared/api.js";
import { button, h, row } from "../shared/dom.js";
import { openSheet } from "../shared/sheet.js";
import { spotsPicture } from "./aiming.js";
import { middle } from "./live-picture.js";

const KEY_STEP = 0.01;
const KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// It is dragged, or moved with the arrow keys. `point` is its tip, and is changed in place.
function pin(label, name, point, frame, onPlaced) {
  const element = button(label, () => {}, { class: "marker", "aria-label": `${name}: drag, or use the arrow keys` });
  const moveTo = (x, y) => {
    point.splice(0, 2, ...[x, y].map((share) => Math.min(1, Math.max(0, share))));
    Object.assign(element.style, { left: `${point[0] * 100}%`, top: `${point[1] * 100}%` });
  };
  const under = ({ clientX, clientY }) => {
    const box = frame.getBoundingClientRect();
    return [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
  };
  let reach; // from the pointer to the tip: a finger stays on the head, so as not to hide it; a mouse points itself
  element.onpointerdown = (event) => {
    element.setPointerCapture(event.pointerId);
    reach = under(event).map((share, axis) => (event.pointerType === "mouse" ? 0 : point[axis] - share));
  };
  element.onpointermove = (event) => {
    if (element.hasPointerCapture(event.pointerId)) moveTo(...under(event).map((share, axis) => share + reach[axis]));
  };
  element.onlostpointercapture = onPlaced;
  element.onkeydown = (event) => {
    const step = KEYS[event.key];
    if (!step) return;
    event.preventDefault();
    moveTo(point[0] + step[0] * KEY_STEP, point[1] + step[1] * KEY_STEP);
    onPlaced();
  };
  moveTo(...point);
  return element;
}

export function openPlacing({ outlines: found, shape }, back) {
  const body = found.N
    ? { centre: middle(found.stock), north: middle(found.N) }
    : { centre: [0.5, 0.5], north: [0.5, 0.3] };
  const frame = spotsPicture();
  const stock = pin("+", "The stock", body.centre, frame, partHeads);
  const north = pin("N", "The north card", body.north, frame, partHeads);
  // The lower pin hangs down, so the heads never meet.
  function partHeads() {
    north.classList.toggle("hanging", !stock.classList.toggle("hanging", body.centre[1] >= body.north[1]));
  }
  partHeads();
  frame.style.setProperty("--shape", shape);
  frame.append(stock, north);
  const save = async () => (await attempt("/api/camera/layout", posting(body))) && back();
  openSheet("Place the spots", () => [
    h("div", { class: "placing" }, frame),
    h(
      "p",
      {},
      "Drag + until its tip is on the middle of the stock, and N likewise to the bottom card of the pile above it.",
    ),
    row(button("Cancel", back), button("Use these", save, { class: "primary" })),
  ]);
}
