"""Which release this is."""

import sys
from functools import cache
from importlib import metadata
from pathlib import Path


@cache
def program_version() -> str:
    """With the commit, which the installer notes beside the program."""
    note = Path(sys.prefix, "revision")
    revision = note.read_text().strip() if note.is_file() else ""
    return metadata.version("kings-corner") + (f" ({revision})" if revision else "")
