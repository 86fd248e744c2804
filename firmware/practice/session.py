"""The table's session, with a dealer for its input where the real one has a referee."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from random import Random

from engine.game import commands as c
from engine.game.history import History
from engine.game.refusals import Refusal
from engine.game.roles import Role, Roles, check_allowed
from engine.game.snapshot import Announcement, CallKind, Device, PublicCall
from engine.match import Match
from engine.moves import Spot
from engine.practice.game import PracticeGame
from engine.practice.view import PracticeView, seat_token
from engine.referee.verdict import calls_between
from firmware.game.announcing import addressed, cues_of
from firmware.game.coaching import Coach, Worker
from firmware.game.session import Effects, Session
from firmware.practice.computers import THINKING_SECONDS, Computers, seconds_until_news
from firmware.practice.notes import DealerNote
from firmware.store import Saved


def saved_game(
    game_id: str, match: Match, note: DealerNote, phones: Mapping[int, str], requests: Sequence[str] = ()
) -> Saved:
    """Each person's seat that has no phone waits for one."""
    free = (seat for seat, level in enumerate(note.levels) if not level and seat not in phones)
    roles = {"seats": phones, "invites": {seat: seat_token(game_id, seat) for seat in free}}
    notes = {"dealer": note.model_dump(), "roles": roles, "requests": requests, "choices": {"reports": False}}
    return Saved(game_id, match, notes)


class PracticeSession(Session):
    """Seats are free only before the deal, so no phone ever comes by a hand that was another's."""

    def __init__(self, saved: Saved, worker: Worker, rng: Random, now: float) -> None:
        assert saved.match
        assert saved.match_id
        note = DealerNote.model_validate(saved.notes["dealer"])
        self.id, self.game, self._rng = saved.match_id, note.game(saved.match), rng
        self._answers: deque[Callable[[], None]] = deque()  # from the worker's thread
        self._computers = Computers(worker, self._answers.append)
        coach = Coach(worker, self._answers.append, urgent=False)
        super().__init__(replace(saved, history=History()), (), coach, lambda: None, lambda: None)
        self._boot, self._changes, self._changed_at = self.id, note.changes, now
        self._called = saved.match  # as far as its calls have been made
        self._before: PracticeGame | None = None  # the last change, with its calls
        self._calls: list[PublicCall] = []

    @property
    def roles(self) -> Roles:
        return self._seating.roles

    @property
    def _hands(self) -> PracticeGame:
        return self.game

    def advance(self, now: float) -> bool:
        """Makes a computer's move if one is due, and says whether it did."""
        self._computers.think(self.game)
        while self._answers:
            self._answers.popleft()()
        game = self._computers.step(self.game, now - self._changed_at)
        if moved := game is not self.game:
            self._become(game, now)
            self._computers.think(game)
        return moved

    def finish(self) -> tuple[Saved, Effects]:
        saved, effects = super().finish()
        note = DealerNote.of(self.game, self._changes).model_dump()
        return replace(saved, notes={**saved.notes, "dealer": note}, history=None), effects

    def view(self, phone: str, serial: int, device: Device, now: float) -> PracticeView:
        game, seat, whole = self.game, self.roles.of(phone).seat, self.snapshot(serial, device)
        assert seat is not None
        own = replace(
            whole,
            sides=(Spot.S,) * len(game.levels),
            hinted=frozenset(),
            can_undo=game.can_undo(seat),
            announcement=self._announcement(seat),
            private={seat: whole.private[seat]},
        )
        wait = THINKING_SECONDS if own.private[seat].thinking else seconds_until_news(game, now - self._changed_at)
        free, moves = tuple(self.roles.invites), game.legal_moves(seat)
        return PracticeView(own, wait, seat, game.levels, free, game.deciding, moves, game.pace)

    def _check_allowed(self, role: Role, command: c.Command) -> None:
        check_allowed(role, command, role.seat)  # whose go it is, the dealer says

    def _carry_out(self, command: c.Command, phone: str, seat: int | None, t: float) -> None:
        game = self.game
        if isinstance(command, c.AskHint) and game.deciding is not None:
            raise Refusal("Hints are for your own turn.")
        if isinstance(command, c.TakeSeat | c.AskHint | c.AskReview | c.TryTurn):
            super()._carry_out(command, phone, seat, t)
        else:
            assert seat is not None
            game = game.after(seat, command, self._rng)
        if game.dealer is None and self.roles.invites.keys().isdisjoint(game.people):
            game = game.dealt(self._rng)
        if replace(game, pace=self.game.pace) != self.game:
            self._become(game, t)
        self.game = game

    def _become(self, game: PracticeGame, now: float) -> None:
        self._before, self.game, self._calls = self.game, game, []
        self._playing().match, self._changes, self._changed_at = game.match, self._changes + 1, now
        if game.deciding is None:  # until then, the next turn has not begun
            called = game.setup if self._before.match.over and not game.match.over else self._called
            self._announce(called, None, *calls_between(called, game.match))
            self._called = game.match
        for seat in set(self._before.people) - set(game.people):
            words = f"{game.match.players[seat]} has left, and a computer plays on."
            self._say([PublicCall(CallKind.NOTICE, words, quiet=True)])
            self._seating.free(seat)
            self._coach.drop(seat)

    def _say(self, calls: Iterable[PublicCall]) -> None:
        self._calls += calls

    def _announcement(self, seat: int) -> Announcement | None:
        """Of hidden cards, it names only the one that this seat has drawn."""
        before, after = self._before and self._before.dealer, self.game.dealer
        if self._before is None or after is None:
            return None
        drew = before and before.deck is after.deck and len(after.stock) < len(before.stock)
        drawn = set(after.hands[seat]) - set(before.hands[seat]) if before and drew else ()
        words = [*(f"You drew the {card.name}." for card in drawn), *addressed(self._calls, after.match.players[seat])]
        return Announcement(self._changes, next(reversed(cues_of(self._calls)), CallKind.CORRECTION), " ".join(words))
