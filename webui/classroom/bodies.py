"""What the classroom's requests may hold."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from engine.cards import quoted
from engine.fouls import Reason
from engine.game.refusals import Malformed
from engine.match import Match
from engine.moves import Move, parse_move
from engine.record import read_record
from engine.rules import MAX_PLAYERS, MIN_PLAYERS
from webui.bodies import Body
from webui.classroom.ports import Order, Pick

Seed = Annotated[int, Field(ge=0, le=10**9)]
Count = Annotated[int, Field(ge=0, le=100_000)]
Dial = Annotated[int, Field(ge=0, le=10_000)]  # in hundredths, since JSON does not tell 1 from 1.0


class Numbered(Body):
    """One of the things that a seed gives."""

    seed: Seed
    number: Count


class Dials(Body):
    light: Dial | None = None
    blur: Dial | None = None
    noise: Dial | None = None
    resolution: Dial | None = None
    tilt: Dial | None = None
    sway: Dial | None = None


class Take(Numbered, Dials):
    record: str | None = None
    player: int | None = None
    move: str | None = None
    kind: str | None = None

    def order(self) -> Order:
        match = read_record(self.record) if self.record else None
        dials = {name: value / 100 for name in Dials.model_fields if (value := getattr(self, name)) is not None}
        player = seat_in(match, self.player) if match else None
        return Order(self.seed, self.number, match, self._wish(), player, dials)

    def _wish(self) -> Move | Reason | Pick:
        if self.move:
            return parse_move(self.move)
        if self.kind is None:
            raise Malformed("'kind' is missing.")
        if self.kind not in (*Pick, *Reason):
            raise Malformed(f"There is no kind of move {quoted(self.kind)}.")
        return Pick(self.kind) if self.kind in tuple(Pick) else Reason(self.kind)


class Race(Body):
    seed: Seed
    strategies: list[str]
    wins: list[int]
    played: Count
    rounds: int = Field(ge=1, le=50)

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        if not MIN_PLAYERS <= len(self.strategies) == len(set(self.strategies)) <= MAX_PLAYERS:
            raise ValueError("A race needs two or more different strategies.")
        if len(self.wins) != len(self.strategies) or min(self.wins) < 0 or sum(self.wins) > self.played:
            raise ValueError("'wins' must have each strategy's wins in the rounds played.")
        return self


class Motion(Body):
    """A move to put to the vote."""

    record: str
    move: str
    player: int | None = None
    id: Annotated[str, Field(max_length=32)] | None = None


class Ballot(Body):
    id: str


class Vote(Ballot):
    choice: str


class Hands(Ballot):
    legal: int | None = None
    foul: int | None = None


def seat_in(match: Match, player: int | None) -> int | None:
    if player is not None and not 0 <= player < len(match.players):
        raise Malformed(f"'player' must be from 0 to {len(match.players) - 1}.")
    return player
