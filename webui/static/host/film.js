// Sending a video of a round to be refereed.

import { attempt, live, newId, posting, request } from "../shared/api.js";
import { button, h } from "../shared/dom.js";
import { ruleGroups, withRule } from "../shared/forms.js";
import { icon } from "../shared/icons.js";
import { namesOf, newForm, playersGroup } from "../shared/match-form.js";
import { isHost } from "../shared/roles.js";
import { closeSheet, openSheet, redrawing } from "../shared/sheet.js";
import { toast } from "../shared/toast.js";
import { upload } from "./files.js";
import { usualName } from "./setup.js";

/** @import {Form} from "../shared/match-form.js" */

const [PATH, TITLE, POLL_MS] = ["/api/upkeep/film", "Referee a video", 700];
const WORDS = {
  sending: "Sending the video. Keep this page open.",
  watching: "Watching it. You may close this, and play on; it will be in Past games.",
};

const forget = () => attempt(PATH, { method: "DELETE", again: true });

/** @typedef {{form: Form, mostBytes: number, openPast: () => void}} Visit */

/** @param {() => void} openPast */
export async function openFilm(openPast) {
  const answer = await attempt(PATH);
  if (!answer) return;
  const { players, rules_on: rules } = live.state;
  const seats = (players.length ? players : ["", ""]).map((name) => ({ name }));
  const visit = { form: newForm(live.state, seats, { rules }), mostBytes: answer.most_bytes, openPast };
  if (answer.progress?.stage === "watching") openProgress(visit).follow();
  else openForm(visit, answer.progress?.stage === "failed" ? `The last video: ${answer.progress.message}` : "");
}

/**
 * @param {Visit} visit
 * @param {string} failure
 */
function openForm(visit, failure) {
  const { form } = visit;
  const seating = {
    legend: "Who plays in it, clockwise. The first one starts",
    note: "",
    usualName,
    choice: () => null,
    newSeat: () => ({ name: "" }),
  };
  const onchange = ({ target }) => target.files[0] && send(visit, target.files[0]);
  const content = (state) => [
    failure && h("p", { class: "trouble", role: "alert" }, icon("warning"), failure),
    h("p", {}, `Film a round from above, from the deal on. The video may have up to ${visit.mostBytes / 1e9} GB, and is not kept.`),
    playersGroup(form, seating),
    h("label", { class: "button chief" }, icon("camera"), "Choose the video", h("input", { type: "file", accept: "video/*", onchange })),
    ruleGroups(state, form.rules, redrawing((rule, on) => (form.rules = withRule(state, form.rules, rule, on))), "Let the referee find out."),
  ];
  openSheet(TITLE, content, undefined, isHost);
}

/**
 * @param {Visit} visit
 * @param {File} file
 */
async function send(visit, file) {
  const [id, { seats, rules }, shown] = [newId(), visit.form, openProgress(visit)];
  try {
    await request(PATH, posting({ id, size: file.size, players: namesOf(seats, usualName), rules }));
    await upload(`${PATH}/piece`, file, shown.sent, id);
    shown.follow();
  } catch (error) {
    if (shown.sheet.open) return openForm(visit, error.message);
    toast("The video was cancelled.");
    forget();
  }
}

/** @param {Visit} visit */
function openProgress(visit) {
  const [words, bar] = [h("p", { role: "status" }, WORDS.sending), h("progress", { "aria-label": "Progress" })];
  const cancel = () => forget().then((done) => done && closeSheet());
  const sheet = openSheet(TITLE, () => [words, bar, button("Cancel", cancel)], undefined, isHost);
  /** @param {number} share */
  function sent(share) {
    if (!sheet.open) throw new Error("Cancelled");
    bar.value = share;
  }
  async function step(read) {
    const answer = await read(PATH);
    if (!answer) return;
    const { stage, share, message } = answer.progress ?? { stage: "failed", message: "The video was cancelled." };
    if (stage === "failed") openForm(visit, message);
    else if (stage !== "done") bar.value = share;
    else {
      closeSheet();
      visit.openPast();
      toast(message);
    }
  }
  function follow() {
    [words.textContent, bar.value] = [WORDS.watching, 0];
    sheet.poll(POLL_MS, step);
  }
  return { sheet, sent, follow };
}
