"""Everything that there is to draw at one instant."""

from dataclasses import dataclass
from enum import Enum
from typing import TypeAlias

from engine.cards import Card
from vision.simulator.arms import Arm, Grip
from vision.simulator.camera import Camera, Light
from vision.simulator.geometry import Pose


class Other(Enum):
    BACK = "back"
    JOKER = "joker"


Face: TypeAlias = Card | Other


@dataclass(frozen=True)
class Piece:
    """A card as a thing on the table or in the air."""

    face: Face
    pose: Pose


Pieces: TypeAlias = tuple[Piece, ...]  # lowest first


@dataclass(frozen=True)
class Prop:
    kind: str  # a key of surfaces.OBJECTS
    at: complex
    angle: float


@dataclass(frozen=True)
class Hand:
    arm: Arm
    shoulder: complex
    at: complex  # the fingertips
    lift: float  # mm above the table
    grip: Grip
    cards: Pieces
    velocity: complex  # mm a second


@dataclass(frozen=True)
class Scene:
    t: float
    pieces: Pieces
    hands: tuple[Hand, ...]
    camera: Camera
    light: Light
