"""Running the system's programs. There is no shell, so a network's name is never more than an argument."""

import os
import subprocess
from collections.abc import Callable

from engine.errors import KingsCornerError

PATIENCE_SECONDS = 90

Run = Callable[..., str]


class ProgramError(KingsCornerError):
    """The message never has the arguments, since one may be a password."""


def run(program: str, *arguments: str) -> str:
    untranslated = os.environ | {"LC_ALL": "C.UTF-8"}
    try:
        done = subprocess.run(
            [program, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=untranslated,
            timeout=PATIENCE_SECONDS,
        )
    except OSError as error:
        raise ProgramError(f"{program} cannot be run: {error.strerror}.") from None
    except subprocess.TimeoutExpired:
        raise ProgramError(f"{program} gave no answer.") from None
    if done.returncode:
        lines = done.stderr.decode(errors="replace").splitlines() or [f"{program} failed."]
        cause = next((line for line in lines if line.startswith("Error: ")), lines[0])
        raise ProgramError(cause.removeprefix("Error: "))
    return done.stdout.decode(errors="replace")
