"""What the watcher leaves out when it is short of time. It always follows the hands."""

from enum import IntEnum

# In bytes shown to the card reader's nets, of which about 12 million take as long as a pass of the reference net.
WORK_A_SECOND, WORK_AT_ONCE = 3.0e6, 1.0e6


class Haste(IntEnum):
    NONE = 0
    SOME = 1  # two piles are read afresh in a frame; further looks, surveys and checks of the picture wait
    MORE = 2  # and a table that has not been found is looked for less often
    MUCH = 3  # and only five frames a second are tracked, which loses quick draws
    UTMOST = 4  # for a frame of which only the miniature was kept: nothing is read, and no hand gets a close look

    @classmethod
    def when_behind(cls, seconds: float) -> "Haste":
        return cls.NONE if seconds < 0.25 else cls.SOME if seconds < 0.8 else cls.MORE if seconds < 5.0 else cls.MUCH


class Budget:
    """Spreads a burst of reading over the next frames. It goes by work and not by the clock, so a replay repeats."""

    def __init__(self, t: float, work: float) -> None:
        self._t, self._work = t, work
        self._left = 3 * WORK_A_SECOND  # to find the table with

    def haste(self, t: float, work: float) -> Haste:
        """`work` is all that the reader has done so far."""
        earned = min(self._left + (t - self._t) * WORK_A_SECOND, max(self._left, WORK_AT_ONCE))
        self._t, self._work, self._left = t, work, max(earned - (work - self._work), -WORK_A_SECOND)
        return Haste.SOME if self._left < 0 else Haste.NONE
