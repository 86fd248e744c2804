// The viewer at the real table, where a step of the round in play leads to the sheets that mend it.

import { live } from "../shared/api.js";
import { splitMove } from "../shared/cards.js";
import { button, h, row } from "../shared/dom.js";
import { atTable } from "../shared/roles.js";
import { openViewer } from "../shared/viewer.js";
import { correctable, openPile, openPlayer } from "./mend.js";

/** @import {Steps} from "../shared/types.js" */

/**
 * @param {string} match
 * @param {Steps} round
 * @param {number} at
 */
function mends(match, { round, rounds, steps }, at) {
  if (!atTable(live.state) || match !== live.state.match || round !== rounds) return null;
  const { brought, move, player } = steps[at];
  const back = () => viewMatch(match, { round, at });
  const cards = brought.map(({ card, spot, place }) => correctable(card, spot, place, back));
  const spot = brought[0]?.spot ?? splitMove(move ?? "").to;
  return [
    cards.length > 0 && h("div", { class: "titled" }, h("h3", {}, "Is a card wrong? Tap it"), h("div", { class: "cards" }, cards)),
    move &&
      row(
        spot && button("Correct this pile…", () => openPile(spot)),
        button("Correct the hand or turn…", () => openPlayer(live.state.players.indexOf(player))),
      ),
  ];
}

/**
 * @param {string} match
 * @param {import("../shared/viewer.js").Place} place
 */
export const viewMatch = (match, place) =>
  openViewer({ match, route: `/api/matches/${match}/steps`, extras: (round, at) => mends(match, round, at) }, place);

/** @param {number} at in the log of the round in play */
export const viewMove = (at) => viewMatch(live.state.match, { round: live.state.round, log: live.state.log, at });
