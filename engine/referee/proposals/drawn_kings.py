"""A King that goes to a corner straight after its player's draw, though the turn has moved on."""

from __future__ import annotations

from engine.events import Moved
from engine.match import Match
from engine.moves import EndTurn, Move
from engine.referee.scans.scan import Scan
from engine.referee.waivers import under
from engine.rules import HouseRule

RULE = HouseRule.DRAWN_KING_AT_ONCE


def drawer_of(match: Match, scan: Scan) -> int | None:
    """Who may have laid one in this scan."""
    table = match.steps[_moment(match, scan)].round
    return table.just_drew if table else None


def with_drawn_king(match: Match, scan: Scan, move: Move) -> Match | None:
    """None where that would be a foul, or make one."""
    position = _moment(match, scan)
    if (drawer := drawer_of(match, scan)) is None:
        return None
    king = under(RULE, match.steps[position].rules, Moved(drawer, move))
    after = match.rewritten((*match.events[:position], *king, *match.events[position:]))
    return after if len(after.fouls) == len(match.fouls) else None


def _moment(match: Match, scan: Scan) -> int:
    """Its place among the events. Scans go by which arm left first, so it may belong before the next player's plays."""
    position = len(match.events)
    while scan.overlaps and isinstance(event := match.events[position - 1], Moved) and event.move != EndTurn():
        position -= 1
    return position
