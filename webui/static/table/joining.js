// Getting phones in: seat codes, the link for watchers, and becoming the host by the button.

import { attempt, live, posting } from "../shared/api.js";
import { button, h, row } from "../shared/dom.js";
import { qrCode } from "../shared/qr.js";
import { isHost } from "../shared/roles.js";
import { closeSheet, confirmSheet, openSheet, sendAndClose } from "../shared/sheet.js";
import { toast } from "../shared/toast.js";
import { enrolled, takeSeat } from "./entering.js";

const matchOf = (state) => state.match;

async function openInvite(player, onThisPhone) {
  const { match } = live.state;
  const code = await attempt("/api/invites", posting({ player }));
  if (!code || live.state.match !== match) return;
  if (onThisPhone) {
    closeSheet();
    takeSeat(code.link.split("#seat=")[1]).catch((error) => toast(error.message));
    return;
  }
  const name = live.state.players[player];
  let offered = false;
  const content = (state) => {
    const { invited, phone } = state.seats[player] ?? {};
    offered ||= invited;
    return [
      offered && !invited
        ? h("p", { role: "status" }, phone ? `${name} has joined.` : "That code has been cancelled.")
        : [h("p", {}, `${name}, scan this with your phone’s camera. It works once.`), qrCode(code)],
      button("Back to the seats", openPhones),
    ];
  };
  openSheet(`${name}’s seat`, content, (state) => state.seats[player], matchOf);
}

function confirmFree(player) {
  const name = live.state.players[player];
  const free = () => sendAndClose("free-seat", { player });
  confirmSheet(`Free ${name}’s seat?`, "Its phone only watches, and its hand is forgotten.", "Free it", free, matchOf);
}

export function openPhones() {
  const seat = (state, name, player) => {
    const { phone } = state.seats[player];
    const holder = state.you.seat === player ? "this phone" : phone ? "has a phone" : "no phone yet";
    return h(
      "div",
      { class: "entry seated", role: "group", "aria-label": name },
      h("p", {}, h("b", {}, name), h("small", {}, holder)),
      row(
        button("Show code", () => openInvite(player, false)),
        phone ? button("Free", () => confirmFree(player)) : button("That’s me", () => openInvite(player, true)),
      ),
    );
  };
  const content = (state) => [
    h("p", { class: "quiet" }, "A phone with a seat can enter its hand, get hints and correct mistakes."),
    state.players.map((name, player) => seat(state, name, player)),
    button("Code for watchers", openWatchLink),
  ];
  openSheet("Seats and phones", content, (state) => [state.seats.map((one) => one.phone), state.you.seat], matchOf);
}

export async function openWatchLink() {
  const code = await attempt("/api/link");
  if (code) openSheet("Watch this table", () => qrCode(code));
}

const askToHost = () => enrolled("/api/host/ask", {}).catch((error) => toast(error.message));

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
