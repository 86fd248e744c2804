"""What a change is worth saying aloud. Undo and corrections never sound a play or a foul again."""

from collections.abc import Iterable
from typing import Protocol

from engine.fouls import Foul
from engine.game.words import move_words, sentence
from engine.match import Match
from engine.moves import EndTurn, Move
from engine.referee import Verdict
from firmware.panel import Cue

MOST_SPOKEN_MOVES = 3

CORRECTION = "correction"  # what the page calls words that have no sound

Said = tuple[Cue | None, str]


class Call(Protocol):
    @property
    def move(self) -> Move: ...

    @property
    def foul(self) -> Foul | None: ...


def verdict_said(verdict: Verdict) -> list[Said]:
    """What changes an earlier announcement is put in words, with no sound."""
    names, late = verdict.match.players, [call for call in verdict.calls if call.late and not call.foul]
    struck = [f"{names[call.player]}'s {'foul' if call.foul else move_words(call.move)}" for call in verdict.withdrawn]
    added = [f"{names[call.player]}'s {move_words(call.move)}" for call in late]
    changes = [f"{what}: {', '.join(each)}." for what, each in (("Taken off", struck), ("Put in", added)) if each]
    news = calls_said((call for call in verdict.calls if call not in late), verdict.match)
    return [(None, " ".join(changes)), *news] if changes else news


def calls_said(calls: Iterable[Call], match: Match) -> list[Said]:
    """One sound of each kind, however many plays were made under one arm."""
    calls = tuple(calls)
    if fouls := [call.foul for call in calls if call.foul]:
        return [(Cue.FOUL, f"Foul. {fouls[-1].sentence}")]
    plays = [sentence(move_words(call.move)) for call in calls if not isinstance(call.move, EndTurn)]
    said: list[Said] = []
    if plays:
        said.append((Cue.PLAY, " ".join(plays) if len(plays) <= MOST_SPOKEN_MOVES else f"{len(plays)} plays."))
    if len(plays) < len(calls) and match.round and match.round.turn is not None:
        said.append((Cue.TURN, f"{match.players[match.round.turn]}'s turn."))
    return said


def round_said(before: Match, after: Match) -> list[Said]:
    table = after.round
    if table is None:
        return []
    if table.turn is not None and after.round_number > before.round_number:
        return [(Cue.TURN, f"Round {after.round_number}. {after.players[table.turn]} starts.")]
    if table.winner is not None and before.round and before.round.winner is None:
        return [(Cue.WIN, f"{after.players[table.winner]} wins the round!")]
    return []
