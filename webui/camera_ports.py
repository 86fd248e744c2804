"""What the camera page, and a photo of a hand, need from the device. `firmware` supplies it."""

from typing import Protocol

from engine.cards import Card

Point = tuple[float, float]  # shares of the picture's width and height


class Camera(Protocol):
    def jpeg(self) -> bytes | None:
        """The newest frame, whole. It may show hands and faces."""

    def outlines(self) -> dict[str, list[Point]]:
        """The corners of each spot and of the stock; empty while no table is found."""

    def place(self, centre: Point, north: Point) -> None: ...

    def learn_deck(self) -> str:
        """Learns the suit that is laid out on the table, and says how that went."""

    def forget_deck(self) -> None: ...


class PhotoReader(Protocol):
    def cards_in(self, photo: bytes) -> list[Card]: ...
