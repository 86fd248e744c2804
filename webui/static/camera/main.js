// The page of the phone that is the camera: it pairs, sends, and tells the person how to aim it.

import { aimDrawing, aimWords, isAimed } from "../host/aiming.js";
import { drawOver } from "../host/live-picture.js";
import { glance, posting, request, wasUnreachable } from "../shared/api.js";
import { canKeepAwake, keepAwake } from "../shared/awake.js";
import { draw, h } from "../shared/dom.js";
import { Lens } from "./lens.js";
import { Sender } from "./sender.js";

const [SOONEST_MS, LATEST_MS, SILENT_MS] = [1000, 4000, 3000];
const OFFLINE = "The referee cannot be reached. Check the Wi-Fi; this page keeps trying. If it goes on, reload it.";
const TOO_OLD = "This browser is too old to be the camera. Update it, or use another phone.";
const NOT_SECURE = "Open this page by the code that the host’s page shows, under More, Camera.";

const video = document.querySelector("video");
const sender = new Sender();
const lens = new Lens(video, (taken) => sender.offer(lens, taken));
/** @type {string | null} */
let refusal = null;
let [wasPaired, tapped] = [false, false];

// The code stays in the link until the referee has answered. From then on a cookie says that this is the camera.
async function pair() {
  const code = new URLSearchParams(location.hash.slice(1)).get("code") ?? "";
  try {
    if (code) await request("/api/phone", posting({}));
    sender.terms = await request("/api/camera/phone", posting({ code }));
    [refusal, wasPaired] = [null, true];
  } catch (error) {
    if (wasUnreachable(error)) return;
    refusal = code || !refusal ? error.message : refusal;
  }
  history.replaceState(null, "", location.pathname);
}

/**
 * @param {string[]} advice
 * @param {any} [aim] the referee's word on the picture
 */
function show(advice, aim) {
  const region = document.getElementById("advice");
  draw(region, advice, () => advice.map((words) => h("p", {}, words)));
  region.classList.toggle("well", isAimed(aim));
  document.querySelector("h1").textContent = refusal ? "The camera" : "This phone is the camera";
  const awake = canKeepAwake ? !tapped && "Tap this screen once, so that it stays on." : "Set the screen never to lock.";
  const tips = refusal ? [] : [awake, "Leave this page in front, and plug in the charger."].filter(Boolean);
  draw(document.getElementById("tips"), tips, () => tips.map((words) => h("p", {}, words)));
  const drawing = (scaled) => aim && aimDrawing(aim, (shares) => scaled(shares.map(asOnScreen)), true);
  if (video.videoWidth) drawOver(document.querySelector("svg"), video.videoWidth / video.videoHeight, drawing);
}

/** @type {(point: number[]) => number[]} */
const asOnScreen = (point) => Array.from({ length: lens.quarterTurns }).reduce(([x, y]) => [y, 1 - x], point);

// It asks less often while the answer stays the same, since the phone has then been left alone.
async function follow() {
  for (let [said, since] = ["", 0]; ; ) {
    if (!sender.terms || location.hash) await pair();
    keepAwake(!refusal);
    const sending = performance.now() - sender.deliveredAt < SILENT_MS;
    const aim = sending && !refusal ? await glance("/api/camera/aim") : null;
    const starting = sender.terms && sender.deliveredAt < 0;
    show(aim ? aimWords(aim) : [refusal ?? (wasPaired ? lens.problem : null) ?? (starting ? "Starting…" : OFFLINE)], aim);
    const words = document.getElementById("advice").textContent;
    if (words !== said || !aim) [said, since] = [words, performance.now()];
    const pause = Math.min(SOONEST_MS + (performance.now() - since) / 5, LATEST_MS);
    await new Promise((resume) => setTimeout(resume, pause));
  }
}

document.addEventListener("click", () => (tapped = true));
if (!isSecureContext) show([(refusal = NOT_SECURE)]);
else if (!video.requestVideoFrameCallback || !AbortSignal.timeout) show([(refusal = TOO_OLD)]);
else {
  show(["Starting…"]);
  pair().then(() => {
    lens.keepOpen(() => wasPaired && !refusal);
    follow();
  });
}
