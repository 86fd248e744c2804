// The teacher's copy of the vote, which the device keeps. Each change is safe to send twice.

import { request } from "../shared/api.js";
import { ask, lesson } from "./lesson.js";
import { queue } from "./requests.js";

const PATIENCE_MS = 5000;

export let ballot = { id: null };

const inTurn = queue();
let changes = 0; // so that a reading which was on its way cannot undo one
let unsent = 0;

// The history entry outlasts a reload, and a fresh visit has a new one.
const isOurs = () => Boolean(history.state?.hasVoted);

async function change(path, body, method) {
  unsent += 1;
  const state = await inTurn(() => ask(path, body, { method, patience: PATIENCE_MS }));
  [unsent, changes] = [unsent - 1, changes + 1];
  if (state) history.replaceState({ hasVoted: true }, "");
  if (state && !unsent) ballot = state;
  lesson.redraw();
  return state;
}

export async function readVote() {
  const before = changes;
  const state = await request("/api/classroom/vote", { patience: PATIENCE_MS, again: false });
  if (isOurs() && before === changes && !unsent) ballot = state;
}

export const closeEarlierVote = () => isOurs() || change("vote", {}, "DELETE");

export function openVote({ record, move, player }) {
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  return change("vote", { id, record, move, player });
}

export function countHands(choice, count) {
  ballot.hands[choice] = count;
  return change("vote/hands", { id: ballot.id, [choice]: count });
}

export const revealVote = () => change("vote/result", { id: ballot.id });
