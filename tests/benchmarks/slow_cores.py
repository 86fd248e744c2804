"""A process's threads, slowed as slow_cores.c describes. It needs Linux and a C compiler."""

import ctypes
import multiprocessing
import pkgutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

RESTS, SETTLES, RECENT = 2.0, 4, 5  # seconds between passes; and passes


class Pace:
    """Keeps `factor` at what makes a slowed thread do so many passes of the reference net a second.

    The net is timed on a slowed thread, since one that has slept runs cold, and can take 70% more CPU time. It is
    timed again and again, since a shared machine's speed wanders.
    """

    def __init__(self, passes, factor):
        context = multiprocessing.get_context("spawn")
        self._rates, theirs = context.Pipe(duplex=False)
        self._process = context.Process(target=_keep_pace, args=(passes, factor, theirs), daemon=True)
        self._process.start()
        theirs.close()
        for _ in range(SETTLES):
            self._rates.recv()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.join()

    def measured(self):
        """The mean passes a second, by the wall clock, since the last call."""
        rates = [self._rates.recv()]
        while self._rates.poll():
            rates.append(self._rates.recv())
        return statistics.harmonic_mean(rates)


def _keep_pace(passes, factor, rates):
    from tests.benchmarks.reference_net import reference_pass  # late: the slowed product imports this module too

    one_pass, wanted = reference_pass(), []
    slow_down(factor)
    while True:
        began = time.monotonic()
        one_pass()
        rates.send(rate := 1 / (time.monotonic() - began))
        wanted.append(factor.value * rate / passes)
        factor.value = max(statistics.median(wanted[-RECENT:]), 1)
        time.sleep(RESTS)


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
