"""Generates pictures of cards, and trains the reader on them: `python -m vision.training`."""
