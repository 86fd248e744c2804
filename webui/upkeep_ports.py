"""What the upkeep pages need from the device. `firmware` supplies it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import IO, Any, Literal, Protocol

from engine.match import Match


class Device(Protocol):
    def overview(self) -> dict[str, Any]: ...

    def settings(self) -> dict[str, Any]: ...

    def change_settings(self, changes: Mapping[str, Mapping[str, object]]) -> None: ...

    def findings(self, port: int) -> list[dict[str, str]]: ...

    def log(self) -> str: ...

    def card(self, port: int) -> str:
        """A page for printing. It holds the host's secret."""

    def wifi(self, action: str, **fields: str) -> dict[str, Any]:
        """The status. The action itself is carried out a moment later."""

    def power(self, action: str) -> None: ...


class PanelTrial(Protocol):
    pressed: bool

    def parts(self) -> list[dict[str, str]]: ...

    def start(self, part: str | None) -> None: ...


class Backups(Protocol):
    def make(self) -> IO[bytes]: ...

    def receive(self, upload_id: str, offset: int, piece: bytes) -> None: ...

    def restore(self, upload_id: str, size: int) -> None: ...


@dataclass(frozen=True)
class FilmProgress:
    stage: Literal["sending", "watching", "done", "failed"]
    share: float = 0.0
    message: str = ""
    match: str | None = None  # its id among the past games


class Films(Protocol):
    def begin(self, upload_id: str, size: int, match: Match) -> None: ...

    def receive(self, upload_id: str, offset: int, piece: bytes) -> None:
        """The last piece starts the refereeing."""

    def progress(self) -> FilmProgress | None: ...

    def close(self) -> None: ...


class Report(Protocol):
    def contents(self) -> dict[str, Any]: ...

    def last_picture(self) -> bytes | None: ...

    def file(self) -> Iterator[bytes]: ...


class Reporter(Protocol):
    @property
    def keeping(self) -> bool: ...

    def keep(self, on: bool) -> None: ...

    def report(self) -> Report: ...


@dataclass(frozen=True)
class Upkeep:
    device: Device
    panel: PanelTrial
    backups: Backups
    reporter: Reporter
    films: Films
