// A take's frames on the screen: plain, beside their steadied copies, or with the people marked.

import { h, plural } from "../shared/dom.js";
import { lesson } from "./lesson.js";
import { percent } from "./parts.js";

const SLOWED = 0.5; // an arm's visit is over in a second or two

// What the counter adds for each kind of film, and the measure of the frame on which it comes to rest.
const KINDS = {
  plain: {},
  steady: { note: ({ moved }) => `moved ${Math.round(moved)} px`, telling: ({ moved }) => moved },
  people: {
    note: ({ hands, covered }) => `${plural(hands, "hand")} · ${percent(covered)} covered`,
    telling: ({ hands, covered }) => Math.min(hands, 1) + covered,
  },
};

export const film = { take: null, kind: "plain", t: 0, rolling: false, shown: null };

const picture = h("img", { alt: "The camera’s picture" });
const steadied = h("img", { alt: "The same picture, held still" });
const overlay = h("img", { alt: "People, their fingertips, and what has changed" });
const caption = h("span", { class: "counter" });

const moments = () => film.take?.film ?? [];

function show(number) {
  const [all, moment] = [moments(), moments()[number]];
  film.shown = number;
  picture.src = moment?.picture ?? film.take.still;
  if (film.kind === "steady") steadied.src = moment?.steadied ?? film.take.still;
  overlay.hidden = !(film.kind === "people" && moment);
  if (!overlay.hidden) overlay.src = moment.people;
  const parts = moment ? [`Frame ${number + 1} of ${all.length}`, KINDS[film.kind].note?.(moment)] : ["After the move"];
  caption.textContent = parts.filter(Boolean).join(" · ");
}

export function roll(take, kind = "plain") {
  Object.assign(film, { take, kind, t: 0, rolling: take.film.length > 0 });
  show(0);
}

export function advance(seconds) {
  if (!film.rolling) return;
  const all = moments();
  film.t += seconds * SLOWED;
  if (film.t <= all.at(-1).t + 0.1) {
    const number = all.findLastIndex((moment) => moment.t <= film.t);
    if (number !== film.shown) show(number);
    return;
  }
  film.rolling = false;
  const { telling } = KINDS[film.kind];
  show(telling ? all.map(telling).indexOf(Math.max(...all.map(telling))) : all.length);
  lesson.redraw();
}

export function stepFrame(by) {
  film.rolling = false;
  const last = moments().length - (film.kind === "steady" ? 1 : 0); // the still after the move is not steadied
  show(Math.max(Math.min(film.shown + by, last), 0));
  film.t = moments()[film.shown]?.t ?? 0;
}

export function screen() {
  if (film.kind !== "steady") {
    return h("div", { class: ["screen", film.kind === "people" && "dimmed"] }, picture, overlay, caption);
  }
  const half = (words, ...content) => h("div", { class: "screen" }, content, h("b", { class: "label" }, words));
  return h("div", { class: "compared" }, half("As filmed", picture, caption), half("Held still", steadied));
}
