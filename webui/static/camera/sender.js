// Picks the frames that the referee uses, and posts them in order, a few to a parcel.

import { newId } from "../shared/api.js";
import { Tiles } from "./tiles.js";

/** @import {Lens} from "./lens.js" */

const [SETTLES_MS, SETTLING_STEP_MS, STILL_STEP_MS] = [1500, 190, 490]; // as the referee thins a still table's frames
const [PARCEL_FRAMES, PARCEL_MS] = [3, 230];
const [KEEPS_MS, RETRY_MS] = [4500, 200]; // the referee waits five seconds before it asks for taps
const BYTES_A_SECOND = 1.5e6; // 12 Mbit/s
const [BEST, WORST] = [0.88, 0.55]; // qualities of JPEG

// Parcels that each build on the last.
class Run {
  id = newId();
  count = 0;
  /** @type {{number: number, frames: {taken: number, tiles: number[]}[], sheet: Promise<Blob>, closedAt: number}[]} */
  unsent = [];
  /** @type {{taken: number, tiles: number[], picture: HTMLCanvasElement}[]} */
  frames = [];
  posting = false;

  /** @param {Tiles} tiles */
  constructor(tiles) {
    this.tiles = tiles;
  }
}

export class Sender {
  /** @type {{frames_per_second: number, tile: number} | null} null until the referee has taken this phone */
  terms = null;
  deliveredAt = -Infinity;
  /** @type {Run | null} */
  #run = null;
  #pictures = Array.from({ length: PARCEL_FRAMES }, () => document.createElement("canvas"));
  #due = 0;
  #takenAt = -Infinity;
  #changedAt = -Infinity;
  #paidAt = 0; // when all that has been sent will have fitted into the budget
  #timer = 0;

  /**
   * @param {Lens} lens
   * @param {number} taken
   */
  offer(lens, taken) {
    if (!this.terms || taken < this.#due || this.#strain() > 1) return;
    const step = 1000 / this.terms.frames_per_second;
    this.#due = Math.max(this.#due, taken - step / 2) + step * 0.99;
    if (String(this.#run?.tiles.size) !== String(lens.size)) this.#run = new Run(new Tiles(lens.size, this.terms.tile));
    const run = this.#run;
    const picture = this.#pictures[run.frames.length];
    lens.drawOn(picture);
    const { changed, take } = run.tiles.compare(picture, taken);
    if (changed) this.#changedAt = taken;
    else if (taken - this.#takenAt < (taken - this.#changedAt < SETTLES_MS ? SETTLING_STEP_MS : STILL_STEP_MS)) return;
    this.#takenAt = taken;
    if (run.frames.push({ taken, tiles: take(), picture }) === PARCEL_FRAMES) this.#close(run);
    else if (run.frames.length === 1) this.#timer = setTimeout(() => this.#close(run), PARCEL_MS);
  }

  // From 0 to 1 the pictures get coarser, and beyond that frames are left out.
  #strain() {
    return Math.max(0, this.#paidAt - performance.now()) / 1000;
  }

  /** @param {Run} run */
  #close(run) {
    clearTimeout(this.#timer);
    if (run !== this.#run || !run.frames.length) return;
    const sheet = run.tiles.sheet(run.frames, BEST - (BEST - WORST) * Math.min(1, this.#strain() + run.unsent.length / 8));
    sheet.then((blob) => {
      this.#paidAt = Math.max(this.#paidAt, performance.now() - 500) + (1000 * (blob?.size ?? 0)) / BYTES_A_SECOND;
    });
    const frames = run.frames.splice(0).map(({ taken, tiles }) => ({ taken: taken / 1000, tiles }));
    run.unsent.push({ number: run.count++, frames, sheet, closedAt: performance.now() });
    if (!run.posting) this.#postAll(run);
  }

  /** @param {Run} run */
  async #postAll(run) {
    run.posting = true;
    while (run === this.#run && run.unsent.length) {
      const answer = await this.#post(run).catch(() => null);
      if (answer?.taken) {
        run.unsent.shift();
        this.deliveredAt = performance.now();
      } else if (answer || performance.now() - run.unsent[0].closedAt > KEEPS_MS) {
        if (answer?.error) this.terms = null; // asking again tells the person why
        if (run === this.#run) this.#run = null;
      } else await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
    run.posting = false;
  }

  /** @param {Run} run */
  async #post(run) {
    const [{ number, frames, sheet }, [width, height]] = [run.unsent[0], run.tiles.size];
    const body = await sheet;
    const label = { run: run.id, number, sent: performance.now() / 1000, width, height, frames };
    const signal = AbortSignal.timeout(KEEPS_MS / 2);
    const response = await fetch("/api/camera/frames", { method: "POST", headers: { Parcel: JSON.stringify(label) }, body, signal });
    return response.status === 429 ? null : response.json();
  }
}
