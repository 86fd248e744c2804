"""The calls that a change is worth, and how they sound. Undo and corrections never sound a play or a foul again."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from engine.game.snapshot import Announcement, CallKind, PublicCall
from engine.game.words import foul_title, move_words, sentence, table_before
from engine.match import Match
from engine.moves import EndTurn, Shift
from engine.referee import Question
from engine.referee.verdict import Call
from engine.round import Round
from firmware.panel import Cue

MOST_SPOKEN_MOVES = 3
MOST_KEPT = 500  # calls, for a listener that has fallen behind. A round has about 70
CUES = {
    CallKind.PLAY: Cue.PLAY,
    CallKind.TURN: Cue.TURN,
    CallKind.FOUL: Cue.FOUL,
    CallKind.WIN: Cue.WIN,
    CallKind.QUESTION: Cue.UNSURE,
}


class Announcer:
    """Numbers the calls and keeps the last ones. `latest` is what a page says of the last change."""

    def __init__(self) -> None:
        self.calls: tuple[PublicCall, ...] = ()
        self.latest: Announcement | None = None
        self.made = 0

    def announce(self, calls: Sequence[PublicCall]) -> list[Cue]:
        """All the calls of one change. Gives the buzzer's part."""
        if calls:
            self.calls, self.made = (*self.calls, *calls)[-MOST_KEPT:], self.made + len(calls)
            words = " ".join(call.words for call in _in_brief(calls))
            self.latest = Announcement(self.made, next(reversed(cues_of(calls)), CallKind.CORRECTION), words)
        return cues_of(calls)

    def forget(self) -> None:
        self.calls, self.latest = (), None


def addressed(calls: Sequence[PublicCall], listener: str) -> list[str]:
    """For one player who does not see the others' hands move, and so is told who did each thing."""
    own = {CallKind.TURN: "Your turn.", CallKind.WIN: "You win the round!", CallKind.CORRECTION: "Taken back."}

    def words(call: PublicCall) -> str:
        if call.kind is CallKind.PLAY:
            who = "You" if call.player == listener else call.player
            did = "moved" if isinstance(call.move, Shift) else "played"
            return f"{who} {did} {call.words[0].lower()}{call.words[1:]}"
        return own.get(call.kind, call.words) if call.player == listener else call.words

    return list(map(words, _in_brief(calls)))


def cues_of(calls: Sequence[PublicCall]) -> list[Cue]:
    return [Cue.GENTLE if call.gentle else CUES[call.kind] for call in _in_brief(calls) if not call.quiet]


def move_calls(match: Match, calls: Sequence[Call], gentle: Container[int] = ()) -> list[PublicCall]:
    """For moves that the match has just gained. One that belongs before others is left to `correction_calls`."""
    made, names = [], match.players
    for call, table in calls_with_tables(
        match, [call for call in calls if (call.foul or not call.late) and not call.naming]
    ):
        name = names[call.player]
        if call.foul:
            soft, accused = call.player in gentle, name if call.named else None
            words = f"{foul_title(call.foul, accused, gentle=soft)}. {call.foul.sentence}"
            made.append(PublicCall(CallKind.FOUL, words, accused, call.move, gentle=soft))
        elif not isinstance(call.move, EndTurn):
            made.append(PublicCall(CallKind.PLAY, sentence(move_words(table, call.move)), name, call.move))
        elif call is not calls[-1] or _turn(match):
            following = names[(call.player + 1) % len(names)]
            made.append(PublicCall(CallKind.TURN, f"{following}'s turn.", following, call.move))
    return made


def correction_calls(
    before: Match, after: Match, calls: Sequence[Call], withdrawn: Sequence[Call], gentle: Container[int] = ()
) -> list[PublicCall]:
    """What changes an earlier call is put in words, with no sound."""
    late = [call for call in calls if call.late and not call.foul]
    made = []
    for change, match, changed in (("Taken off", before, withdrawn), ("Put in", after, late)):
        for call, table in calls_with_tables(match, changed):
            name = match.players[call.player]
            what = "the foul" if call.foul and call.player not in gentle else move_words(table, call.move)
            words, whose = (f"{change} for {name}: {what}.", name) if call.named else (f"{change}: {what}.", None)
            made.append(PublicCall(CallKind.CORRECTION, words, whose, call.move, quiet=True))
    for call in (call for call in calls if call.naming and call.player not in gentle):
        name = after.players[call.player]
        made.append(PublicCall(CallKind.CORRECTION, f"That foul was {name}'s.", name, call.move, quiet=True))
    winner = before.round.winner if before.round and before.round_number == after.round_number else None
    if winner is not None and _turn(after):
        name = before.players[winner]
        made.append(PublicCall(CallKind.CORRECTION, f"{name} has not won yet. Play goes on.", name, quiet=True))
    return made


