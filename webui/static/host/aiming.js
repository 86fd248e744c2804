// The live picture with the spots drawn on it, and the room that long piles need.

import { request } from "../shared/api.js";
import { svg } from "../shared/dom.js";
import { livePicture, middle } from "./live-picture.js";

const FRAME_MS = 250;
const ARROW_HEAD = 34;

function outline(name, points) {
  const [x, y] = middle(points);
  return [svg("polygon", { points: points.join(" ") }), name !== "stock" && svg("text", { x, y: y + 9 }, name)];
}

/** @param {number[][]} ends */
function arrow([from, to]) {
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const barb = (turn) => [to[0] - ARROW_HEAD * Math.cos(angle + turn), to[1] - ARROW_HEAD * Math.sin(angle + turn)];
  const d = `M${from}L${to}M${barb(0.6)}L${to}L${barb(-0.6)}`;
  return [svg("path", { class: "arrow rim", d }), svg("path", { class: "arrow", d })];
}

export const isAimed = (layout) => Boolean(layout?.lanes.N) && !layout.advice.length;

/** @returns {string[]} */
export function aimWords(layout) {
  if (isAimed(layout)) return ["The table is in view, with room for long piles. All is well."];
  return layout.advice.length ? layout.advice : ["Deal the four starting cards, and the spots will be found."];
}

/** @type {(layout: any, scaled: (shares: number[][]) => number[][], withRoom: boolean) => any} */
export function aimDrawing(layout, scaled, withRoom) {
  const lane = ([spot, shares]) =>
    svg("path", { class: ["lane", layout.cut.includes(spot) && "cut"], d: `M${scaled(shares).join("L")}Z` });
  return [
    withRoom && Object.entries(layout.lanes).map(lane),
    Object.entries(layout.outlines).map(([name, shares]) => outline(name, scaled(shares))),
    withRoom && layout.arrow && arrow(scaled(layout.arrow)),
  ];
}

// Given `onAim`, it draws the room too, and passes on the device's word on the mount, with the picture's `shape`.
export function spotsPicture(onAim) {
  async function look() {
    const blob = await request("/api/camera/picture.jpg", { file: true, again: false });
    const layout = await request("/api/camera/layout", { again: false });
    function drawing(scaled) {
      const [[width, height]] = scaled([[1, 1]]);
      onAim?.({ ...layout, shape: width / height });
      return aimDrawing(layout, scaled, Boolean(onAim));
    }
    return { blob, drawing };
  }
  return livePicture(look, FRAME_MS);
}
