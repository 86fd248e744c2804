"""The base of every error that is meant for a person to read."""


class KingsCornerError(Exception):
    """Bad input or a missing part. The message is one line that names the cause."""
