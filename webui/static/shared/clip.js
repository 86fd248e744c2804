// A clip, as firmware/clips/clip_file.py writes it, and how one of its frames is painted.

const SIDE = 960; // of the canvas, at its longest
const MARK = "#ffbe2e";

/** @typedef {[number, number, number, number]} Box */
/** @typedef {{box: Box, jpeg: string}} Layer */
/** @typedef {Layer & {t: number, outline: string, plate: number | null, sharp: string}} Frame */
/** @typedef {{frames: Frame[], plates: Layer[], marks: string}} Clip */

/** @param {Layer} layer */
const decoded = ({ jpeg }) =>
  createImageBitmap(new Blob([Uint8Array.from(atob(jpeg), (letter) => letter.charCodeAt(0))], { type: "image/jpeg" }));

/**
 * @param {Clip} clip
 * @param {HTMLCanvasElement} canvas
 */
export async function painter({ frames, plates, marks }, canvas) {
  const [soft, sharp] = await Promise.all([frames, plates].map((layers) => Promise.all(layers.map(decoded))));
  const [left, top] = [0, 1].map((axis) => Math.min(...frames.map(({ box }) => box[axis])));
  const [right, bottom] = [0, 1].map((axis) => Math.max(...frames.map(({ box }) => box[axis] + box[axis + 2])));
  const scale = SIDE / Math.max(right - left, bottom - top);
  [canvas.width, canvas.height] = [(right - left) * scale, (bottom - top) * scale];
  const context = canvas.getContext("2d");
  context.setTransform(scale, 0, 0, scale, (0.5 - left) * scale, (0.5 - top) * scale); // a point is a pixel's middle
  Object.assign(context, { imageSmoothingQuality: "high", strokeStyle: MARK, lineWidth: 4 / scale, lineJoin: "round" });

  /** @type {(picture: ImageBitmap, box: Box, within: string) => void} */
  function lay(picture, [x, y, width, height], within) {
    context.save();
    context.clip(new Path2D(within));
    context.drawImage(picture, x - 0.5, y - 0.5, width, height);
    context.restore();
  }

  return {
    /** @param {number} at */
    paint(at) {
      const frame = frames[at];
      context.clearRect(left - 1, top - 1, right - left + 2, bottom - top + 2);
      lay(soft[at], frame.box, frame.outline);
      if (frame.plate !== null) lay(sharp[frame.plate], plates[frame.plate].box, frame.sharp);
      context.stroke(new Path2D(marks));
    },
    close: () => [...soft, ...sharp].forEach((picture) => picture.close()),
  };
}
