// A pupil's phone. It polls, since thirty streams would hold thirty of the server's threads.

import { request } from "../shared/api.js";
import { button, draw, row } from "../shared/dom.js";
import { toast } from "../shared/toast.js";
import { ballotFelt, question, ruled, tally, verdictWord } from "./parts.js";
import { insist, queue } from "./requests.js";

const POLL_MS = 1000;
const PATIENCE_MS = 4000;
const OUT_OF_REACH = "Out of reach. Is this phone on the class’s Wi-Fi?";

const inTurn = queue();

async function vote(id, choice) {
  const onlost = () => say(`${OUT_OF_REACH} Your vote will be sent when it is.`);
  try {
    show(await insist("/api/vote", { method: "POST", body: { id, choice }, patience: PATIENCE_MS }, onlost));
  } catch (error) {
    toast(error.message);
  }
}

function choices({ id, yours }) {
  const choice = (name) =>
    button(verdictWord(name), () => inTurn(() => vote(id, name)), {
      class: ["choice", name],
      "aria-pressed": String(yours === name),
    });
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
        ballotFelt(ballot),
        result ? [ruled(result), tally(result)] : choices(ballot),
      ],
  );
  say(status(ballot));
}

async function poll() {
  try {
    await inTurn(async () => show(await request("/api/vote", { patience: PATIENCE_MS, again: false })));
  } catch {
    say(OUT_OF_REACH);
  }
  setTimeout(poll, POLL_MS);
}

poll();
