"""The game: a synchronous core, the session around it, and the one writer that stores and publishes it."""

from firmware.game.core import Game

__all__ = ["Game"]
