// Requests to the device, and the newest state that came back.

import { tap } from "./taps.js";
import { toast } from "./toast.js";

/** @import {State} from "./types.js" */

/**
 * @typedef {object} Options
 * @property {string} [method]
 * @property {object} [body] sent as JSON, unless it is a Blob
 * @property {number} [patience] in milliseconds
 * @property {boolean} [again] it does no harm if it arrives twice
 * @property {boolean} [file] the answer is a Blob
 */

const [PATIENCE_MS, QUICK_MS] = [20000, 4000]; // for one try
const [KEEPS_TRYING_MS, BETWEEN_TRIES_MS] = [10000, 500]; // any later, a tap would take effect by surprise

/** @type {{state: State | null, listeners: ((state: State, old: State | null) => void)[]}} */
export const live = { state: null, listeners: [] };

// Where this page's game is. Practice has the same commands and view under another path.
export const device = { routes: "/api", onRefusal() {} };

/** @param {State} state */
export function receive(state) {
  const old = live.state;
  if (old && old.boot === state.boot && old.serial > state.serial) return; // overtaken on the way
  live.state = state;
  for (const listener of live.listeners) listener(state, old);
}

export const redraw = () => receive(live.state);

class Unreachable extends Error {}
class Full extends Error {}

const reconnections = new EventTarget();

// Whatever is hanging on the old connection is sent again now.
export const reconnected = () => reconnections.dispatchEvent(new Event("back"));

/** @type {(path: string, options: Options) => Promise<any>} */
async function tryOnce(path, { method, body, patience, again, file }) {
  const raw = body instanceof Blob;
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), patience);
  if (again) reconnections.addEventListener("back", () => giveUp.abort(), { signal: giveUp.signal });
  let response, answer;
  try {
    const headers = { "Content-Type": raw ? body.type : "application/json" };
    const content = body && { headers, body: raw ? body : JSON.stringify(body) };
    response = await fetch(path, { method, signal: giveUp.signal, ...content });
    answer = await (file && response.ok ? response.blob() : response.json());
  } catch {
    if (response?.status === 413) throw new Error("That is too large to send.");
    const doubt = method === "GET" ? "" : " Once it is back, check whether that was done.";
    throw new Unreachable(`The referee cannot be reached.${doubt}`);
  } finally {
    clearTimeout(timer);
    giveUp.abort();
  }
  if (!response.ok) throw answer.error === "full" ? new Full(answer.message) : new Error(answer.message);
  return answer;
}

/**
 * Answers the JSON of a success. Throws an Error whose message is meant for the person.
 * @param {string} path
 * @param {Options} [options]
 */
export async function request(path, options = {}) {
  const { method = "GET", body, patience = PATIENCE_MS, again = method === "GET", file } = options;
  const lastTry = Date.now() + KEEPS_TRYING_MS;
  for (;;) {
    try {
      return await tryOnce(path, { method, body, patience, again, file });
    } catch (error) {
      if (!(again && wasUnreachable(error)) || Date.now() > lastTry) throw error;
    }
    await new Promise((resume) => setTimeout(resume, BETWEEN_TRIES_MS));
  }
}

/** @param {Error} error */
export const wasUnreachable = (error) => error instanceof Unreachable;

/** @type {(error: Error, usually: string) => string} */
export const whyNotReached = (error, usually) => (error instanceof Full ? error.message : usually);

export const refresh = async () =>
  receive(await request(`${device.routes}/view`, { patience: QUICK_MS, again: false }));

/**
 * One quick try, for polling. Answers null if it fails.
 * @param {string} path
 */
export const glance = (path) => request(path, { patience: QUICK_MS, again: false }).catch(() => null);

/**
 * Like request, but shows a failure to the person and answers null.
 * @param {string} path
 * @param {Options} [options]
 */
export async function attempt(path, options) {
  try {
    return await request(path, options);
  } catch (error) {
    toast(error.message);
    return null;
  }
}

/**
 * The options of a quick POST that is safe to repeat.
 * @type {(body: object) => Options}
 */
export const posting = (body) => ({ method: "POST", body, patience: QUICK_MS, again: true });

// The device carries out each id once, however often it arrives.
export const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** @type {Map<string, Promise<State | null>>} */
const onTheirWay = new Map();

export const isSending = () => onTheirWay.size > 0;

/**
 * Sends a command against the state that the person saw. Answers the new state, or null once it has said why not.
 * @param {string} type
 * @param {object} [fields]
 * @param {(why: string, error: Error) => void} [refused]
 */
export function send(type, fields = {}, refused = (why) => toast(why)) {
  const body = { type, version: tap.version ?? live.state.version, ...fields };
  const key = JSON.stringify(body);
  async function deliver() {
    const state = await request(`${device.routes}/commands`, posting({ ...body, id: newId() })).catch((error) => {
      refused(error.message, error);
      device.onRefusal();
      return null;
    });
    if (state) receive(state);
    return state;
  }
  if (!onTheirWay.has(key)) onTheirWay.set(key, deliver().finally(() => onTheirWay.delete(key)));
  return onTheirWay.get(key);
}
