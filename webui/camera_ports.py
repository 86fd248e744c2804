"""What the camera page, and a photo of a hand, need from the device. `firmware` supplies it."""

from dataclasses import dataclass
from typing import Protocol

from engine.cards import Card

NOT_PAIRED = "This phone is not the camera. The host's page shows a code for it, under More, Camera."
TILE = 80  # pixels. A phone's picture is cut into squares of this size, which are numbered row by row

Point = tuple[float, float]  # shares of the picture's width and height


@dataclass(frozen=True)
class Layout:
    """What is drawn on the live picture. The shapes are empty while no table is found."""

    outlines: dict[str, list[Point]]  # the corners of each spot and of the stock
    lanes: dict[str, list[Point]]  # the room that each pile may need
    cut: list[str]  # the lanes that run out of the picture
    arrow: list[Point] | None  # the way to move the camera
    advice: tuple[str, ...]


@dataclass(frozen=True)
class Mark:
    x: float  # shares, as a Point's
    y: float
    card: str | None  # None: a corner that could not be read


@dataclass(frozen=True)
class Reading:
    at: Point  # of its index
    card: str
    sure: bool


@dataclass(frozen=True)
class Seen:
    """The last frame that was watched, and what the watcher made of it."""

    picture: str  # a JPEG, in base 64
    piles: dict[str, list[Point]]  # the outline of each pile or empty spot, and of the stock
    cards: dict[str, list[Reading]]  # on the piles that are in view, from the stock outward
    hands: list[Point]  # fingertips
    hidden: list[list[Point]]  # where no card would be read now


@dataclass(frozen=True)
class Trial:
    picture: str  # a JPEG, in base 64
    marks: list[Mark]
    message: str


@dataclass(frozen=True)
class Parcel:
    """A few frames from the phone that is the camera. Times are in seconds, by its clock."""

    run: str
    number: int  # in that run. The first begins with all tiles
    sent: float
    size: tuple[int, int]  # the picture's width and height
    frames: list[tuple[float, list[int]]]  # when each was taken, and which of its tiles are new
    jpeg: bytes  # those tiles, row by row; empty if there are none


class Camera(Protocol):
    def jpeg(self) -> bytes | None:
        """The newest frame, whole. It may show hands and faces."""

    def layout(self) -> Layout: ...

    def seen(self) -> Seen | None:
        """Worked out only when it is asked for. It may show hands and faces."""

    def place(self, centre: Point, north: Point) -> None: ...

    def learn_deck(self) -> str:
        """Learns the suit that is laid out on the table, and says how that went."""

    def forget_deck(self) -> None: ...

    def try_cards(self, photo: bytes | None) -> Trial:
        """Reads a photo, or else the newest frame."""

    def stream(self) -> str | None:
        """The address of the stream that is the camera, if one is, without what could be a password."""

    def use_stream(self, address: str | None) -> str:
        """From now on, and after a restart; None goes back to the device's own camera. Says how that went."""

    def use_webcam(self) -> str: ...

    def use_none(self) -> str:
        """Until a restart."""

    def pairing_code(self) -> tuple[str, int]:
        """It works for one phone, on the https port that is given with it."""

    def pair(self, phone: str, code: str) -> float:
        """Makes that phone the camera, and gives the frames a second that are wanted. Without a code, it must be so."""

    def is_paired(self, phone: str) -> bool: ...

    def take(self, parcel: Parcel) -> bool:
        """False if the phone must begin a new run."""


class PhotoReader(Protocol):
    def cards_in(self, photo: bytes) -> list[Card]: ...
