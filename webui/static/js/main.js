// Starts the page, and draws it whenever the state changes.

import { drawActions } from "./actions.js";
import { live } from "./api.js";
import { drawBanner, drawPlayers, drawStatus } from "./banner.js";
import { drawBoard } from "./board.js";
import { followWins } from "./celebration.js";
import { connect } from "./connection.js";
import { draw, h } from "./dom.js";
import { enter, noticeLostSeat } from "./entering.js";
import { drawWins } from "./evenings.js";
import { drawLog, drawPanel, drawTips } from "./extras.js";
import { drawHand } from "./hand.js";
import { followHint } from "./hints.js";
import { icon } from "./icons.js";
import { drawNotices } from "./notices.js";
import { prefer } from "./preferences.js";
import { drawView } from "./seen.js";
import { followState } from "./sheet.js";
import { announce, wakeSound } from "./sound.js";
import { guardTaps } from "./taps.js";
import { showWholeRows } from "./whole-rows.js";

const REGIONS = {
  banner: drawBanner,
  players: drawPlayers,
  notices: drawNotices,
  wins: drawWins,
  table: drawBoard,
  status: drawStatus,
  hand: drawHand,
  tips: drawTips,
  panel: drawPanel,
  log: drawLog,
  view: drawView,
  actions: drawActions,
};

let stale = false;
let missedSome = false;

function showStale(now) {
  stale = now;
  missedSome ||= now;
  document.body.classList.toggle("stale", stale);
  const warning = () => h("p", {}, icon("warning"), "Out of date. Reconnecting…");
  draw(document.getElementById("link"), stale, () => stale && warning());
}

function show(state, old) {
  document.body.dataset.phase = state.phase;
  followHint(state);
  for (const [id, drawRegion] of Object.entries(REGIONS)) drawRegion(document.getElementById(id), state, old);
  showWholeRows(document.querySelector(".moves"));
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
