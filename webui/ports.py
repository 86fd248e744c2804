"""What the pages need from the device. `firmware` supplies it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from engine.game.commands import Request
from engine.game.snapshot import PictureNote, Snapshot
from engine.match import Match
from engine.practice.view import PracticeView
from webui.camera_ports import Camera, PhotoReader
from webui.classroom.ports import Studio
from webui.upkeep_ports import Upkeep


class Snapshots(Protocol):
    latest: Snapshot
    closed: bool

    def wait(self, seen: Snapshot | None, timeout: float) -> Snapshot:
        """The newest, as soon as it is not `seen`; after the timeout, or on closing, it may still be."""


class LiveGame(Protocol):
    @property
    def snapshots(self) -> Snapshots: ...

    def submit(self, request: Request) -> Snapshot:
        """Returns once the command is stored and published, or raises what refused it."""


class Archive(Protocol):
    def matches(self) -> list[dict[str, Any]]: ...

    def match(self, match_id: str) -> Match | None: ...

    def pictures(self, match_id: str) -> list[PictureNote]: ...

    def picture(self, picture_id: str, *, before: bool) -> bytes | None: ...

    def clip(self, picture_id: str) -> bytes | None: ...


class Practice(Protocol):
    def view(self, phone: str) -> PracticeView:
        """Also lets a computer make the move that is due in the phone's game."""

    def submit(self, request: Request) -> PracticeView: ...


@dataclass(frozen=True)
class Services:
    game: LiveGame
    archive: Archive
    photos: PhotoReader
    camera: Camera | None
    studio: Studio
    upkeep: Upkeep
    practice: Practice
    host_secret: str
    public_link: Callable[[], str | None]  # for QR codes, where the host's own address is a loopback one
