// The takes of this lesson, in order. A take is one move, with all that the pipeline made of it.

import { request } from "../shared/api.js";
import { RANKS, colourOf, rankOf, splitMove } from "../shared/cards.js";
import { toast } from "../shared/toast.js";
import { ask, lesson } from "./lesson.js";
import { queue } from "./requests.js";

const MOST_TAKES = 40;
const MOST_TRIES = 3;

export const CLEAR_VIEW = { light: 100, blur: 0, noise: 0, resolution: 100, tilt: 0, sway: 0 }; // in hundredths

export const reel = { takes: [], at: -1, live: false, busy: false, dials: { ...CLEAR_VIEW } };

let other = { takes: [], at: -1 }; // the reel of the table that is not showing
let seen = 0;
const inTurn = queue();

export const current = () => reel.takes[reel.at];

// Goes to another take, and sets the dials as it was filmed.
export function windTo(at) {
  reel.at = at;
  reel.dials = { ...(current()?.dials ?? reel.dials) };
}

// The card that the move left on top of its pile, and the pile.
export function subject({ staged, verdict }) {
  const { from, card, to } = splitMove(staged?.move ?? "");
  return { spot: to ?? verdict.spots[0], card: from ? staged.before.piles[from].at(-1) : card };
}

// The reader's best chance for that card's rank and colour, which are all that the rules ask about.
export function confidence(take) {
  const { spot, card } = subject(take);
  if (!card) return null;
  const chance = ({ presence, ranks, red }) =>
    presence * ranks[RANKS.indexOf(rankOf(card))] * (colourOf(card) === "red" ? red : 1 - red);
  return Math.max(0, ...take.indices.filter((index) => index.spot === spot).map(chance));
}

function develop(take) {
  take.addresses = [];
  const address = (text, type) => {
    const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    take.addresses.push(URL.createObjectURL(new Blob([bytes], { type: `image/${type}` })));
    return take.addresses.at(-1);
  };
  take.still = address(take.still, "jpeg");
  for (const index of take.crops) index.crop = address(index.crop, "png");
  for (const moment of take.film) {
    moment.picture = address(moment.picture, "jpeg");
    moment.steadied = address(moment.steadied, "jpeg");
    moment.people = address(moment.people, "png");
  }
  return take;
}

const discard = (takes) => takes.flatMap((take) => take.addresses.splice(0)).forEach(URL.revokeObjectURL);

export const hasPictures = (take) => take?.addresses.length > 0;

function append(take) {
  reel.takes.push(take);
  const old = reel.takes.splice(0, reel.takes.length - MOST_TAKES);
  reel.at = Math.max(0, reel.at - old.length);
  discard(old);
}

async function shoot(order, dials, earlierTries = []) {
  reel.busy = true;
  lesson.redraw();
  const take = await ask("takes", { ...order, ...dials });
  reel.busy = false;
  if (!take) return null;
  const tries = [...earlierTries, { dials, confidence: confidence(take), kind: take.verdict.kind }];
  return develop({ ...take, number: order.number, dials, tries: tries.slice(-MOST_TRIES) });
}

async function shootNext(wish, dials) {
  const last = current();
  const take = await shoot({ number: (last?.number ?? -1) + 1, record: last?.staged.next_record, ...wish }, dials);
  if (!take) return null;
  discard(reel.takes.splice(reel.at + 1));
  append(take);
  reel.at = reel.takes.length - 1;
  if (take.staged.set_back) toast("The table went back to its first position, where that foul can be made.");
  else if (last?.staged.ends_round) toast("That round was over, so the table went back to its first position.");
  return take;
}

// Stages a move after the take that is showing. Any later takes are dropped, as after an undo.
export async function stage(wish, dials = reel.dials) {
  reel.dials = { ...dials };
  const take = await inTurn(() => shootNext(wish, { ...dials }));
  refilm(); // in case a dial was turned meanwhile
  return take;
}

async function shootAgain() {
  const old = current();
  if (!old?.dials || JSON.stringify(old.dials) === JSON.stringify(reel.dials)) return;
  const { record, move, player } = old.staged;
  const take = await shoot({ number: old.number, record, move, player }, { ...reel.dials }, old.tries);
  if (take) discard(reel.takes.splice(reel.takes.indexOf(old), 1, take));
  else reel.dials = { ...old.dials };
}

// Films the same move again, unless it has been filmed with the dials as they stand when its turn comes.
export async function refilm() {
  lesson.redraw();
  await inTurn(shootAgain);
  lesson.redraw();
}

export function switchTable(live) {
  if (reel.busy || live === reel.live) return;
  const { takes, at } = reel;
  Object.assign(reel, other, { live });
  other = { takes, at };
}

// The device traces the live table only while this is being called.
export async function followLive() {
  if (!reel.live) return;
  const news = await request(`/api/classroom/live?seen=${seen}`, { again: false });
  if (!reel.live || !news.take) return;
  seen = news.number;
  append(develop(news.take));
}
