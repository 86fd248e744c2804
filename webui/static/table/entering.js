// The host's link and a seat's code. They come after the #, and stay there until the device has answered.

import { live, newId, posting, receive, request, wasUnreachable } from "../shared/api.js";
import { isSeated, myName } from "../shared/roles.js";
import { closeSheet, confirmSheet } from "../shared/sheet.js";
import { toast } from "../shared/toast.js";
import { reconnect } from "./connection.js";

const visit = newId();
// Inert while a link is followed: a tap would open a watcher's sheet, which the new role would close again.
const page = /** @type {HTMLElement} */ (document.querySelector(".page"));

// The cookie comes first, so that a lost answer cannot take the role with it.
export async function enrolled(path, body) {
  await request("/api/phone", posting({}));
  receive(await request(path, posting(body)));
  reconnect(); // the stream was opened before this phone had its cookie
}

export async function takeSeat(code) {
  const take = () => enrolled("/api/seat", { code, id: `${visit} ${code.slice(0, 6)}` });
  if (!live.state || !isSeated(live.state)) return take();
  const move = () => {
    closeSheet();
    take().catch((error) => toast(error.message));
  };
  const warning = "A phone has one seat. This one’s hand is forgotten if it takes another.";
  confirmSheet(`Leave ${myName(live.state)}’s seat?`, warning, "Change seats", move, (state) => state.you.seat);
}

// Call whenever there may be a link to follow, or a device to show it to again.
export async function enter() {
  const given = new URLSearchParams(location.hash.slice(1));
  const [secret, code] = [given.get("host"), given.get("seat")];
  if (page.inert || !(secret || code)) return;
  page.inert = true;
  try {
    await (secret ? enrolled("/api/host", { secret }) : takeSeat(code));
  } catch (error) {
    toast(wasUnreachable(error) ? "The referee cannot be reached. This link is kept until it is back." : error.message);
    if (wasUnreachable(error)) return;
  } finally {
    page.inert = false;
  }
  history.replaceState(history.state, "", location.pathname);
}

export function noticeLostSeat(state, old) {
  if (old && isSeated(old) && !isSeated(state))
    toast(`This phone no longer has ${myName(old)}’s seat. The host can give it a new code.`);
}
