// Starts the practice page, and draws it whenever the state changes.

import { isSending, live } from "../shared/api.js";
import { followWins } from "../shared/celebration.js";
import { draw, h } from "../shared/dom.js";
import { prefer } from "../shared/preferences.js";
import { followState } from "../shared/sheet.js";
import { announce, wakeSound } from "../shared/sound.js";
import { guardTaps, ignoreTapsBriefly } from "../shared/taps.js";
import { toast } from "../shared/toast.js";
import { followCoach } from "./coaching.js";
import { connect, link } from "./device.js";
import { allowDragging } from "./dragging.js";
import { planFlights } from "./flights.js";
import { drawGame, prize } from "./game.js";
import { drawLobby, followLink } from "./lobby.js";
import { followTurn, turn } from "./playing.js";

/** @import {State} from "../shared/types.js" */

const [trouble, lobby, game] = ["trouble", "lobby", "game"].map((id) => document.getElementById(id));

function drawTrouble() {
  const problems = link.trouble ? [link.trouble] : live.state.problems;
  draw(trouble, problems, () => problems.map((problem) => h("p", {}, problem)));
}

/**
 * @param {State} state
 * @param {State | null} old
 */
function show(state, old) {
  const fly = planFlights(state, old);
  followTurn(state, old);
  followCoach(state, old);
  drawTrouble();
  drawLobby(lobby, state);
  drawGame(game, state);
  fly();
  followState(state);
  if (old?.match && !isSending()) {
    if (!state.match) toast("Your game has gone on without you, or has been deleted.");
    else if (old.round_over && !state.round_over) ignoreTapsBriefly(); // a friend was quicker to deal
  }
  if (old?.match === state.match) announce(state, old, false);
  followWins(prize(state));
  if (!old) followLink();
  else if (old.match !== state.match || old.round !== state.round) scrollTo(0, 0);
}

prefer({});
live.listeners.push(show);
guardTaps(() => live.state?.version);
allowDragging(game);
turn.followKeys(game);
document.addEventListener("click", wakeSound);
document.addEventListener("lost", drawTrouble);
window.addEventListener("hashchange", followLink);
connect();
