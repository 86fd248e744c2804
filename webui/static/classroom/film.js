// A take's frames on the screen, with or without the motion that was found in them.

import { h } from "../js/dom.js";
import { lesson } from "./lesson.js";
import { percent } from "./parts.js";

const SLOWED = 0.5; // an arm's visit is over in a second or two

export const film = { take: null, motion: false, t: 0, rolling: false, shown: null };

const picture = h("img", { alt: "The camera’s picture" });
const overlay = h("img", { class: "motion", alt: "Where the picture changed" });
const caption = h("span", { class: "counter" });

const moments = () => film.take?.film ?? [];

function show(number) {
  const [all, moment] = [moments(), moments()[number]];
  film.shown = number;
  picture.src = moment?.picture ?? film.take.still;
  overlay.hidden = !(film.motion && moment);
  if (moment) overlay.src = moment.motion;
  const moving = film.motion && moment ? ` · ${percent(moment.moving)} moving` : "";
  caption.textContent = moment ? `Frame ${number + 1} of ${all.length}${moving}` : "The table at rest";
}

export function roll(take, motion) {
  Object.assign(film, { take, motion, t: 0, rolling: take.film.length > 0 });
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
  const busiest = all.reduce((best, moment, number) => (moment.moving > all[best].moving ? number : best), 0);
  show(film.motion ? busiest : all.length);
  lesson.redraw();
}

export function stepFrame(by) {
  film.rolling = false;
  show(Math.min(Math.max(film.shown + by, 0), moments().length));
  film.t = moments()[film.shown]?.t ?? 0;
}

export const screen = () => h("div", { class: ["screen", film.motion && "dimmed"] }, picture, overlay, caption);
