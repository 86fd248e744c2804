"""From the body of `POST /api/commands` to a command. Each builder's signature is the schema of its fields."""

from collections.abc import Callable
from inspect import signature
from typing import Annotated, Any, Literal

from pydantic import Field, validate_call

from engine.cards import quoted
from engine.events import Deal, EndRound, Leftovers, SetHand, SetPoints, SetStock, SetTurn
from engine.game import commands as c
from engine.game.refusals import Malformed
from engine.match import Match
from engine.moves import CORNERS
from engine.rules import PRESETS, HouseRule, Rules, Scoring
from webui.bodies import STRICT, Body, CardText, MoveText, SpotText, as_malformed, written

Loose = Field(strict=False)  # an enum arrives as its text
Builder = Callable[..., c.Command]
BUILDERS: dict[str, Builder] = {
    "undo": c.Undo,
    "redo": c.Redo,
    "wipe": c.Wipe,
    "ask-hint": c.AskHint,
    "ask-review": c.AskReview,
    "take-win-back": c.TakeWinBack,
    "deal-again": c.DealAgain,
    "no-king": c.NoKing,
    "leave": c.Leave,
    "end-round": lambda: c.Record(EndRound()),
}


class Repeatable(Body):
    id: Annotated[str, Field(max_length=64)] | None = None


class Envelope(Repeatable):
    type: str
    version: str


def command_of(name: str, members: dict[str, Any]) -> c.Command:
    if name not in BUILDERS:
        raise Malformed(f"There is no command {quoted(name)}.")
    build = BUILDERS[name]
    with as_malformed():
        return build(**{field: members[field] for field in signature(build).parameters if field in members})


def _builds(build: Builder) -> None:
    """The command that has the function's name."""
    BUILDERS[build.__name__.replace("_", "-")] = validate_call(config=STRICT)(build)


@_builds
def move(move: MoveText) -> c.Command:
    return c.MakeMove(move)


@_builds
def played(move: MoveText, player: int | None = None) -> c.Command:
    return c.Played(move, player)


@_builds
def missed_play(move: MoveText, player: int) -> c.Command:
    return c.MakeMove(move, player)


@_builds
def missed_draw(player: int) -> c.Command:
    return c.AddDraw(player)


@_builds
def deal(cards: list[CardText], corners: dict[SpotText, CardText] | None = None) -> c.Command:
    kings = corners or {}
    if not all(spot.is_corner for spot in kings):
        raise Malformed("'corners' must have only NE, SE, SW and NW as its keys.")
    return c.Record(Deal(tuple(cards), tuple((corner, kings[corner]) for corner in CORNERS if corner in kings)))


@_builds
def correct_card(spot: SpotText, place: int, card: CardText | None = None) -> c.Command:
    return c.CorrectCard(spot, place, card)


@_builds
def set_turn(player: int) -> c.Command:
    return c.Record(SetTurn(player))


@_builds
def set_count(player: int, count: int) -> c.Command:
    return c.Record(SetHand(player, count))


@_builds
def set_stock(count: int) -> c.Command:
    return c.Record(SetStock(count))


@_builds
def leftovers(player: int, cards: list[CardText], round: int | None = None) -> c.Command:
    return c.Record(Leftovers(player, tuple(cards)), round)


@_builds
def set_points(player: int, points: int, round: int | None = None) -> c.Command:
    return c.Record(SetPoints(player, points), round)


@_builds
def settle_foul(answer: Literal["take-back", "allow", "misread", "in-turn"], card: CardText | None = None) -> c.Command:
    return c.SettleFoul(c.FoulAnswer(answer), card)


@_builds
def set_rule(rule: Annotated[HouseRule, written(HouseRule.parse)], on: bool) -> c.Command:
    return c.SetRule(rule, on)


@_builds
def answer(choice: int) -> c.Command:
    return c.Answer(choice)


@_builds
def decline(offer: str) -> c.Command:
    return c.Decline(offer)


@_builds
def pause(on: bool) -> c.Command:
    return c.Pause(on)


@_builds
def allow_hints(players: list[int]) -> c.Command:
    return c.AllowHints(frozenset(players))


@_builds
def be_gentle(players: list[int]) -> c.Command:
    return c.BeGentle(frozenset(players))


@_builds
def mute(on: bool) -> c.Command:
    return c.Mute(on)


@_builds
def free_seat(player: int) -> c.Command:
    return c.FreeSeat(player)


@_builds
def enter_hand(cards: list[CardText]) -> c.Command:
    return c.EnterHand(tuple(cards))


@_builds
def try_turn(turn: int, moves: list[MoveText]) -> c.Command:
    return c.TryTurn(turn, tuple(moves))


@_builds
def hand_over(player: int) -> c.Command:
    return c.HandOver(player)


@_builds
def pace(pace: Annotated[c.Pace, Loose]) -> c.Command:
    return c.SetPace(pace)


@_builds
def new_match(
    players: list[str],
    rules: list[str] | None = None,
    scoring: str | None = None,
    target: int | None = None,
    rounds: int | None = None,
    sides: list[SpotText | None] | None = None,
    preset: str = "standard",
    levels: list[Annotated[c.Level, Loose] | None] | None = None,
    pace: Annotated[c.Pace, Loose] = c.Pace.STEADY,
) -> c.Command:
    if preset not in PRESETS:
        raise Malformed(f"{quoted(preset)} is not a preset; expected {', '.join(PRESETS)}.")
    named = PRESETS[preset]
    house = Rules.parse(",".join([*named.rules, *(rules or ())]))
    match = Match(tuple(players), house, Scoring.parse(scoring or named.scoring), target, rounds)
    seated = tuple(sides or [None] * len(players))
    if len(seated) != len(players) or any(side and side.is_corner for side in seated):
        raise Malformed("'sides' must have N, E, S, W or null for each player.")
    return c.NewMatch(match, seated, levels=tuple(levels or ()), pace=pace)
