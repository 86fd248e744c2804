"""From a match and one hand to what that player knows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from engine.cards import Card
from engine.hints.beliefs import Tells
from engine.hints.features import OPPONENTS, Outlook
from engine.hints.packed import ONES, Positions, pack
from engine.hints.styles import Turns
from engine.hints.value import shipped
from engine.match import Match
from engine.moves import EndTurn, Play
from engine.round import Round
from engine.rules import HouseRule

_TURNS_REMEMBERED = 120  # more than a round has, unless everybody passes for ever


def outlook_of(match: Match, hand: Sequence[Card]) -> Outlook:
    """For the player whose turn it is."""
    table = match.round
    assert table is not None
    assert table.turn is not None
    seats = [(table.turn + ahead) % len(table.players) for ahead in range(1, OPPONENTS + 1)]
    sizes, stock = np.zeros((1, OPPONENTS), dtype=np.int64), table.stock
    for ahead in range(len(table.players) - 1):
        # Drawing first is the same as having drawn at the end of the turn before.
        owed = int(table.rules.draws_first and stock > 0)
        sizes[0, ahead], stock = max(table.hands[seats[ahead]], 1) + owed, stock - owed
    tells = tells_of(match)
    outlook = Outlook.of(
        Positions.of([(table, hand)]),
        np.array([2 * ONES - pack([*table.table_cards(), *hand])]),
        np.array([stock]),
        sizes,
        tells.take(np.array([seats])),
        tells.silence()[[table.turn]],
        np.array([HouseRule.FORCED_KINGS in table.rules]),
        np.array([HouseRule.DRAW_ONLY_IF_STUCK in table.rules]),
    )
    return outlook._replace(has_played=np.array([table.played_card]))


def tells_of(match: Match) -> Tells:
    tells = Tells.blank(len(match.players))
    for player, before, after, played in list(_finished_turns(match))[-_TURNS_REMEMBERED:]:
        tables = (Positions.of([(table, ())]) for table in (before, after))
        facts = np.array([[pack(played)], [after.hands[player]], [before.stock]])
        tells.note_turn((np.array([player]),), Turns._make((*tables, *facts)), shipped().habits)
    return tells


def _finished_turns(match: Match) -> Iterator[tuple[int, Round, Round, list[Card]]]:
    """The player, the table before and after their plays, and the cards that they laid."""
    began: Round | None = None
    laid: list[tuple[int, Card]] = []
    for entry in match.entries:
        table = match.steps[entry.position].round
        if table is None or not entry.stands:
            continue
        began = began or table
        if isinstance(entry.move, Play):
            laid.append((entry.player, entry.move.card))
        elif isinstance(entry.move, EndTurn):
            yield entry.player, began, table, [card for player, card in laid if player == entry.player]
            began, laid = None, []
