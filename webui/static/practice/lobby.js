// Before the deal: the welcome, waiting for friends, and following a friend's link.

import { attempt, live, redraw, send, wasUnreachable } from "../shared/api.js";
import { cardChip } from "../shared/cards.js";
import { button, capital, draw, h } from "../shared/dom.js";
import { group } from "../shared/forms.js";
import { howToPlayLink } from "../shared/how-to-play-link.js";
import { icon } from "../shared/icons.js";
import { prefer } from "../shared/preferences.js";
import { qrCode } from "../shared/qr.js";
import { closeSheet } from "../shared/sheet.js";
import { toast } from "../shared/toast.js";
import { LEVELS } from "./seats.js";
import { askBeforeLeaving, chosenLevel, leave, openSetup, simpleSetup, start } from "./setup.js";

/** @import {State} from "../shared/types.js" */

const KINGS = ["KS", "KH", "KC", "KD"];

function levelChoice([level, words]) {
  const onchange = () => prefer({ practiceLevel: level });
  const input = h("input", { type: "radio", name: "level", checked: level === chosenLevel(), onchange });
  return h("label", {}, input, h("b", {}, capital(level)), h("small", {}, words));
}

const welcome = () => [
  h(
    "div",
    { class: "welcome" },
    h("div", { class: "kings", "aria-hidden": "true" }, KINGS.map((king) => cardChip(king, "card"))),
    h("h1", {}, "Kings in the Corner"),
    h("p", {}, "Practise against the computer"),
  ),
  group("Your opponent", h("div", { class: "levels" }, Object.entries(LEVELS).map(levelChoice))),
  button([icon("play"), "Play"], () => start(simpleSetup()), { class: "primary big" }),
  button([icon("sliders"), "Friends, computers and rules"], openSetup),
  h("div", { class: "row" }, howToPlayLink("practice"), h("a", { class: "button", href: "/" }, "The real table")),
];

const codes = new Map();

function codeOf(state, seat) {
  const key = `${state.match} ${seat}`;
  if (!codes.has(key)) {
    codes.set(key, null);
    attempt(`/api/practice/invites/${seat}`).then((code) => {
      if (!code) return codes.delete(key);
      codes.set(key, code);
      redraw();
    });
  }
  return codes.get(key);
}

function waiting(state, invites) {
  const invite = ([seat, code]) => {
    const name = state.players[seat];
    const handOver = () => send("hand-over", { player: seat });
    return h(
      "section",
      { class: "invite", "aria-label": `${name}’s seat` },
      h("h2", {}, h("bdi", {}, name), ", scan this with your phone"),
      code && qrCode(code),
      button("Let a computer play", handOver),
    );
  };
  return [
    h("h1", {}, "Waiting for friends"),
    h("p", { class: "quiet" }, "The cards are dealt when everybody is in."),
    invites.map(invite),
    h("div", { class: "row" }, howToPlayLink("practice"), button("Leave", leave)),
  ];
}

/**
 * @param {HTMLElement} region
 * @param {State} state
 */
export function drawLobby(region, state) {
  const invites = state.practice.free.map((seat) => [seat, codeOf(state, seat)]);
  draw(region, [state.phase, invites], () =>
    state.phase === "set-up" ? welcome() : state.phase === "deal" && waiting(state, invites),
  );
}

// A seat's code comes after the #, where a link preview cannot use it up, and stays until the device has answered.
export function followLink() {
  const code = new URLSearchParams(location.hash.slice(1)).get("join");
  if (!code || !live.state) return;
  const forget = () => history.replaceState(history.state, "", location.pathname);
  function refused(message, error) {
    toast(message);
    if (!wasUnreachable(error)) forget();
  }
  async function join() {
    if (!(await send("join", { code }, refused))) return;
    forget();
    closeSheet();
  }
  if (code.startsWith(`${live.state.match}.`)) join();
  else askBeforeLeaving("Join the other", join);
}