def taking_back_calls(before: Match, after: Match) -> list[PublicCall]:
    lifted = {(entry.position, entry.move) for entry in after.fouls if not entry.stands}
    made = []
    for entry in (entry for entry in before.lying if (entry.position, entry.move) in lifted):
        words, name = move_words(table_before(before, entry), entry.move), before.players[entry.player]
        whose = name if entry.named else None
        made.append(PublicCall(CallKind.CORRECTION, f"Taken back: {words}.", whose, entry.move, quiet=True))
    return made


def fouls_that_appear(before: Match, after: Match) -> list[Call]:
    """Those that a corrected card makes of moves which were not fouls."""
    known = {(entry.player, entry.move) for entry in before.fouls}
    new = (entry for entry in after.lying if (entry.player, entry.move) not in known)
    return [Call(entry.player, entry.move, entry.foul) for entry in new if len(after.lying) > len(before.lying)]


def round_calls(before: Match, after: Match, made: Sequence[PublicCall] = ()) -> list[PublicCall]:
    """A deal, the round's end, or a turn that has moved in a way that the calls `made` so far do not tell."""
    table, name = after.round, _turn(after)
    if table is None:
        return []
    if name and after.round_number > before.round_number:
        which = "A new match" if after.round_number == 1 else f"Round {after.round_number}"
        return [PublicCall(CallKind.TURN, f"{which}. {name} starts.", name)]
    if name:
        told = next((call.player for call in reversed(made) if call.kind is CallKind.TURN), _turn(before))
        return [] if name == told else [PublicCall(CallKind.TURN, f"{name}'s turn.", name, quiet=True)]
    if table.winner is None:
        return [PublicCall(CallKind.OVER, "The round is over, with no winner.", quiet=True)] if _turn(before) else []
    winner = after.players[table.winner]
    known = before.round is None or before.round.winner == table.winner
    return [] if known else [PublicCall(CallKind.WIN, f"{winner} wins the round!", winner)]


def question_calls(question: Question | None, asked: Question | None) -> list[PublicCall]:
    if question is None or question == asked or (question.quiet and not question.notice):
        return []
    return [PublicCall(CallKind.NOTICE if question.notice else CallKind.QUESTION, question.text, quiet=question.notice)]


def _in_brief(calls: Sequence[PublicCall]) -> list[PublicCall]:
    """One sound of each kind, however many plays were made under one arm. A foul is all that matters of them."""
    last = {call.kind: call for call in calls}
    plays = [call.words for call in calls if call.kind is CallKind.PLAY]
    if plays:
        words = " ".join(plays) if len(plays) <= MOST_SPOKEN_MOVES else f"{len(plays)} plays."
        last[CallKind.PLAY] = replace(last[CallKind.PLAY], words=words)
    left_out = {CallKind.CORRECTION, *((CallKind.PLAY, CallKind.TURN) if CallKind.FOUL in last else ())}
    corrections = [call for call in calls if call.kind is CallKind.CORRECTION]
    return corrections + [last[kind] for kind in CallKind if kind in last and kind not in left_out]


def calls_with_tables(match: Match, calls: Sequence[Call]) -> Iterator[tuple[Call, Round]]:
    """Each with the table before it. They are in the match's order, and the last of their like in it."""
    entries, tables = reversed(match.entries), []
    for call in reversed(calls):
        entry = next(entry for entry in entries if (entry.player, entry.move) == (call.player, call.move))
        tables.append(table_before(match, entry))
    return zip(calls, reversed(tables), strict=True)


def _turn(match: Match) -> str | None:
    return None if match.round is None or match.round.turn is None else match.players[match.round.turn]
