"""Moves, places and hints as JSON, each with the words and the cards that a page shows for it."""

from collections.abc import Iterable
from typing import Any

from engine.game.words import move_words, with_tables
from engine.hints.advice import Hint
from engine.hints.table import table_hints
from engine.moves import SPOTS, EndTurn, Move, Play
from engine.naming import landing, pile_name
from engine.round import Round

Json = dict[str, Any]


def move_state(table: Round, move: Move) -> Json:
    """From the table before it. `card` is the one played, or the lowest of those moved, and `onto` what it covers."""
    card = onto = None
    if not isinstance(move, EndTurn):
        card = move.card if isinstance(move, Play) else next(iter(table.carried(move)), None)
        onto = table.top(move.to)
    return {"move": str(move), "words": move_words(table, move), "card": card and str(card), "onto": onto and str(onto)}


def piles_state(table: Round) -> Json:
    return {spot.value: texts(table.pile(spot)) for spot in SPOTS}


def places_state(table: Round | None) -> Json:
    piles = table.piles if table else ((),) * len(SPOTS)
    return {spot.value: {"name": pile_name(piles, spot), "landing": landing(piles, spot)} for spot in SPOTS}


def tips_state(table: Round) -> Json:
    """Spots that take the same cards are listed together."""
    hints, fits = table_hints(table), dict[str, Json]()
    for fit in sorted(hints.fits, key=lambda fit: -fit.kinds[0].rank if fit.kinds else 0):
        fitting = fits.setdefault(fit.text, {"words": fit.text, "kinds": texts(fit.kinds), "onto": []})
        fitting["onto"] += texts(table.pile(fit.spot)[-1:])
    return {
        "shifts": [{**move_state(table, shift.move), "sentence": shift.sentence} for shift in hints.shifts],
        "fits": list(fits.values()),
    }


def hint_state(table: Round, hint: Hint) -> Json:
    return {
        "moves": texts(hint.moves),
        "steps": turn_state(table, hint.moves),
        "reasons": hint.reasons,
        "nudge": hint.nudge,
        "nudge_reason": hint.nudge_reason,
        "reason": hint.reason,
        "chance": hint.chance,
    }


def texts(things: Iterable[object]) -> list[str]:
    return [str(thing) for thing in things]


def turn_state(table: Round, moves: Iterable[Move]) -> list[Json]:
    return [move_state(*step) for step in with_tables(table, moves)]
