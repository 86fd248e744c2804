"""The evenings through the running product, slowed to a Pi 4's pace, and timed from outside through /api/state.

Each of its threads gets 0.6 passes of the reference net a second, and they contend for Python's lock as they really
do. This is wall-clock time. The pace that a slowed thread really had is printed with each film.
"""

import json
import multiprocessing
import runpy
import sys
import threading
import time
from collections import Counter
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import click

from engine.record import read_record
from tests.benchmarks.evenings import films_named
from tests.benchmarks.fed_product import FedProduct
from tests.benchmarks.scoring import p95
from tests.benchmarks.slow_cores import Pace
from vision.frames import Frame
from vision.video import Video

PI_PASSES = 0.6  # a second, on each core
POLL, AFTERWARDS = 0.2, 2.0  # seconds
BEFOREHAND = 8.0  # seconds for which the first frame is shown, as the product is up before people play
LATEST_MOVE, LATEST_FOUL = 1.0, 2.0


@click.command()
@click.argument("measuring_set", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1)
def main(measuring_set, names):
    """MEASURING_SET holds score.py and evenings/. NAMES are those of its films to run; all, if there are none."""
    scorer, films = runpy.run_path(str(measuring_set / "score.py")), films_named(measuring_set, names)
    perfect, moves, fouls = 0, [], []
    for film in films:
        truth = json.loads(film.with_suffix(".json").read_text())
        said, dropped, passes = _follow(film, truth["players"])
        counts, delays = scorer["score_film"](truth, said)
        perfect += counts["perfect_rounds"]
        for wanted, kept in ((False, moves), (True, fouls)):
            events = [event for event in said["events"] if bool(event["illegal"]) == wanted]
            kept += scorer["score_film"](truth, said | {"events": events})[1]
        described = scorer["describe_film"](counts, delays)
        print(f"{film.stem}: {described}, {dropped} frames dropped, at {passes:.2f} passes a second", flush=True)
    print(f"perfect {perfect}/{len(films)}; p95 delay {p95(moves):.2f} s for a move and {p95(fouls):.2f} s for a foul")
    sys.exit(perfect < len(films) or p95(moves) > LATEST_MOVE or p95(fouls) > LATEST_FOUL)


def _follow(film, players):
    """What was said, the frames that were dropped, and the pace that a slowed thread had."""
    slowdown, states = multiprocessing.RawValue("d", 1), []

    def poll():
        state = product.state
        states.append((time.monotonic() - began, state))
        time.sleep(POLL)

    with FedProduct(slowdown=slowdown) as product, Pace(PI_PASSES, slowdown) as pace:
        product.does("new-match", players=players)
        began = time.monotonic() + BEFOREHAND
        with _repeating(poll):
            first = next(frames := iter(Video(film)))
            for frame in chain((Frame(t / 10, first.pixels) for t in range(-round(10 * BEFOREHAND), 1)), frames):
                time.sleep(max(began + frame.t - time.monotonic(), 0))
                product.show(Frame(frame.t + BEFOREHAND, frame.pixels))
            time.sleep(AFTERWARDS)
        said = states[-1][1] | {"events": _events(states, read_record(product.fetch("matches/current/record")))}
        return said, json.loads(product.fetch("view"))["health"]["dropped"], pace.measured()


def _events(states, match):
    """Each move, from when it was on show for good, and each foul that ever was. The record names the players."""
    since, accused = {}, {}
    for t, state in states:
        since = {key: since.get(key, t) for key in _numbered(map(_without_suit, state["moves"]))}
        for key in _numbered((foul["player"], foul["move"], foul["reason"]) for foul in state["illegal"]):
            accused.setdefault(key, t)
    moves = [(match.players[entry.player], str(entry.move)) for entry in match.moves]
    keys = _numbered(_without_suit(move) for _, move in moves)
    legal = [(since.get(key, states[-1][0]), *move, None) for key, move in zip(keys, moves, strict=True)]
    events = sorted([*legal, *((t, *foul) for (foul, _), t in accused.items())], key=lambda event: event[0])
    return [dict(zip(("t", "player", "move", "illegal"), event, strict=True)) for event in events]


def _without_suit(move):
    source, arrow, to = move.partition(">")
    return source.translate(str.maketrans("CSDH", "bbrr")) + arrow + to if source[0] not in "NESW" else move


def _numbered(things):
    earlier = Counter()
    for thing in things:
        yield thing, earlier[thing]
        earlier[thing] += 1


@contextmanager
def _repeating(step):
    done = threading.Event()

    def loop():
        while not done.is_set():
            step()

    (thread := threading.Thread(target=loop)).start()
    try:
        yield
    finally:
        done.set()
        thread.join()


if __name__ == "__main__":
    main()
