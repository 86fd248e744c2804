// The viewer, on this phone's practice game.

import { live } from "../shared/api.js";
import { openViewer } from "../shared/viewer.js";

/** @param {number} at in the log of the round in play */
export function viewMove(at) {
  const { match, round, log } = live.state;
  return openViewer({ match, route: "/api/practice/steps" }, { round, log, at });
}
