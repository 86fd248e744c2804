"""What the watcher leaves out when it has fallen behind the camera. It always follows the hands."""

from enum import IntEnum


class Haste(IntEnum):
    NONE = 0
    SOME = 1  # further looks at a pile wait, and so does the stock
    MUCH = 2  # and only five frames a second are tracked
    UTMOST = 3  # for a frame of which only the miniature was kept: nothing is read, and no hand gets a close look

    @classmethod
    def when_behind(cls, seconds: float) -> "Haste":
        return cls.NONE if seconds < 0.15 else cls.SOME if seconds < 0.35 else cls.MUCH
