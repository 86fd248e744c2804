// Keeps the state fresh: by a stream if the device has one to spare, else by polling. Says when it is stale.

import { receive, reconnected, refresh, whyNotReached } from "../shared/api.js";
import { preferences } from "../shared/preferences.js";

const POLL_MS = 1000;
const STALE_MS = 5000; // the stream beats every two seconds
const RETRY_STREAM_MS = 15000;
const OUT_OF_DATE = "Out of date. Reconnecting…";

let stream = null;
let heardAt = Date.now();
let retryAt = 0;
let polling = false;
let stale = false;
/** @type {(why: string | null) => void} */
let onStale = () => {};

// A browser has six connections to one device, so only the tab that was used last holds a stream, and only while
// it is in sight.
const tabs = new BroadcastChannel("stream");
tabs.onmessage = () => {
  closeStream();
  retryAt = Infinity;
};

/** @param {string | null} why */
function showStale(why) {
  if (stale && !why) reconnected();
  stale = Boolean(why);
  onStale(why);
}

function heard() {
  heardAt = Date.now();
  showStale(null);
}

function closeStream() {
  stream?.close();
  stream = null;
}

export function reconnect() {
  closeStream();
  if (document.hidden) return;
  tabs.postMessage("taken");
  retryAt = 0;
  let worked = false;
  stream = new EventSource("/api/stream");
  stream.addEventListener("beat", heard);
  stream.onmessage = (event) => {
    worked = true;
    heard();
    receive(JSON.parse(event.data));
  };
  stream.onerror = () => {
    closeStream();
    retryAt = worked ? 0 : Date.now() + RETRY_STREAM_MS;
    poll();
  };
}

async function poll() {
  if (polling) return;
  polling = true;
  try {
    await refresh();
    heard();
  } catch (error) {
    showStale(whyNotReached(error, OUT_OF_DATE));
    if (retryAt < Infinity) retryAt = 0; // the stream failed for want of a network, not of room
    return;
  } finally {
    polling = false;
  }
  if (!stream && Date.now() >= retryAt) reconnect();
}

function check() {
  if (document.hidden) closeStream();
  if (Date.now() - heardAt > STALE_MS) {
    if (!stale) showStale(OUT_OF_DATE);
    closeStream(); // after sleep, a dead socket can look open for minutes
  }
  const listened = preferences.sound || preferences.speech;
  if (!stream && (!document.hidden || listened)) poll();
}

/** @param {typeof onStale} whenStale */
export function connect(whenStale) {
  onStale = whenStale;
  reconnect();
  setInterval(check, POLL_MS);
  document.addEventListener("visibilitychange", check);
  window.addEventListener("online", check);
  window.addEventListener("focus", () => retryAt === Infinity && reconnect());
}
