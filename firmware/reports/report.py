"""A fault report, and its file."""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from engine.match import Match
from engine.record import write_record
from firmware.game.journal import Excerpt
from firmware.reports.footage import Still

FORMAT, VERSION = "kings-corner fault report", 1
ABOUT, JOURNAL, RECORD = "report.json", "journal.jsonl.gz", "game.txt"


@dataclass(frozen=True)
class Report:
    about: Mapping[str, Any]  # the version, the settings and the state of the device, with no secret
    log: str
    match: Match | None
    journal: Excerpt
    small: tuple[Still, ...]
    large: tuple[Still, ...]

    def contents(self) -> dict[str, Any]:
        """For the host to see before the download."""
        pictures = sum(len(still.jpeg) for still in (*self.small, *self.large))
        return {
            "players": self.match.players if self.match else (),
            "observed_seconds": round(self.journal.seconds),
            "filmed_seconds": round(self.small[-1].t - self.small[0].t) if self.small else 0,
            "small": len(self.small),
            "large": len(self.large),
            "bytes": pictures + len(self.journal.lines) + len(self.log),
        }

    def last_picture(self) -> bytes | None:
        return self.large[-1].jpeg if self.large else None

    def file(self) -> Iterator[bytes]:
        """A zip, piece by piece, so that the pictures are never in memory twice."""
        sink = _Sink()
        with zipfile.ZipFile(sink, "w") as archive:
            for name, content in self._members():
                archive.writestr(zipfile.ZipInfo(name), content)  # which has no date: a Pi's may be wrong
                yield sink.take()
        yield sink.take()

    def _members(self) -> Iterator[tuple[str, bytes | str]]:
        yield ABOUT, json.dumps({"format": FORMAT, "version": VERSION, **self.about}, indent=2, default=list)
        yield "log.txt", self.log
        if self.match:
            yield RECORD, write_record(self.match)
        if self.journal.lines:
            yield JOURNAL, self.journal.lines
        for folder, stills in (("frames", self.small), ("pictures", self.large)):
            yield from ((f"{folder}/{still.t:010.2f}.jpg", still.jpeg) for still in stills)


class _Sink(io.BytesIO):
    """It cannot seek, so zipfile writes each member's size after it and never goes back."""

    def seek(self, *_: int) -> int:
        raise io.UnsupportedOperation

    def tell(self) -> int:
        raise io.UnsupportedOperation

    def take(self) -> bytes:
        written = self.getvalue()
        super().seek(0)
        self.truncate()
        return written
