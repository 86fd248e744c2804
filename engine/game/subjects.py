"""How a call's pictures name it, so that they stay with it when the events around it are mended."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.events import Event, Moved
from engine.match import Entry, Match, shared_start
from engine.moves import Play
from engine.referee import Question

# What it costs to explain an event as put in later, as corrected, or as taken out.
PUT_IN, CORRECTED, TAKEN_OUT = 2, 4, 5


def foul_subject(match: Match, foul: Entry) -> str:
    alike = [entry for entry in match.fouls if entry.move == foul.move]
    return f"foul {match.round_number} {foul.move} {alike.index(foul) + 1}"


def foul_subjects(match: Match, foul: Entry) -> Iterator[str]:
    """Its own, and then the one that it had if it was called before its suit was known."""
    yield foul_subject(match, foul)
    if isinstance(move := foul.move, Play):
        suitless = replace(move, card=move.card.kind)
        alike = [
            e for e in match.fouls if isinstance(e.move, Play) and replace(e.move, card=e.move.card.kind) == suitless
        ]
        yield f"foul {match.round_number} {suitless} {alike.index(foul) + 1}"


def question_subject(match: Match, question: Question) -> str:
    """It lists the round's events so far."""
    return f"asked {match.round_number} {json.dumps(_sketches(match))}\n{question.subject}"


def step_asked_at(match: Match, subject: str) -> int | None:
    """How many events after the deal that question now comes, if it was asked in the match's last round."""
    if not subject.startswith(start := f"asked {match.round_number} ["):
        return None
    then, now = json.loads(subject[len(start) - 1 :].partition("\n")[0]), _sketches(match)
    shared = shared_start(then, now)
    return shared + _likest_start(then[shared:], now[shared:])


def _sketches(match: Match) -> list[str]:
    return list(map(_sketch, match.events[match.round_start + 1 :]))


def _sketch(event: Event) -> str:
    if not isinstance(event, Moved):
        return type(event).__name__
    move = replace(event.move, card=event.move.card.kind) if isinstance(event.move, Play) else event.move
    return f"{event.player} {move}"


def _likest_start(then: Sequence[str], now: Sequence[str]) -> int:
    """The length of the start of `now` that the fewest edits make of `then`."""
    costs = [PUT_IN * length for length in range(len(now) + 1)]
    for old in then:
        above, costs = costs, [costs[0] + TAKEN_OUT]
        for place, new in enumerate(now):
            costs.append(min(above[place] + _unlikeness(old, new), above[place + 1] + TAKEN_OUT, costs[-1] + PUT_IN))
    return min(range(len(costs)), key=lambda length: (costs[length], -length))


def _unlikeness(old: str, new: str) -> int:
    """A correction changes the player or the card, and keeps the pile."""
    same_pile = ">" in old and old.partition(">")[2] == new.partition(">")[2]
    return 0 if old == new else CORRECTED if same_pile else PUT_IN + TAKEN_OUT
