"""A user's Python file as a strategy for the arena. It runs with the user's own rights, like any script."""

from __future__ import annotations

import inspect
import re
import runpy
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from random import Random

from engine.cards import Card, quoted
from engine.hints.arena import StrategyError
from engine.hints.strategies import Strategy
from engine.hints.view import View
from engine.match import Match
from engine.moves import Move, parse_move

FUNCTION_NAME = "choose_move"
_MODULE_NAME = "strategy"
_LOADING_SECONDS = 60.0


class _TooSlow(BaseException):
    """Not an Exception, so that a strategy's own `except Exception` does not swallow it."""


def load_strategy(path: Path, seconds_a_move: float) -> Strategy:
    function = _function(path)

    def strategy(match: Match, hand: tuple[Card, ...], rng: Random) -> Sequence[Move]:
        view = View.of(match, hand, rng)
        with _users_code(path, seconds_a_move):
            answer = function(view)
        words = re.findall(r"\S+(?:\s*-?>\s*\S+)?", answer) if isinstance(answer, str) else answer
        if not (isinstance(words, list | tuple) and words and all(isinstance(word, str) for word in words)):
            raise StrategyError(f"it returned {quoted(str(answer))}; expected a move, such as '8H>N' or 'end'")
        return [parse_move(word) for word in words]

    return strategy


def _function(path: Path) -> Callable[[View], object]:
    if not path.is_file():
        raise StrategyError(f"{path}: there is no such file")
    sys.path.append(str(path.resolve().parent))  # so that it can import the files beside it
    try:
        with _users_code(path, _LOADING_SECONDS):
            names = runpy.run_path(str(path), run_name=_MODULE_NAME)
    except StrategyError as error:
        raise StrategyError(f"{path} could not be loaded: {error}") from None
    own = [value for value in names.values() if inspect.isfunction(value) and value.__module__ == _MODULE_NAME]
    function: Callable[[View], object] | None = names.get(FUNCTION_NAME, own[0] if len(own) == 1 else None)
    if not callable(function):
        raise StrategyError(f"{path} has no function {FUNCTION_NAME}(view)")
    return function


@contextmanager
def _users_code(path: Path, seconds: float) -> Iterator[None]:
    """Whatever goes wrong in here becomes a StrategyError, and whatever is printed stays out of the results."""
    try:
        with redirect_stdout(sys.stderr), _time_limit(seconds):
            yield
    except _TooSlow:
        raise StrategyError(f"it took more than {seconds:g} s") from None
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        where = f" on line {lines[-1]}" if lines else ""
        raise StrategyError(f"{type(error).__name__}{where}: {error}") from None


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return

    def interrupt(*_: object) -> None:
        raise _TooSlow

    previous = signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
