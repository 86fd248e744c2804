"""The session around the game, and the one writer that stores and publishes it."""
