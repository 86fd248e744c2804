// Taking a photo, and making it fit to send.

import { h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";

const PHOTO_SIDE = 2000;

// A phone's photo is far larger than the reader needs, and may be in a format that only the phone knows.
export async function shrunk(file) {
  const picture = h("img", { src: URL.createObjectURL(file) });
  await picture.decode().finally(() => URL.revokeObjectURL(picture.src));
  const scale = Math.min(1, PHOTO_SIDE / Math.max(picture.width, picture.height));
  const canvas = h("canvas", { width: Math.round(picture.width * scale), height: Math.round(picture.height * scale) });
  canvas.getContext("2d").drawImage(picture, 0, 0, canvas.width, canvas.height);
  return new Promise((done) => canvas.toBlob(done, "image/jpeg", 0.9));
}

export function photoButton(label, onPhoto) {
  const onchange = ({ target: { files } }) => files.length && onPhoto(files[0]);
  const input = h("input", { type: "file", accept: "image/*", capture: "environment", onchange });
  return h("label", { class: "button" }, icon("camera"), label, input);
}
