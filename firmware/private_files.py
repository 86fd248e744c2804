"""Files that hold a secret."""

import os
from pathlib import Path


def write_private(path: Path, content: bytes) -> None:
    """For its owner only, and whole or not at all, since a Pi is switched off at the wall."""
    draft = path.with_suffix(".new")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
