// How far this phone turns the table: a player's own side is at the bottom.

import { bearingOf } from "./cards.js";
import { preferences } from "./preferences.js";
import { isSeated } from "./roles.js";

/** @param {import("./types.js").State} state */
export function turning(state) {
  if (state.practice) return 0;
  const side = isSeated(state) ? state.seats[state.you.seat].side : "S";
  return (540 - bearingOf(side) + 90 * preferences.quarterTurns) % 360;
}
