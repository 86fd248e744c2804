// Keeps the screen on, where the browser allows it.

// Browsers offer it only on https and localhost.
export const canKeepAwake = "wakeLock" in navigator;

let wanted = false;
/** @type {WakeLockSentinel | null} */
let lock = null;
let lastChange = Promise.resolve();

async function follow() {
  const held = lock && !lock.released;
  if (held && !wanted) await lock.release();
  else if (!held && wanted && !document.hidden) lock = await navigator.wakeLock.request("screen");
}

// One change at a time, so that no second lock is taken. A refusal, as on a low battery, waits for the next try.
function catchUp() {
  if (canKeepAwake) lastChange = lastChange.then(follow).catch(() => {});
}

/** @param {boolean} on */
export function keepAwake(on) {
  wanted = on;
  catchUp();
}

// A page loses its lock when it is hidden, and an iPhone grants one only after a tap.
document.addEventListener("visibilitychange", catchUp);
document.addEventListener("click", catchUp);
