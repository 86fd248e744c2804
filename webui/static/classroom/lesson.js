// What all parts of the lesson share: its seed, whether it is playing, and how to ask the device.

import { attempt } from "../js/api.js";

const PATIENCE_MS = 120000; // a Pi takes its time to draw a move

export const lesson = { seed: 0, camera: false, join: null, firstRound: [], playing: false, speed: 1, redraw() {} };

export const ask = (path, body) =>
  attempt(`/api/classroom/${path}`, { method: "POST", body: { seed: lesson.seed, ...body }, patience: PATIENCE_MS });

// A handler that changes something and shows it.
export const showing =
  (change) =>
  (...values) => {
    change(...values);
    lesson.redraw();
  };
