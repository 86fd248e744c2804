// Files to and from the device.

import { attempt, newId, request } from "../shared/api.js";
import { h } from "../shared/dom.js";
import { toast } from "../shared/toast.js";

const [PIECE_BYTES, PIECE_MS] = [2 * 1024 * 1024, 70]; // any quicker, the device would take it for a flood
export const SLOW_MS = 300000; // tens of megabytes, over a Pi's own Wi-Fi

const fetching = new Set();

export const megabytes = (bytes) => (bytes < 1e6 ? "under 1 MB" : `about ${Math.round(bytes / 1e6)} MB`);

// Chrome holds back a .zip from plain http until it is told to keep it.
const KEEP_IT = "If Chrome says that it cannot be downloaded securely, choose Keep.";

// For a sheet to show beside the button that downloads a .zip. It outlasts the toast, which Chrome's question may hide.
export const zipAdvice = () =>
  !isSecureContext &&
  h("p", { class: "quiet", role: "note" }, `${KEEP_IT} It asks because the file comes from the referee over plain http.`);

// Fetched first, so that a refusal is told and not saved as the file. It is dated by the phone, whose clock is right.
/** @type {(path: string, what: string, ending: string) => Promise<void>} */
export async function download(path, what, ending) {
  if (fetching.has(path)) return;
  fetching.add(path);
  toast(`Fetching the ${what}…`);
  const file = await attempt(path, { patience: SLOW_MS, file: true });
  fetching.delete(path);
  if (!file) return;
  const name = `kings-corner-${what}-${new Date().toLocaleDateString("sv")}.${ending}`;
  const link = h("a", { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), SLOW_MS);
  const found = `Look for ${name} among your downloads.`;
  toast(ending === "zip" && !isSecureContext ? `${KEEP_IT} ${found}` : found);
}

/**
 * Answers the id by which the device knows the file. Throws as `request` does.
 * @param {string} path
 * @param {File} file
 * @param {(share: number) => void} onProgress may throw, to stop it
 */
export async function upload(path, file, onProgress, id = newId()) {
  for (let offset = 0; offset === 0 || offset < file.size; offset += PIECE_BYTES) {
    onProgress(offset / (file.size || 1));
    const body = file.slice(offset, offset + PIECE_BYTES, "application/octet-stream");
    const pause = new Promise((resume) => setTimeout(resume, PIECE_MS));
    await request(`${path}?id=${id}&offset=${offset}`, { method: "POST", body, again: true });
    await pause;
  }
  return id;
}
