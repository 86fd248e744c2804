// The doctor's findings, and trying each light, the buzzer and the button while the host watches.

import { attempt, live, posting, send } from "../shared/api.js";
import { button, capital, h, row } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { isHost } from "../shared/roles.js";
import { openSheet, redrawSheet } from "../shared/sheet.js";

const PANEL = "/api/upkeep/panel";
const SIGNS = { ok: "check", warning: "warning", problem: "warning", unchecked: "question" };

const nameOf = (part) => (part === "buzzer" || part === "button" ? part : `${part} light`);

const findingList = (findings) =>
  h(
    "ul",
    { class: "findings" },
    findings.map(({ part, state, detail }) =>
      h(
        "li",
        { class: state },
        icon(SIGNS[state]),
        h("p", {}, h("b", {}, `${capital(part)}: ${state}`), h("small", {}, detail)),
      ),
    ),
  );

function openTrial(parts) {
  const findings = [];
  const current = () => parts[findings.length];
  const drive = () => attempt(PANEL, posting({ part: current()?.part ?? null }));
  let driven = drive();

  function judge(state) {
    const { part, cure } = current();
    findings.push({ part: nameOf(part), state, detail: state === "problem" ? cure : "" });
    driven = drive();
    redrawSheet();
  }
  const answer = (label, state, look) => button(label, () => judge(state), { class: look });
  const unmute = () => send("mute", { on: false }).then(drive);

  function question({ part }, muted) {
    const again = button("Again", drive);
    const [yes, no, skip] = [answer("Yes", "ok", "primary"), answer("No", "problem"), answer("Skip", "unchecked")];
    if (part === "button")
      return ["Press the button briefly. It will not end a turn.", again, answer("Nothing happens", "problem"), skip];
    if (part !== "buzzer") return [`Is the ${nameOf(part)} on, and no other?`, yes, no, again, skip];
    if (muted) return ["The buzzer is muted.", button("Unmute it", unmute, { class: "primary" }), skip];
    return ["Did you hear three clear beeps?", yes, no, again, skip];
  }
  function content(state) {
    if (!current()) return [h("p", { role: "status" }, "That is all of them."), findingList(findings)];
    const [words, ...buttons] = question(current(), state.panel.muted);
    return [
      h("p", { class: "quiet" }, `${findings.length + 1} of ${parts.length}`),
      h("p", { role: "status" }, words),
      row(buttons),
    ];
  }
  const sheet = openSheet("Lights, buzzer and button", content, (state) => state.panel.muted, isHost);
  sheet.onClose = () => current() && attempt(PANEL, posting({ part: null }));
  sheet.poll(500, async (read) => {
    const asked = current();
    if (asked?.part === "button" && (await driven) && (await read(PANEL))?.pressed && current() === asked) judge("ok");
  });
}

export async function openChecks() {
  const { findings, parts } = (await attempt("/api/upkeep/checks")) ?? {};
  if (!findings) return;
  const content = () => [
    findingList(findings),
    live.state.panel.mock || parts.length === 0
      ? h("p", { class: "quiet" }, "This computer has no lights, buzzer or button to test.")
      : button("Test the lights, buzzer and button", () => openTrial(parts), { class: "primary" }),
  ];
  openSheet("Checks", content, undefined, isHost);
}
