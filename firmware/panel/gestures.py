"""Turns the presses of one button into commands. How long it was held is judged when it is let go."""

from dataclasses import dataclass

from firmware.settings import MOST_SEATS

HOLD_SECONDS = 1.5
CHOOSE_SECONDS = 5.0
HOST_SECONDS = 10.0
STUCK_SECONDS = 20.0  # something is lying on the button
CHOOSING_PATIENCE = 20.0
FEWEST_PLAYERS = 2


@dataclass(frozen=True)
class Tap:
    """End the turn."""


@dataclass(frozen=True)
class Hold:
    """Undo."""


@dataclass(frozen=True)
class HostProof:
    """Somebody at the table vouches for the phone that is asking to be the host."""


@dataclass(frozen=True)
class Start:
    """Begin a new match."""

    players: int


Gesture = Tap | Hold | HostProof | Start


class GestureReader:
    def __init__(self) -> None:
        self.choosing: int | None = None  # the number of players on offer
        self._pressed_at: float | None = None
        self._released_at = 0.0
        self._marks_passed = 0

    @property
    def under_way(self) -> bool:
        """Whether the passing of time can change anything."""
        return self._pressed_at is not None or self.choosing is not None

    def press(self, now: float) -> None:
        self._pressed_at = now
        self._marks_passed = 0

    def release(self, now: float, seats: int) -> Gesture | None:
        """`seats` is the number of players in the match, or 0 with none."""
        if self._pressed_at is None:
            return None
        held = now - self._pressed_at
        self._pressed_at, self._released_at = None, now
        offered, self.choosing = self.choosing, None
        if held >= HOST_SECONDS:
            return HostProof() if held < STUCK_SECONDS else None
        if offered is not None:
            if held >= HOLD_SECONDS:
                return Start(offered)
            self.choosing = offered + 1 if offered < MOST_SEATS else FEWEST_PLAYERS
        elif held >= CHOOSE_SECONDS or (held < HOLD_SECONDS and seats == 0):
            self.choosing = seats or FEWEST_PLAYERS
        else:
            return Hold() if held >= HOLD_SECONDS else Tap()
        return None

    def advance(self, now: float) -> bool:
        """Lets time pass. True when a held button has just reached its next meaning."""
        if self._pressed_at is None:
            if now - self._released_at >= CHOOSING_PATIENCE:
                self.choosing = None
            return False
        before = self._marks_passed
        self._marks_passed = sum(
            now - self._pressed_at >= mark for mark in (HOLD_SECONDS, CHOOSE_SECONDS, HOST_SECONDS)
        )
        return self._marks_passed > before
