// What this phone is, as the state tells it. The device checks again; this only decides what to offer.

export const isHost = (state) => state.you.host;
export const isSeated = (state) => state.you.seat !== null;
export const atTable = (state) => isHost(state) || isSeated(state);
export const myName = (state) => (isSeated(state) ? state.players[state.you.seat] : null);
export const myTurn = (state) => isSeated(state) && state.turn === myName(state);
export const mayMove = (state) => state.turn !== null && (isHost(state) || myTurn(state));
export const lyingFoul = (state) => (state.foul?.fate === "lying" ? state.foul : null);

// With no working camera, moves are tapped in.
export const tapping = (state) => !state.camera || Boolean(state.camera.problem);

export const listOf = (names) => new Intl.ListFormat("en").format(names);

// What a sheet may take for granted: the match and this phone's part in it; the round; or the table as it lies.
export const thisMatch = (state) => [state.match, state.you.host, state.you.seat];
export const thisRound = (state) => [thisMatch(state), state.round];
export const thisTable = (state) => [thisRound(state), state.turn, state.piles, state.log.length, state.foul?.fate];
