"""The pupils' vote on a move: one question at a time, and one vote a phone. Nothing of it is stored."""

import secrets
import threading
from collections import Counter
from dataclasses import dataclass, field

from engine.game.refusals import Malformed, Refusal, Stale
from engine.match import Match
from engine.moves import Move
from engine.summary import summarise
from webui.classroom.ports import Json
from webui.classroom.rulings import ruling

CHOICES = ("legal", "foul")
MOST_VOTERS = 500


@dataclass
class _Ballot:
    id: str
    question: Json
    ruling: Json
    votes: dict[str, str] = field(default_factory=dict)  # by phone
    hands: dict[str, int] | None = None  # counted as the vote closes


class Poll:
    def __init__(self) -> None:
        self._ballot: _Ballot | None = None
        self._lock = threading.Lock()

    def open(self, match: Match, move: Move, player: int | None) -> None:
        """The answer is the rulebook's, whatever the camera made of the move."""
        table = match.round
        if table is None or table.turn is None:
            raise Refusal("There is no round in play to vote on.")
        answer = ruling(table, move, player)
        mover = match.players[table.turn if player is None else player]
        with self._lock:
            question = {"table": summarise(match), "move": str(move), "player": mover}
            self._ballot = _Ballot(secrets.token_hex(4), question, answer)

    def close(self) -> None:
        with self._lock:
            self._ballot = None

    def vote(self, ballot_id: str, phone: str, choice: str) -> None:
        """A second vote from one phone replaces its first."""
        if choice not in CHOICES:
            raise Malformed("'choice' must be legal or foul.")
        with self._lock:
            ballot = self._current(ballot_id)
            if ballot.hands is not None:
                raise Refusal("The vote has closed.")
            if phone not in ballot.votes and len(ballot.votes) >= MOST_VOTERS:
                raise Refusal(f"A vote takes at most {MOST_VOTERS} phones.")
            ballot.votes[phone] = choice

    def reveal(self, ballot_id: str, hands: dict[str, int]) -> None:
        if not all(0 <= count <= MOST_VOTERS for count in hands.values()):
            raise Malformed(f"A show of hands is a number from 0 to {MOST_VOTERS}.")
        with self._lock:
            self._current(ballot_id).hands = hands

    def state(self, phone: str) -> Json:
        """Until the vote closes, nobody is told the answer or how the phones are leaning."""
        with self._lock:
            ballot = self._ballot
            if ballot is None:
                return {"id": None}
            state = {"id": ballot.id, **ballot.question, "phones": len(ballot.votes), "yours": ballot.votes.get(phone)}
            if ballot.hands is None:
                return state | {"result": None}
            votes = Counter(ballot.votes.values())
            tally = {choice: votes[choice] + ballot.hands[choice] for choice in CHOICES}
            return state | {"result": {"tally": tally, **ballot.ruling}}

    def _current(self, ballot_id: str) -> _Ballot:
        if self._ballot is None or self._ballot.id != ballot_id:
            raise Stale
        return self._ballot
