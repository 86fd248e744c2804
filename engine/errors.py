"""The base of every error that is meant for a person to read."""


class KingsCornerError(Exception):
    """Bad input or a missing part. The message is one line that names the cause."""


class NewerFormatError(KingsCornerError):
    """A file that a later release wrote, and that is not damaged as far as this one can tell."""
