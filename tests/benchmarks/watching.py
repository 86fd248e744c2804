"""What watching costs at 2304x1296 on one thread: a frame in which nothing changes, and memory over many rounds."""

import math
import multiprocessing
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import click
import cv2
import numpy as np

from firmware.heap import trim_heap
from firmware.replay import Replay
from vision.frames import Frame
from vision.simulator import Camera, LiveTable, Setting, Stage

SETTING = Setting(surface="wood", camera=Camera(size=(2304, 1296), px_per_mm=1.8), clutter=("mug", "chips"))
SHAPE = (*SETTING.camera.size[::-1], 3)
PLAYERS = ("Ann", "Bo", "Cy")
MOST_MEGABYTES, MOST_GROWTH = 300, 10


@click.command()
@click.option("--rounds", default=10, show_default=True, help="Of the memory run.")
def main(rounds):
    cv2.setNumThreads(1)
    held, peak, speed = _play(rounds)  # first, while this process has drawn nothing
    print(f"resident MB after each round: {' '.join(f'{each:.0f}' for each in held)}")
    print(f"peak {peak:.0f} MB; {speed:.1f} times real time")
    still, reference = _still_frame_seconds(), _reference_seconds()
    print(f"still frame {still * 1000:.2f} ms, reference net {reference * 1000:.0f} ms: 1/{reference / still:.0f}")
    grew = max(held[len(held) // 2 :]) - max(held[: len(held) // 2] or held)
    sys.exit(still > reference / 100 or peak > MOST_MEGABYTES or grew > MOST_GROWTH or speed < 8)


def _still_frame_seconds():
    """The mean over a minute, so that the routine looks at each pile are counted in."""
    stage = Stage(("Ann", "Bo"), "standard", SETTING)
    stage.join({"N": "9S 8H 7C", "E": "6H 5S", "S": "QD", "W": "4C 3D", "NE": "KS QH JC"}, hands=(5, 6), turn="Ann")
    stage.wait(70)
    replay = Replay(stage.players)
    costs = [(frame.t, _timed(replay, frame)) for frame in stage.frames()]
    assert replay.game.match.round, "the table was never found"
    return statistics.mean(cost for t, cost in costs if t > 10)


def _reference_seconds():
    """In a process of its own, so that its memory is not counted."""
    code = "from tests.benchmarks.reference_net import reference_seconds; print(reference_seconds())"
    return float(subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout)


def _play(rounds):
    replay, held, seconds = Replay(PLAYERS), [], 0.0
    for frame in _frames_from_another_process():
        seconds += _timed(replay, frame)
        if len(replay.game.match.round_scores) > len(held):
            trim_heap()  # else a freed frame of 9 MB is counted or not, by chance
            held.append(_megabytes("VmRSS"))
        if len(held) == rounds:
            break
    return held, _megabytes("VmHWM"), frame.t / seconds


def _frames_from_another_process():
    """So that the simulator's memory is not counted."""
    context = multiprocessing.get_context("spawn")
    picture, (ours, theirs) = context.RawArray("B", math.prod(SHAPE)), context.Pipe()
    context.Process(target=_draw, args=(picture, theirs), daemon=True).start()
    while True:
        frame = Frame(ours.recv(), np.frombuffer(picture, np.uint8).reshape(SHAPE).copy())
        ours.send("next")
        yield frame


def _draw(picture, pipe):
    cv2.setNumThreads(1)
    with suppress(EOFError, ConnectionError):  # enough has been seen
        for frame in LiveTable(PLAYERS, setting=SETTING, seed=1).frames():
            np.frombuffer(picture, np.uint8)[:] = frame.pixels.reshape(-1)
            pipe.send(frame.t)
            pipe.recv()


def _timed(replay, frame):
    began = time.thread_time()
    replay.show(frame)
    return time.thread_time() - began


def _megabytes(key):
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(key)) / 1024


if __name__ == "__main__":
    main()
