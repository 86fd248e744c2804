// The live picture with the spots drawn on it. It can show hands and faces, so it is the host's only.

import { request } from "./api.js";
import { h, replace, svg } from "./dom.js";

const FRAME_MS = 250;
const UNITS = 1000; // the overlay's width
const ARROW_HEAD = 34;

export const middle = (points) =>
  [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);

function outline(name, points) {
  const [x, y] = middle(points);
  return [svg("polygon", { points: points.join(" ") }), name !== "stock" && svg("text", { x, y: y + 9 }, name)];
}

function arrow([from, to]) {
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const barb = (turn) => [to[0] - ARROW_HEAD * Math.cos(angle + turn), to[1] - ARROW_HEAD * Math.sin(angle + turn)];
  const d = `M${from}L${to}M${barb(0.6)}L${to}L${barb(-0.6)}`;
  return [svg("path", { class: "arrow rim", d }), svg("path", { class: "arrow", d })];
}

function drawing(layout, height, aiming) {
  const scaled = (shares) => shares.map(([x, y]) => [x * UNITS, y * height]);
  const lane = ([spot, shares]) =>
    svg("path", { class: ["lane", layout.cut.includes(spot) && "cut"], d: `M${scaled(shares).join("L")}Z` });
  return [
    aiming && Object.entries(layout.lanes).map(lane),
    Object.entries(layout.outlines).map(([name, shares]) => outline(name, scaled(shares))),
    aiming && layout.arrow && arrow(scaled(layout.arrow)),
  ];
}

// Fetches pictures for as long as it is on the page and in sight. Given `onAim`, it also draws the room that long
// piles need, and passes on the device's word on the mount.
export function livePicture(onAim) {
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
          const layout = await request("/api/camera/layout", { again: false });
          const height = (UNITS * picture.naturalHeight) / picture.naturalWidth;
          overlay.setAttribute("viewBox", `0 0 ${UNITS} ${height}`);
          replace(overlay, drawing(layout, height, Boolean(onAim)));
          onAim?.(layout);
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
