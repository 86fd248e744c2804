// The ways in which the referee can follow a game: a phone, a webcam, or taps.

import { attempt, live, posting } from "../shared/api.js";
import { button, h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { qrCode } from "../shared/qr.js";
import { closeSheet, openSheet } from "../shared/sheet.js";
import { toast } from "../shared/toast.js";
import { openStream } from "./camera-stream.js";
import { warningPictures } from "./warning-pictures.js";

/** @import {State} from "../shared/types.js" */

/** @param {State} state */
export const wantsCamera = ({ camera, camera_kind: kind }) =>
  Boolean(kind && camera) && (Boolean(camera.problem) || (kind === "auto" && !camera.found));

/** @param {State} state */
const phoneSends = (state) => state.camera_kind === "phone" && !state.camera?.problem;

async function openPairing() {
  const code = await attempt("/api/camera/code", posting({}));
  if (!code) return;
  const sheet = openSheet("A phone as the camera", () => [
    h("p", {}, "Scan this with any phone on this Wi-Fi. It works once."),
    qrCode(code),
    h("p", {}, "Its browser will warn you, since the referee signs its own page. The pictures stay in your home."),
    warningPictures(),
    h("p", {}, "Allow the camera, and prop the phone about 90 cm above the table. It shows you how to aim it."),
  ]);
  let waiting = !phoneSends(live.state);
  sheet.poll(200, () => {
    if (!phoneSends(live.state)) waiting = true;
    else if (waiting) {
      closeSheet();
      toast("That phone is the camera now.");
    }
  });
}

/** @param {() => void} aim opens the camera's picture */
export function cameraWays(aim) {
  async function choose(path, options, next) {
    const answer = await attempt(path, { ...options, again: true });
    if (!answer) return;
    next();
    toast(answer.message);
  }
  const way = (symbol, label, detail, onclick, look) =>
    button([icon(symbol), h("span", {}, label, h("small", {}, detail))], onclick, { class: ["way", look] });
  const webcam = () => choose("/api/camera/webcam", { method: "POST", body: {} }, () => (live.state.camera ? aim() : closeSheet()));
  const taps = () => choose("/api/camera", { method: "DELETE" }, closeSheet);
  return h(
    "div",
    { class: "ways" },
    way("phone", "Scan a code with any phone", "It needs no app", openPairing, "primary"),
    way("camera", "Use this computer’s webcam", "Point it down at the table", webcam),
    way("cards", "Tap the moves in", "With no camera at all", taps),
  );
}

/** @param {() => void} aim */
export const openWays = (aim) =>
  openSheet("Change the camera", () => [cameraWays(aim), button("Use a webcam app’s stream", () => openStream(aim))]);
