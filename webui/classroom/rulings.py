"""The rulebook's word on a move. A class needs the reason for a legal one as well."""

from engine.hints.table import shift_sentence
from engine.moves import Move, Play, Shift
from engine.round import Round
from webui.classroom.ports import Json


def ruling(table: Round, move: Move, player: int | None = None) -> Json:
    foul = table.judge(move, player)
    reason = foul.sentence if foul else _why_legal(table, move)
    return {"answer": "foul" if foul else "legal", "reason": reason, "meeting": meeting(table, move)}


def meeting(table: Round, move: Move) -> Json | None:
    """The two cards that a reason compares. On the table, one of them covers the other."""
    if not isinstance(move, Play | Shift) or (top := table.top(move.to)) is None:
        return None
    carried = table.carried(move) if isinstance(move, Shift) else (move.card,)
    return {"card": str(carried[0]), "on": str(top)} if carried else None


def _why_legal(table: Round, move: Move) -> str:
    if isinstance(move, Shift):
        return shift_sentence(table, move)
    if not isinstance(move, Play):
        return "A turn may end at any time."
    if top := table.top(move.to):
        return f"The {move.card.name} is one lower than the {top.name}, and of the other colour."
    if move.to.is_corner:
        return "A King from the hand starts a corner."
    return "An empty side spot takes any card from the hand."
