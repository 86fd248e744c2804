// A pupil's phone. It polls, since thirty streams would hold thirty of the server's threads.

import { attempt, request } from "../js/api.js";
import { button, draw, h, row } from "../js/dom.js";
import { felt, question, ruled, tally, verdictWord } from "./parts.js";

const POLL_MS = 1000;

let newest = 0; // an answer to an older request must not undo a vote

async function ask(send) {
  const number = ++newest;
  const ballot = await send();
  if (ballot && number === newest) show(ballot);
}

function choices({ id, yours }) {
  const vote = (choice) => ask(() => attempt("/api/vote", { method: "POST", body: { id, choice } }));
  const choice = (name) =>
    button(verdictWord(name), () => vote(name), { class: ["choice", name], "aria-pressed": String(yours === name) });
  return row(choice("legal"), choice("foul"));
}

function status({ id, yours, result }) {
  if (!id) return "You are in. The first move will appear here.";
  if (result)
    return !yours ? "The vote has closed." : yours === result.answer ? "You were right!" : `You said ${yours}.`;
  return yours ? `You say ${yours}. You can still change your mind.` : "Legal or foul?";
}

function say(words) {
  draw(document.getElementById("status"), words, () => words);
}

function show(ballot) {
  const { id, yours, result } = ballot;
  draw(
    document.getElementById("ballot"),
    [id, yours, result],
    () =>
      id && [
        question(ballot),
        felt(ballot.table, { moves: [ballot.move] }),
        result ? [ruled(result), tally(result)] : choices(ballot),
      ],
  );
  say(status(ballot));
}

async function poll() {
  try {
    await ask(() => request("/api/vote", { patience: 4000 }));
  } catch {
    say("Out of reach. Is this phone on the class’s Wi-Fi?");
  }
  setTimeout(poll, POLL_MS);
}

poll();
