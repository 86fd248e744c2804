"""One scan: why the table may have changed, and how its spots looked before and after."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto

from engine.referee.observation.hands import NO_HAND, Handwork
from engine.referee.observation.piles import Looks
from engine.referee.observation.seats import Arm
from engine.referee.sighting import Reach


class Cause(Enum):
    HAND = auto()
    CHANGE = auto()  # a spot reads differently, and no hand was seen
    GAP = auto()  # the table was not watched
    BUTTON = auto()


@dataclass(eq=False)
class Scan:
    """Spots are given by their number in Spot order."""

    cause: Cause
    t: float  # when it was heard of
    waited: float = 0.0  # seconds before that, at which its hand left
    reaches: dict[int, Reach] = field(default_factory=dict)  # several, where a hand was lost and found again
    reach: Reach | None = None  # all of those as one
    hand: Handwork = NO_HAND
    arm: Arm | None = None
    crowded: bool = False  # the deed may be another arm's: one was in at the same time, or this one hardly stayed
    accompanied: bool = False  # another arm was still in when this one left
    beside: Arm | None = None  # one that was over the same pile at the same time, and may have done the deed
    overlaps: bool = False  # its hand was among the piles before that of the last scan had left
    unwatched: float = 0.0  # seconds
    lapse: float = 0.0  # the longest since the last deed
    before: dict[int, Looks] = field(default_factory=dict)
    outdated: set[int] = field(default_factory=set)  # the spots that a hand has been at since those looks
    after: dict[int, Looks] = field(default_factory=dict)  # for each spot that was touched or has changed
    unchecked: set[int] = field(default_factory=set)  # other spots that it may have changed, and that are hidden
    edition: int = 0  # goes up when other moves may have become worth proposing

    @property
    def left_at(self) -> float:
        return self.t - self.waited

    def has_lost(self, spot: int, top: int) -> bool:
        """Whether this card may have left the spot."""
        before, after = self.before[spot], self.after[spot]
        if before.is_new(top):
            return False
        return not after or (all(seen.kind != top for seen in after.usual.seen) and not after.usual.view.unreadable)

    @property
    def shows_change(self) -> bool:
        return any(looks and self.before[spot].differ_from(looks.usual) for spot, looks in self.after.items())

    def absorb(self, earlier: Scan) -> None:
        """Take over all that was seen in the scan before, which is left empty."""
        self.reaches = earlier.reaches | self.reaches
        self.outdated = (self.outdated - earlier.after.keys()) | earlier.outdated
        self.before, self.after = self.before | earlier.before, earlier.after | self.after
        self.unchecked = (self.unchecked | earlier.unchecked) - self.after.keys()
        earlier.cause, earlier.reach, earlier.arm, earlier.hand = Cause.CHANGE, None, None, NO_HAND
        earlier.reaches, earlier.after, earlier.unchecked = {}, {}, set()
