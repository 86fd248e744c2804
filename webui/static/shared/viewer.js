// The sheet that steps through a round: the one in play, a past game's or a practice game's.

import { attempt, live, request, wasUnreachable } from "./api.js";
import { draw, h } from "./dom.js";
import { select } from "./forms.js";
import { turnLines } from "./move-list.js";
import { atTable, thisMatch } from "./roles.js";
import { scrubber } from "./scrubber.js";
import { closeSheet, openSheet } from "./sheet.js";
import { toast } from "./toast.js";
import { turning } from "./turning.js";
import { calls, caption, counts, felt, markOf } from "./viewer-parts.js";

/** @import {State, Steps} from "./types.js" */

/**
 * @typedef {object} Source
 * @property {string} match its id
 * @property {string} route to its steps
 * @property {(round: Steps, at: number) => any} [extras] the page's own controls for a step
 */

/** @typedef {{round: number, at?: number, log?: Record<string, any>[]}} Place `at` counts in `log`, if that is given */

// Where a step is now that a mend may have put others in before it, or taken some out.
function sameStep(old, at, steps) {
  const alike = (list) =>
    [...list.keys()].filter((n) => (list[n].move ?? list[n].words) === (old[at].move ?? old[at].words) && list[n].player === old[at].player);
  return alike(steps)[alike(old).indexOf(at)] ?? Math.min(at, steps.length - 1);
}

/** @param {State} state */
const news = (state) => JSON.stringify([state.boot, state.version, state.log, state.question?.picture]);

/** @type {(() => void) | null} */
let follow = null;
live.listeners.push(() => follow?.());

// Only the list scrolls. scrollIntoView would take a phone's sheet away from the table.
function keepInSight(list) {
  const [box, room] = [list.querySelector("[aria-current]"), list].map((one) => one.getBoundingClientRect());
  list.scrollTop += Math.min(0, box.top - room.top) + Math.max(0, box.bottom - room.bottom);
}

/**
 * @param {Source} source
 * @param {Place} place
 */
export async function openViewer({ match, route, extras }, place) {
  let [wanted, heard, busy] = [place.round, news(live.state), false];
  const address = () => `${route}?round=${wanted}`;
  /** @type {Steps | null} */
  let round = await attempt(address());
  if (!round) return;
  let at = place.log ? sameStep(place.log, place.at, round.steps) : Math.min(place.at ?? 0, round.steps.length - 1);

  const inPlay = match === live.state.match;
  const controls = scrubber(go);
  const choice = h("div", { class: "choice" });
  const hands = h("ul", { class: "hands", "aria-label": "Cards in hand" });
  const table = h("div", { class: "felt" });
  const said = h("div", { class: "said", role: "status" });
  const [called, own] = [h("div", { class: "calls" }), h("div", { class: "extras" })];
  const list = h("ol", { class: "moves", "aria-label": "Moves, oldest first" });
  const parts = [hands, table, controls.element, said, h("div", { class: "story" }, called, own), list];
  const viewer = h("div", { class: "viewer" }, parts);

  function show() {
    const { steps, rounds } = round;
    const step = steps[at];
    const names = Object.fromEntries(Array.from({ length: rounds }, (_, n) => [n + 1, `Round ${n + 1}`]));
    draw(choice, [wanted, rounds], () => rounds > 1 && select("Round", names, wanted, choose));
    draw(hands, step, () => counts(round, step));
    draw(table, step, () => felt(step, turning(live.state)));
    draw(said, [at, step], () => caption(round, at));
    draw(called, [step.foul, step.questions, atTable(live.state)], () => calls(step));
    draw(own, [at, step, round.round, rounds], () => extras?.(round, at));
    draw(list, steps, () => turnLines(steps, pick, true));
    controls.show(at, steps.map(markOf));
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    list.querySelector(`[data-step="${at}"]`).setAttribute("aria-current", "step");
  }

  function go(step) {
    at = step;
    show();
    keepInSight(list);
  }

  function pick(step) {
    go(step);
    table.scrollIntoView({ block: "nearest" });
  }

  function choose(number) {
    wanted = Number(number);
    show();
    catchUp();
  }

  // One request at a time, so that answers cannot overtake each other.
  async function catchUp() {
    const behind = () => wanted !== round.round || (inPlay && heard !== news(live.state));
    if (busy) return;
    busy = true;
    try {
      while (sheet.open && behind()) {
        const asked = news(live.state);
        const [old, fresh] = [round, await request(address())];
        if (!sheet.open) return;
        [round, heard] = [fresh, asked];
        if (old.round !== fresh.round) go(0);
        else {
          at = sameStep(old.steps, at, fresh.steps);
          show();
        }
      }
    } catch (error) {
      if (!sheet.open) return;
      if (wasUnreachable(error)) {
        wanted = round.round;
        show();
      } else closeSheet();
      toast(error.message);
    } finally {
      busy = false;
    }
  }

  const about = (state) => inPlay && thisMatch(state);
  const sheet = openSheet("Move by move", () => viewer, undefined, about);
  document.getElementById("sheet-title").after(choice);
  const onKey = (event) => document.querySelector(".enlarged") || controls.onKey(event);
  document.addEventListener("keydown", onKey);
  const resized = new ResizeObserver(() => keepInSight(list)); // a foul's pictures take room from it as they load
  resized.observe(list);
  sheet.onClose = () => {
    document.removeEventListener("keydown", onKey);
    resized.disconnect();
    follow = null;
  };
  follow = () => queueMicrotask(catchUp); // once the page has had its chance to close the sheet
  go(at);
  catchUp();
}
