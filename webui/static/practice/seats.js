// Who sits at the game, as the state tells it.

import { capital } from "../shared/dom.js";

export const LEVELS = {
  easy: "Overlooks things",
  medium: "Often thinks ahead",
  hard: "Nearly always wins",
};

export const ownName = (state) => state.players[state.you.seat];
export const acting = (state) => state.practice.deciding ?? state.players.indexOf(state.turn);
export const myGo = (state) => acting(state) === state.you.seat;
export const deciding = (state) => myGo(state) && state.practice.deciding !== null;
export const thisGame = (state) => state.match;

export const friends = ({ players, practice, you }) =>
  players.map((_, seat) => seat).filter((seat) => !practice.levels[seat] && seat !== you.seat);

export const kindOf = (state, seat) =>
  seat === state.you.seat ? "You" : capital(state.practice.levels[seat] ?? "friend");
