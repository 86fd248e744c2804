// The rear camera: opening it, opening it again after a call or a lock, and undoing the turns of the screen.

const WANTED = { facingMode: { ideal: "environment" }, width: { ideal: 1920 }, height: { ideal: 1080 } };
const LONGEST_SIDE = 1920;
const [SILENT_MS, TURNING_MS, CHECKS_EVERY_MS] = [3000, 700, 1000];

const CAUSES = {
  NotAllowedError: "This page may not use the camera. Allow it in the browser’s settings for this site, and reload.",
  NotFoundError: "This device has no camera.",
  OverconstrainedError: "This device has no camera.",
};
const IN_USE = "The camera is busy. End the call, or close the other app; this page keeps trying.";

export class Lens {
  /** @type {string | null} */
  problem = "Allow this page to use the camera.";
  #lastFrame = -Infinity;
  #turnedAt = -Infinity;
  #callback = 0;

  /**
   * @param {HTMLVideoElement} video
   * @param {(taken: number) => void} onFrame is given milliseconds, as performance.now() counts them
   */
  constructor(video, onFrame) {
    this.video = video;
    this.onFrame = onFrame;
    // The picture turns a moment after the screen does.
    const turned = () => (this.#turnedAt = performance.now());
    (screen.orientation ?? window).addEventListener(screen.orientation ? "change" : "orientationchange", turned);
    video.addEventListener("resize", () => performance.now() - this.#turnedAt < SILENT_MS && turned());
  }

  // A phone that lies flat flips between upright and sideways. These clockwise turns give a wide picture that does not.
  get quarterTurns() {
    const turns = ((screen.orientation?.angle ?? window.orientation ?? 0) / 90 + 4) % 4;
    const wide = this.video.videoWidth >= this.video.videoHeight;
    return wide === (turns % 2 === 0) ? turns : (turns + 3) % 4;
  }

  get size() {
    const sides = [this.video.videoWidth, this.video.videoHeight].sort((one, other) => other - one);
    return sides.map((side) => Math.round(side * Math.min(1, LONGEST_SIDE / sides[0])));
  }

  /** @param {HTMLCanvasElement} canvas is given the picture, and its size */
  drawOn(canvas) {
    const [[width, height], turns] = [this.size, this.quarterTurns];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const [across, down] = turns % 2 ? [height, width] : [width, height];
    const pen = canvas.getContext("2d", { alpha: false });
    pen.setTransform(1, 0, 0, 1, width / 2, height / 2);
    pen.rotate((turns * Math.PI) / 2);
    pen.drawImage(this.video, -across / 2, -down / 2, across, down);
  }

  /** @param {() => boolean} wanted */
  async keepOpen(wanted) {
    for (;;) {
      if (!wanted()) this.#close();
      else if (!document.hidden && performance.now() - this.#lastFrame > SILENT_MS) await this.#open();
      await new Promise((resume) => setTimeout(resume, CHECKS_EVERY_MS));
    }
  }

  get #tracks() {
    return /** @type {MediaStream | null} */ (this.video.srcObject)?.getTracks() ?? [];
  }

  #close() {
    this.video.cancelVideoFrameCallback(this.#callback);
    for (const track of this.#tracks) track.stop();
  }

  async #open() {
    this.#close();
    try {
      this.video.srcObject = await navigator.mediaDevices.getUserMedia({ video: WANTED });
      this.video.play().catch(() => {}); // with no frame, it is opened again
      this.#next();
    } catch (error) {
      this.problem = CAUSES[error.name] ?? IN_USE;
    }
    this.#lastFrame = performance.now();
  }

  #next() {
    this.#callback = this.video.requestVideoFrameCallback((now, { captureTime }) => {
      this.#next();
      if (this.#tracks.some((track) => track.muted)) return; // in a call, an iPhone gives black frames
      [this.#lastFrame, this.problem] = [now, null];
      if (now - this.#turnedAt > TURNING_MS) this.onFrame(captureTime ?? now);
    });
  }
}
