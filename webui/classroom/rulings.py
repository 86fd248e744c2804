"""The rulebook's word on a move. A class needs the reason for a legal one as well."""

from engine.hints.table import shift_sentence
from engine.moves import Move, Play, Shift
from engine.round import Round
from webui.classroom.ports import Json


def ruling(table: Round, move: Move, player: int | None = None) -> Json:
    if foul := table.judge(move, player):
        return {"answer": "foul", "reason": foul.sentence}
    return {"answer": "legal", "reason": _why_legal(table, move)}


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
