// A tap counts once, and is about the table that was on the screen when the finger came down.

const DOUBLE_TAP_MS = 400;
const SAME_PLACE_PX = 24;
const REACTION_MS = 600;

// The last tap that counted. `version` is set only while its handlers run.
export const tap = { x: 0, y: 0, at: -Infinity, ignoredUntil: 0, label: null, forwardsTo: null, version: null };

// For when the page changes by itself under a finger that may be on its way down.
export const ignoreTapsBriefly = () => (tap.ignoredUntil = performance.now() + REACTION_MS);

export function guardTaps(versionShown) {
  let versionAtPress = null;
  document.addEventListener("pointerdown", () => (versionAtPress = versionShown()), true);
  document.addEventListener("click", judge, true);

  function judge(event) {
    const { target, clientX: x, clientY: y, timeStamp: at, detail: byFinger } = event;
    if (target === tap.forwardsTo) return (tap.forwardsTo = null); // a label passes its click on to its input
    const control = target.closest("button, a, label, [data-spot]");
    const label = control?.getAttribute("aria-label") ?? control?.textContent ?? null;
    const same = label !== null && label === tap.label;
    const near = byFinger && Math.hypot(x - tap.x, y - tap.y) < SAME_PLACE_PX;
    const second = at - tap.at < DOUBLE_TAP_MS && (same ? !tap.repeats : near);
    if (second || at < tap.ignoredUntil) {
      event.preventDefault();
      event.stopPropagation();
      return;
    }
    const forwardsTo = control?.control === target ? null : control?.control;
    const repeats = control?.hasAttribute("data-repeats");
    Object.assign(tap, { x, y, at, label, forwardsTo, repeats, version: byFinger ? versionAtPress : null });
    setTimeout(() => Object.assign(tap, { version: null, forwardsTo: null }));
  }
}
