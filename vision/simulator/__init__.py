"""A drawn table, as an overhead camera sees it. The product gets its frames and nothing else."""

from vision.simulator.arms import SKIN_TONES, Arm
from vision.simulator.camera import Camera, Light, Pool
from vision.simulator.card_art import DECKS, DeckStyle
from vision.simulator.director import CARELESS, TIDY, Director, Manner
from vision.simulator.room import Dials
from vision.simulator.rounds import DEMO_SETTING, LiveTable, simulate_round
from vision.simulator.setting import Setting, StageError
from vision.simulator.spread import Fan
from vision.simulator.stage import Stage

__all__ = [
    "CARELESS",
    "DECKS",
    "DEMO_SETTING",
    "SKIN_TONES",
    "TIDY",
    "Arm",
    "Camera",
    "DeckStyle",
    "Dials",
    "Director",
    "Fan",
    "Light",
    "LiveTable",
    "Manner",
    "Pool",
    "Setting",
    "Stage",
    "StageError",
    "simulate_round",
]
