// Getting phones in: seat codes, the link for watchers, and becoming the host by the button.

import { attempt, live, receive, send } from "./api.js";
import { reconnect } from "./connection.js";
import { button, h, svg } from "./dom.js";
import { isHost } from "./roles.js";
import { closeSheet, openSheet } from "./sheet.js";

const QUIET_ZONE = 4;

export function qrCode({ qr, link, reachable }) {
  const size = qr.length + 2 * QUIET_ZONE;
  const squares = qr.flatMap((line, y) => [...line].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : "")));
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${size} ${size}`;
  return [
    svg("svg", { class: "qr", viewBox, role: "img", "aria-label": "QR code" }, svg("path", { d: squares.join("") })),
    h("p", { class: "address" }, link),
    !reachable && h("p", {}, "Only this computer can open that. For phones, start again with --host 0.0.0.0."),
  ];
}

async function openInvite(player, onThisPhone) {
  const code = await attempt("/api/invites", { method: "POST", body: { player } });
  if (!code) return;
  if (onThisPhone) {
    closeSheet();
    location.hash = new URL(code.link).hash;
    return;
  }
  const name = live.state.players[player];
  let offered = false;
  const content = (state) => {
    const { invited } = state.seats[player] ?? {};
    offered ||= invited;
    return [
      offered && !invited
        ? h("p", { role: "status" }, `${name} has joined.`)
        : [h("p", {}, `${name}, scan this with your phone’s camera. It works once.`), qrCode(code)],
      button("Back to the seats", openPhones),
    ];
  };
  openSheet(`${name}’s seat`, content, (state) => state.seats[player]?.invited);
}

export function openPhones() {
  const seat = (state, name, player) => {
    const { phone } = state.seats[player];
    const holder = state.you.seat === player ? "this phone" : phone ? "has a phone" : "no phone yet";
    return h(
      "div",
      { class: "entry", role: "group", "aria-label": name },
      h("p", {}, h("b", {}, name), h("small", {}, holder)),
      button("Show code", () => openInvite(player, false)),
      phone ? button("Free", () => send("free-seat", { player })) : button("That’s me", () => openInvite(player, true)),
    );
  };
  const content = (state) => [
    h("p", { class: "quiet" }, "A phone with a seat can enter its hand, get hints and mend the game."),
    state.players.map((name, player) => seat(state, name, player)),
    button("Code for watchers", openWatchLink),
  ];
  openSheet("Seats and phones", content, (state) => [
    state.players,
    state.seats.map((one) => one.phone),
    state.you.seat,
  ]);
}

export async function openWatchLink() {
  const code = await attempt("/api/link");
  if (code) openSheet("Watch this table", () => qrCode(code));
}

async function askToHost() {
  const state = await attempt("/api/host/ask", { method: "POST", body: {} });
  if (!state) return;
  receive(state);
  reconnect(); // the stream was opened before this phone had its cookie
}

export function openBecomeHost() {
  const content = (state) => {
    if (isHost(state))
      return [h("p", { role: "status" }, "You are the host."), button("Done", closeSheet, { class: "primary" })];
    if (state.you.asking) {
      return h(
        "p",
        { role: "status" },
        "Now hold the table’s button for ten seconds, until the third beep, and let go.",
      );
    }
    return [
      h("p", {}, "Scan the host’s QR card, or open the link that was printed when the referee started."),
      !state.panel.mock && [
        h("p", {}, "Or prove that you are at the table. Only one phone may ask at a time."),
        button("Use the table’s button", askToHost, { class: "primary" }),
      ],
    ];
  };
  openSheet("Become the host", content, (state) => [state.you.host, state.you.asking]);
}
