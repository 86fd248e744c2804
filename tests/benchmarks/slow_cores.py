"""A process's threads, slowed as slow_cores.c describes. It needs Linux and a C compiler."""

import ctypes
import pkgutil
import subprocess
import tempfile
from pathlib import Path


def slow_down(factor):
    """`factor` is a ctypes double, which another process may go on changing."""
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/slow_cores.so"
        subprocess.run(["cc", "-shared", "-fPIC", "-O2", "-o", library, Path(__file__).with_suffix(".c")], check=True)
        if ctypes.CDLL(library).slow_down(ctypes.byref(factor)):
            raise OSError("the profiling timer cannot be set")


def run_slowly(factor, name, *arguments):
    """The target of a new process, which does not inherit the timer. Its imports go at full speed."""
    function = pkgutil.resolve_name(name)
    slow_down(factor)
    function(*arguments)
