// Keeps the state fresh. Each answer says when to ask next, so the page holds no stream that the real table may need.

import { device, live, posting, reconnected, refresh, request, whyNotReached } from "../shared/api.js";

const RETRY_MS = 1000;

/** @type {{trouble: string | null}} */
export const link = { trouble: null };

let nextLook = null;
let enrolled = false;

/** @param {number} ms */
function lookIn(ms) {
  clearTimeout(nextLook);
  nextLook = setTimeout(look, ms);
}

// The computers move only when somebody looks, so a page that is out of sight misses nothing.
async function look() {
  if (document.hidden) return;
  try {
    // The cookie comes first, so that a lost answer cannot take a seat with it.
    enrolled ||= Boolean(await request("/api/phone", { ...posting({}), again: false }));
    await refresh();
  } catch (error) {
    link.trouble = whyNotReached(error, "The game cannot be reached. Trying again…");
    document.dispatchEvent(new Event("lost"));
    lookIn(RETRY_MS);
  }
}

export function connect() {
  Object.assign(device, { routes: "/api/practice", onRefusal: look });
  live.listeners.unshift((state, old) => {
    if (state === old) return;
    if (link.trouble) reconnected();
    link.trouble = null;
    lookIn(state.practice.wait * 1000);
  });
  document.addEventListener("visibilitychange", look);
  look();
}
