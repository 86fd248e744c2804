"""Faults named in good films, and in spoilt pieces of them: python -m tests.benchmarks.read_quality FILM...

Harder than at the table: the picture is not stabilised, and nobody is masked out.
"""

import sys
import time
from collections import defaultdict
from itertools import takewhile
from pathlib import Path
from statistics import median

import click
import cv2
import numpy as np

from tests.vision.spoilt import banded, grey, miniature, over_exposed, sepia, swapped, under_red_light
from vision.frames import Frame
from vision.quality import PictureFault, QualityMonitor, faults_of
from vision.reader import CardReader
from vision.video import Video

LATEST, MOST_MS = 2.5, 0.3
PIECE = (20, 23)  # seconds
READ_EVERY = 50  # frames
SPOILERS = {
    "an eighth of the light": (PictureFault.DARK, lambda pixels, t: cv2.convertScaleAbs(pixels, alpha=1 / 8)),
    "over-exposed": (PictureFault.OVER_EXPOSED, lambda pixels, t: over_exposed(pixels)),
    "bands of 10% in rows": (PictureFault.BANDS, lambda pixels, t: banded(pixels, t, 0.1)),
    "bands of 30% in columns": (PictureFault.BANDS, lambda pixels, t: banded(pixels, t, 0.3, axis=1)),
    "grey": (PictureFault.NO_COLOUR, lambda pixels, t: grey(pixels)),
    "sepia": (PictureFault.NO_COLOUR, lambda pixels, t: sepia(pixels)),
    "red and blue swapped": (PictureFault.FALSE_COLOUR, lambda pixels, t: swapped(pixels)),
    "red light": (PictureFault.FALSE_COLOUR, lambda pixels, t: under_red_light(pixels)),
}


def watch(reader, frames, rank_height):
    """The seconds until each fault was first named, and the CPU ms of a call."""
    monitor, named, costs, start = QualityMonitor(), {}, [], None
    for count, frame in enumerate(frames):
        start = frame.t if start is None else start
        picture = miniature(frame.pixels)
        clear, began = np.ones(picture.shape[:2], np.uint8), time.thread_time()
        faults = monitor.advance(frame.t, picture, clear)
        costs.append(time.thread_time() - began)
        if count % READ_EVERY == 0:
            monitor.note_indices(frame.pixels, reader.read_region(frame.pixels, rank_height))
            named |= {f"{fault} in one frame": frame.t - start for fault in faults_of(frame.pixels)}
        named = {str(fault): frame.t - start for fault in faults} | named
    return named, 1000 * np.mean(costs)


def piece_of(film):
    for frame in Video(film):
        if frame.t >= PIECE[1]:
            return
        if frame.t >= PIECE[0]:
            yield frame


@click.command()
@click.argument("films", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--seconds", default=np.inf, help="Watch only this much of each good film.")
def main(films, seconds):
    cv2.setNumThreads(1)
    reader, delays, failed = CardReader(), defaultdict(list), False
    for film in films:
        piece = list(piece_of(film))
        rank_height = median(index.size for index in reader.read_photo(piece[0].pixels) if index.confidence > 0.9)
        named, cost = watch(reader, takewhile(lambda frame: frame.t < seconds, Video(film)), rank_height)
        failed |= bool(named) or cost > MOST_MS
        print(f"{film.name}: {named or 'no fault'}, {cost:.2f} ms a call")
        for name, (fault, spoil) in SPOILERS.items():
            named = watch(reader, (Frame(one.t, spoil(one.pixels, one.t)) for one in piece), rank_height)[0]
            delays[name].append(named.get(fault, np.inf))
            if delays[name][-1] > LATEST:
                print(f"  {name}: not named in time; {named}")
    for name, seconds in delays.items():
        timely = [one for one in seconds if one <= LATEST]
        failed |= len(timely) < len(seconds)
        print(f"{name}: named in {len(timely)} of {len(seconds)}, within {max(timely, default=np.inf):.1f} s")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
