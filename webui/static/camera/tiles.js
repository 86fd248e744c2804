// Which squares of the picture are worth sending. Most of a table is still for most of the time.

const SHRINK = 8; // of the thumbnail in which changes are looked for
const [NOTICEABLE, A_CHANGE] = [9, 2]; // levels of one colour, in so many of a tile's pixels there
// A tile is sent again, ever less often, since a card that has just landed may still be blurred.
const [SOONEST_MS, BACKS_OFF, LATEST_MS] = [180, 2.5, 4000];
const SHEET_COLUMNS = 12;

const newCanvas = (width, height) => Object.assign(document.createElement("canvas"), { width, height });

export class Tiles {
  /**
   * @param {number[]} size the picture's width and height
   * @param {number} side of a tile
   */
  constructor(size, side) {
    this.size = size;
    this.side = side;
    this.columns = Math.ceil(size[0] / side);
    const [rows, small] = [Math.ceil(size[1] / side), side / SHRINK];
    this.thumbnail = newCanvas(this.columns * small, rows * small).getContext("2d");
    this.all = Array.from({ length: this.columns * rows }, (_, place) => {
      const corner = (Math.floor(place / this.columns) * this.thumbnail.canvas.width + (place % this.columns)) * small;
      const offset = (pixel) => 4 * (corner + Math.floor(pixel / small) * this.thumbnail.canvas.width + (pixel % small));
      const offsets = Uint32Array.from({ length: small * small }, (__, pixel) => offset(pixel));
      return { place, offsets, /** @type {Uint8ClampedArray | null} */ sent: null, changedAt: 0, due: 0 };
    });
  }

  /**
   * @param {HTMLCanvasElement} picture
   * @param {number} now
   * @returns {{changed: boolean, take: () => number[]}} `take` gives the tiles to send, and counts them as sent
   */
  compare(picture, now) {
    const pen = this.thumbnail;
    pen.imageSmoothingQuality = "high"; // which averages the sensor's noise away
    pen.drawImage(picture, 0, 0, picture.width / SHRINK, picture.height / SHRINK);
    const seen = pen.getImageData(0, 0, pen.canvas.width, pen.canvas.height).data;
    const changed = this.all.filter(({ sent, offsets }) => !sent || differs(seen, sent, offsets));
    const take = () => {
      for (const tile of changed) tile.changedAt = tile.due = now;
      const due = this.all.filter((tile) => tile.due <= now);
      for (const tile of due) {
        tile.sent = seen;
        tile.due = now + Math.min(SOONEST_MS + BACKS_OFF * (now - tile.changedAt), LATEST_MS);
      }
      return due.map((tile) => tile.place);
    };
    return { changed: changed.length > 0, take };
  }

  /**
   * One JPEG with the tiles of several frames, row by row.
   * @param {{picture: HTMLCanvasElement, tiles: number[]}[]} frames
   * @param {number} quality
   * @returns {Promise<Blob>}
   */
  sheet(frames, quality) {
    const { side, columns } = this;
    const cuts = frames.flatMap(({ picture, tiles }) => tiles.map((place) => ({ picture, place })));
    if (!cuts.length) return Promise.resolve(new Blob([], { type: "image/jpeg" }));
    const rows = Math.ceil(cuts.length / SHEET_COLUMNS);
    const across = Math.ceil(cuts.length / rows);
    const canvas = newCanvas(across * side, rows * side);
    const pen = canvas.getContext("2d", { alpha: false });
    cuts.forEach(({ picture, place }, index) => {
      const [x, y] = [(place % columns) * side, Math.floor(place / columns) * side];
      const [width, height] = [Math.min(side, picture.width - x), Math.min(side, picture.height - y)];
      pen.drawImage(picture, x, y, width, height, (index % across) * side, Math.floor(index / across) * side, width, height);
    });
    // An iPhone has little memory for canvases, and frees it late.
    return new Promise((done) => canvas.toBlob(done, "image/jpeg", quality)).finally(() => (canvas.width = 0));
  }
}

/** @type {(one: Uint8ClampedArray, other: Uint8ClampedArray, offsets: Uint32Array) => boolean} */
function differs(one, other, offsets) {
  const apart = (at) => Math.abs(one[at] - other[at]) > NOTICEABLE;
  let count = 0;
  for (const at of offsets) if ((apart(at) || apart(at + 1) || apart(at + 2)) && ++count >= A_CHANGE) return true;
  return false;
}
