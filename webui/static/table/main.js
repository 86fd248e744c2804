// Starts the page, and draws it whenever the state changes.

import { live } from "../shared/api.js";
import { followWins } from "../shared/celebration.js";
import { draw, h } from "../shared/dom.js";
import { drawPanel, drawTips } from "../shared/extras.js";
import { icon } from "../shared/icons.js";
import { drawLog } from "../shared/move-list.js";
import { prefer } from "../shared/preferences.js";
import { followState } from "../shared/sheet.js";
import { announce, wakeSound } from "../shared/sound.js";
import { guardTaps } from "../shared/taps.js";
import { drawActions } from "./actions.js";
import { drawBanner, drawPlayers, drawStatus } from "./banner.js";
import { drawBoard } from "./board.js";
import { connect } from "./connection.js";
import { enter, noticeLostSeat } from "./entering.js";
import { drawWins } from "./evenings.js";
import { drawHand } from "./hand.js";
import { followHint } from "./hints.js";
import { drawNotices } from "./notices.js";
import { drawView } from "./seen.js";
import { viewMove } from "./viewing.js";
import { showWholeRows } from "./whole-rows.js";

/** @import {State} from "../shared/types.js" */

const REGIONS = {
  banner: drawBanner,
  players: drawPlayers,
  notices: drawNotices,
  wins: drawWins,
  table: drawBoard,
  status: drawStatus,
  hand: drawHand,
  tips: drawTips,
  panel: (region, state, old) => (state.panel.mock && !state.simulated ? null : drawPanel(region, state, old)),
  log: (region, state) => drawLog(region, state, viewMove),
  view: drawView,
  actions: drawActions,
};

let stale = false;
let missedSome = false;

/** @param {string | null} why */
function showStale(why) {
  stale = Boolean(why);
  missedSome ||= stale;
  if (stale && !live.state) enter(); // a full table still lets in a host's link or a seat's code
  document.body.classList.toggle("stale", stale);
  draw(document.getElementById("link"), why, () => why && h("p", {}, icon("warning"), why));
}

/**
 * @param {State} state
 * @param {State | null} old
 */
function show(state, old) {
  document.body.dataset.phase = state.phase;
  followHint(state);
  for (const [id, drawRegion] of Object.entries(REGIONS)) drawRegion(document.getElementById(id), state, old);
  showWholeRows(document.querySelector("#log .moves"));
  followState(state);
  followWins(state.phase === "finished" ? "match" : state.winner && "round");
  noticeLostSeat(state, old);
  announce(state, old, missedSome);
  if (!old || missedSome) enter();
  missedSome = stale;
}

prefer({});
live.listeners.push(show);
guardTaps(() => live.state?.version);
document.addEventListener("click", wakeSound);
window.addEventListener("hashchange", enter);
connect(showStale);
