"""The lights, the buzzer and the button, through gpiozero."""

from firmware.panel.factories import find_pins, mock_pins
from firmware.panel.gestures import HOST_SECONDS, Gesture, Hold, HostProof, Start, Tap
from firmware.panel.lights import Glow, PanelView
from firmware.panel.panel import Panel, PinStates
from firmware.panel.sounds import Cue

__all__ = [
    "HOST_SECONDS",
    "Cue",
    "Gesture",
    "Glow",
    "Hold",
    "HostProof",
    "Panel",
    "PanelView",
    "PinStates",
    "Start",
    "Tap",
    "find_pins",
    "mock_pins",
]
