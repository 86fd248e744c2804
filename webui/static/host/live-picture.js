// A picture from the camera that keeps itself fresh, with a drawing on it. It can show hands and faces, so it is the
// host's only.

import { h, replace, svg } from "../shared/dom.js";

const UNITS = 1000; // the drawing's width

export const middle = (points) =>
  [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);

/**
 * @param {SVGElement} overlay
 * @param {number} shape the picture's width over its height
 * @param {(scaled: (shares: number[][]) => number[][]) => any} drawing
 */
export function drawOver(overlay, shape, drawing) {
  overlay.setAttribute("viewBox", `0 0 ${UNITS} ${UNITS / shape}`);
  replace(
    overlay,
    drawing((shares) => shares.map(([x, y]) => [x * UNITS, (y * UNITS) / shape])),
  );
}

// `look()` fetches a JPEG as `blob`, and gives `drawing(scaled)` with it; `scaled` turns shares of the picture into
// the drawing's units. It is called every `ms`, but only while the picture is in sight.
export function livePicture(look, ms) {
  const picture = h("img", { alt: "What the camera sees" });
  const overlay = svg("svg", { "aria-hidden": "true" });
  const frame = h("div", { class: "live" }, picture, overlay);
  let inSight = false;
  const sight = new IntersectionObserver((changes) => (inSight = changes.at(-1).isIntersecting));
  sight.observe(frame);

  async function show({ blob, drawing }) {
    URL.revokeObjectURL(picture.src);
    picture.src = URL.createObjectURL(blob);
    await picture.decode();
    drawOver(overlay, picture.naturalWidth / picture.naturalHeight, drawing);
  }
  async function update() {
    if (!frame.isConnected) return sight.disconnect();
    const pause = new Promise((resume) => setTimeout(resume, ms));
    // The page says elsewhere that it is out of date, or that the camera has stopped.
    if (inSight && !document.hidden)
      await look()
        .then(show)
        .catch(() => {});
    pause.then(update);
  }
  setTimeout(update);
  return frame;
}
