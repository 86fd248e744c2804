// The host's camera sheet: aiming, and the deck. Nothing on it moves a button, since the host's eyes are on the mount.

import { attempt, live } from "../shared/api.js";
import { button, draw, h, row } from "../shared/dom.js";
import { confirmSheet, openSheet } from "../shared/sheet.js";
import { toast } from "../shared/toast.js";
import { aimWords, spotsPicture } from "./aiming.js";
import { openWays } from "./camera-ways.js";
import { openTrial } from "./card-trial.js";
import { openPlacing } from "./placing.js";

const LEGEND = "The strips are the room that long piles need. Red ones run out of the picture.";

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
  return aim ? aimWords(aim) : ["Waiting for a picture…"];
}

export function openCamera() {
  if (!live.state.camera) return openWays(openCamera);
  const advice = h("div", { role: "status" });
  const key = h("small");
  const learned = h(
    "p",
    { role: "status" },
    "If cards are often misread, clear the table and lay one suit from Ace to King, every corner showing.",
  );
  const placing = button("Place the spots myself", () => openPlacing(aim, openCamera));
  let aim = null;
  function advise() {
    const { camera } = live.state;
    if (!camera) return;
    const said = verdict(camera, aim);
    draw(advice, said, () => said.map((words) => h("p", {}, words)));
    key.textContent = camera.problem || !aim?.lanes.N ? "" : LEGEND;
    placing.disabled = Boolean(camera.problem) || !aim;
    frame.classList.toggle("stopped", Boolean(camera.problem));
  }
  const frame = spotsPicture((newest) => {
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
      h("div", { class: "aim", role: "group", tabindex: 0, "aria-label": "Advice" }, advice, key),
      row(placing, state.camera_kind && button("Change the camera", () => openWays(openCamera))),
      h("h3", {}, "Your deck"),
      button("Try your cards", () => openTrial(openCamera)),
      row(button("Learn this deck", learn), button("Forget it", confirmForget)),
      learned,
    ];
  }
  openSheet("The camera", content, ({ camera }) => camera?.problem, ({ camera }) => Boolean(camera));
}
