// Requests to the device, and the newest state that came back.

import { toast } from "./toast.js";

const PATIENCE_MS = 20000;

export const live = { state: null, listeners: [] };

export function receive(state) {
  const old = live.state;
  if (old && old.boot === state.boot && old.serial > state.serial) return; // overtaken on the way
  live.state = state;
  for (const listener of live.listeners) listener(state, old);
}

export const redraw = () => receive(live.state);

// Answers the JSON of a success. Throws an Error whose message is meant for the person.
export async function request(path, { method = "GET", body, patience = PATIENCE_MS } = {}) {
  const photo = body instanceof Blob;
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), patience);
  let response, answer;
  try {
    response = await fetch(path, {
      method,
      signal: giveUp.signal,
      headers: body ? { "Content-Type": photo ? body.type : "application/json" } : {},
      body: photo ? body : JSON.stringify(body),
    });
    answer = await response.json();
  } catch {
    throw new Error(response?.status === 413 ? "That is too large to send." : "The referee cannot be reached.");
  } finally {
    clearTimeout(timer);
  }
  if (!response.ok) throw new Error(answer.message);
  return answer;
}

export const refresh = async () => receive(await request("/api/view", { patience: 4000 }));

// Like request, but shows a failure to the person and answers null.
export async function attempt(path, options) {
  try {
    return await request(path, options);
  } catch (error) {
    toast(error.message);
    return null;
  }
}

const onTheirWay = new Set();

// Sends a command against the state on the screen. A second tap while the first is on its way does nothing.
export async function send(type, fields = {}) {
  const body = { type, version: live.state.version, ...fields };
  const key = JSON.stringify(body);
  if (onTheirWay.has(key)) return false;
  onTheirWay.add(key);
  const state = await attempt("/api/commands", { method: "POST", body });
  onTheirWay.delete(key);
  if (state) receive(state);
  return Boolean(state);
}
