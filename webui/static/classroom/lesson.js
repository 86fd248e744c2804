// What all parts of the lesson share: its seed, whether it is playing, and how to ask the device.

import { toast } from "../shared/toast.js";
import { insist } from "./requests.js";

const PATIENCE_MS = 120000; // a Pi takes its time to draw a move

export const lesson = {
  seed: 0,
  camera: false,
  join: null,
  firstRounds: {},
  playing: false,
  speed: 1,
  lost: new Set(), // the requests that are being tried again
  redraw() {},
};

// Answers the result, however long the device is out of reach, or shows its refusal and answers null.
export async function ask(path, body, { method = "POST", patience = PATIENCE_MS } = {}) {
  const options = { method, body: { seed: lesson.seed, ...body }, patience };
  const onlost = showing(() => lesson.lost.add(options));
  try {
    return await insist(`/api/classroom/${path}`, options, onlost);
  } catch (error) {
    toast(error.message);
    return null;
  } finally {
    lesson.lost.delete(options);
  }
}

// A handler that changes something and shows it.
export const showing =
  (change) =>
  (...values) => {
    change(...values);
    lesson.redraw();
  };
