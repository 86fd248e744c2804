// The player of a foul's or a question's clip. It loops, at full speed or slowly, or goes frame by frame.

import { request } from "./api.js";
import { painter } from "./clip.js";
import { button, h } from "./dom.js";
import { icon } from "./icons.js";
import { openOverlay } from "./overlay.js";

/** @import {Picture} from "./types.js" */

const [SLOWER, LAST_FRAME_MS, PATIENCE_MS] = [4, 1200, 20000];
const BLURRED = "Whatever is in a hand is blurred, so that nobody’s cards show.";

/**
 * @param {import("./clip.js").Frame[]} frames
 * @param {(at: number) => void} paint
 */
function controlsFor(frames, paint) {
  let [at, playing, slow, timer] = [0, true, false, 0];
  const stopAt = (frame) => {
    playing = false;
    show(frame);
  };
  const toggle = () => {
    playing = !playing;
    show(at);
  };
  const slowDown = () => {
    slow = !slow;
    playing ||= slow;
    show(at);
  };
  const named = (label) => ({ "aria-label": label, title: label, "data-repeats": true });
  const stepper = (label, symbol, by) => button(icon(symbol), () => stopAt(at + by), named(label));
  const [play, slowly] = [button("", toggle, { "data-repeats": true }), button("Slow motion", slowDown)];
  const slider = h("input", { type: "range", min: 0, max: frames.length - 1, "aria-label": "Frame" });
  slider.addEventListener("input", () => stopAt(slider.valueAsNumber));
  const clock = h("span", { "aria-hidden": "true" });

  function show(frame) {
    at = (frame + frames.length) % frames.length;
    paint(at);
    slider.value = String(at);
    slider.style.setProperty("--at", String(at / (frames.length - 1)));
    clock.textContent = `${frames[at].t.toFixed(1)} s`;
    slowly.setAttribute("aria-pressed", String(slow));
    const label = playing ? "Pause" : "Play";
    if (play.title !== label) {
      Object.assign(play, { title: label }).setAttribute("aria-label", label);
      play.replaceChildren(icon(playing ? "pause" : "play"));
    }
    const ms = at + 1 < frames.length ? 1000 * (frames[at + 1].t - frames[at].t) * (slow ? SLOWER : 1) : LAST_FRAME_MS;
    clearTimeout(timer);
    if (playing) timer = setTimeout(() => slider.isConnected && show(at + 1), ms);
  }

  show(0);
  const buttons = [stepper("Previous frame", "back", -1), play, stepper("Next frame", "forward", 1), slowly];
  return {
    element: h(
      "div",
      { class: "scrubber" },
      h("div", { class: "track" }, h("div", {}, slider), clock),
      h("div", { class: "stepping" }, buttons),
    ),
    /** @param {KeyboardEvent} event */
    onKey(event) {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!by || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      stopAt(at + by);
    },
  };
}

/** @param {Picture} picture */
export async function openReplay({ caption, clip: address }) {
  const canvas = h("canvas", { role: "img", "aria-label": "The piles, as the camera saw them" });
  const screen = h("div", { class: "screen" }, h("p", { role: "status" }, "Fetching the replay…"));
  const body = h("div", { class: "replay" }, screen);
  const content = [h("p", {}, caption), body, h("p", { class: "quiet" }, BLURRED)];
  const overlay = openOverlay("Replay", "Close the replay", content);
  try {
    const clip = await request(address, { patience: PATIENCE_MS });
    const { paint, close } = await painter(clip, canvas).catch(() => Promise.reject(new Error("That replay is damaged.")));
    if (!overlay.open) return close();
    const controls = controlsFor(clip.frames, paint);
    overlay.addEventListener("close", close);
    overlay.addEventListener("keydown", controls.onKey);
    screen.replaceChildren(canvas);
    body.append(controls.element);
  } catch (error) {
    screen.firstChild.textContent = error.message;
  }
}
