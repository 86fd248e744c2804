"""Checks of the camera, of what it sees, and of the card reader's speed on this computer."""

import time
from collections.abc import Iterator
from statistics import median

from engine.errors import KingsCornerError
from engine.moves import SPOTS
from firmware.cameras import ChosenCamera, FrameSource, open_camera
from firmware.doctor.findings import Finding, State
from firmware.settings import Settings
from vision.frames import Frame
from vision.reader import CardReader
from vision.simulator import Camera, Setting, Stage
from vision.table.aiming import aim_of
from vision.table.watcher import TableWatcher

FIRST_FRAME_PATIENCE = 15.0
WATCH_SECONDS = 6.0  # of the camera's time; focus and exposure settle in the first few
FEWEST_ROWS = 1000  # with 73 cm in view, fewer make a rank under 13 pixels high
TRIAL_CARDS = ("9S", "6H", "KD", "7C")
TRIAL_RANK_PIXELS = 16
TRIAL_RUNS = 3
SLOW_SECONDS = 2.0  # for the whole picture; play reads only the piles that changed


def check_camera(spec: str, settings: Settings) -> Iterator[Finding]:
    try:
        source = open_camera(spec, settings)
    except KingsCornerError as error:
        yield Finding("camera", State.PROBLEM, str(error))
        return
    if source is None:
        yield Finding("camera", State.UNCHECKED, "The camera is set to none, so moves are tapped in.")
        return
    watcher = TableWatcher(CardReader())
    last = None
    with source:
        for last in _some_frames(source):
            watcher.watch(last)
    if source.problem or last is None:
        yield Finding(
            "camera", State.PROBLEM, source.problem or f"No picture came from the {source.name}. Check its cable."
        )
        yield Finding("view", State.UNCHECKED, "It needs the camera.")
        return
    seen = f"{source.name}; {source.frame_rate:.0f} frames a second followed, {source.dropped} dropped."
    if min(last.pixels.shape[:2]) < FEWEST_ROWS:
        yield Finding("camera", State.WARNING, f"{seen} Its picture is small for a whole table. Use a 1080p camera.")
    else:
        yield Finding("camera", State.OK, seen)
    yield _view(watcher, source.view_angle if isinstance(source, ChosenCamera) else None)


def check_reader() -> Finding:
    """On a drawn table, so that it needs no camera and every computer reads the same picture."""
    stage = Stage(setting=Setting(camera=Camera(size=(1920, 1080), px_per_mm=1.8)))
    stage.deal(" ".join(TRIAL_CARDS))
    picture = next(stage.frames()).pixels
    reader, seconds = CardReader(), []
    for _ in range(TRIAL_RUNS):
        start = time.perf_counter()
        indices = reader.read_region(picture, TRIAL_RANK_PIXELS)
        seconds.append(time.perf_counter() - start)
    if missed := set(TRIAL_CARDS) - {str(index.card) for index in indices}:
        return Finding(
            "reader", State.PROBLEM, f"It missed {' '.join(sorted(missed))} in a test picture. Install again."
        )
    timing = f"It read a whole 1920x1080 test picture in {median(seconds) * 1000:.0f} ms."
    if median(seconds) > SLOW_SECONDS:
        return Finding("reader", State.WARNING, f"{timing} Calls will come late. Stop other programs, or cool the Pi.")
    return Finding("reader", State.OK, timing)


def _some_frames(source: FrameSource) -> Iterator[Frame]:
    start, deadline = None, time.monotonic() + FIRST_FRAME_PATIENCE
    while not source.problem and not source.finished and time.monotonic() < deadline:
        if frame := source.read():
            start = frame.t if start is None else start
            yield frame
            if frame.t - start >= WATCH_SECONDS:
                return
            deadline = time.monotonic() + FIRST_FRAME_PATIENCE


def _view(watcher: TableWatcher, view_angle: float | None) -> Finding:
    advice = aim_of(watcher, view_angle).advice
    if advice or not watcher.status.found:
        return Finding("view", State.WARNING, " ".join(advice) or "No game is in view. Deal a round, and wait.")
    tops = [f"{spot} {indices[-1].card}" for spot in SPOTS if (indices := watcher.indices(spot))]
    return Finding("view", State.OK, f"The table is in view. Top cards: {', '.join(tops)}.")
