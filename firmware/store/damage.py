"""A damaged file of the data folder is never overwritten: it gets a name of its own."""

import itertools
from pathlib import Path


def damaged_name(path: Path, number: object) -> Path:
    return path.with_name(f"{path.stem}.damaged-{number}{path.suffix}")


def set_aside(path: Path) -> Path:
    """Renames the file, with its journal if it has one, to a name that is not taken."""
    kept = next(name for number in itertools.count(1) if not (name := damaged_name(path, number)).exists())
    for ending in ("-journal", ""):
        if (part := Path(f"{path}{ending}")).exists():
            part.rename(f"{kept}{ending}")
    return kept
