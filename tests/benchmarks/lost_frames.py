"""The films as a hard-pressed computer sees them, with seeded mishaps. Unlike `pi_pace`, it repeats exactly.

The camera loses frames in bursts, the reader is always in a hurry, and at times it gets only the miniatures.
"""

import json
import random
import runpy
import sys
from collections import Counter, deque
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import click
import cv2

from firmware.observation_files import saving_observations
from firmware.replay import Replay
from tests.benchmarks.evenings import films_named
from vision.table.haste import Haste
from vision.video import Video

# As in the worst runs of `pi_pace`: a twelfth of the frames are lost, up to nine in a row.
LOSES, BURSTS = 0.05, {length: length**-1.8 for length in range(1, 10)}
SHEDS, SHED_FOR = 0.015, (4, 24)  # the chance that a stretch begins in which every other frame is shed; its frames
LAGS = 2  # frames by which all else is behind registration, which so goes by an old mask of the people
SPARED = 3.0  # seconds at the start, since a live table has been found before anybody plays


class PressedReplay(Replay):
    def __init__(self, players, seed):
        super().__init__(players)
        self._loss, self._shedding = random.Random(f"loss {seed}"), random.Random(f"shedding {seed}")
        self._to_lose = self._to_shed = 0
        self._admitted = deque()

    def show(self, frame):
        watcher, pressed = self.watcher, frame.t >= SPARED
        if self._to_lose:
            self._to_lose -= 1
            return
        if pressed and self._loss.random() < LOSES:
            [self._to_lose] = self._loss.choices(list(BURSTS), list(BURSTS.values()))
        watcher.tracker.banded, watcher.tracker.attention = watcher.banded, watcher.attention
        self._admitted.append(watcher.tracker.admit(frame))
        if len(self._admitted) > LAGS and (admitted := self._admitted.popleft()):
            self._read(watcher.tracker.follow(admitted))

    def _read(self, tracked):
        watcher, pressed = self.watcher, tracked.view.t >= SPARED
        if self._to_shed:
            self._to_shed -= 1
        elif pressed and self._shedding.random() < SHEDS:
            self._to_shed = self._shedding.randint(*SHED_FOR)
        if self._to_shed % 2:
            self.follow(watcher.observe(replace(tracked, view=tracked.view.shed()), Haste.UTMOST))
        else:
            self.follow(watcher.observe(tracked, Haste.SOME if pressed else Haste.NONE))


@click.command()
@click.argument("measuring_set", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1)
@click.option("--takes", default=5, show_default=True, help="Of each film.")
@click.option("--first-seed", default=0, show_default=True)
@click.option(
    "--save", type=click.Path(exists=True, file_okay=False, path_type=Path), help="A folder for observations."
)
def main(measuring_set, names, takes, first_seed, save):
    """MEASURING_SET holds score.py, evenings/ and families/. NAMES are the films to run; all, if there are none."""
    cv2.setNumThreads(1)
    scorer, total = runpy.run_path(str(measuring_set / "score.py")), Counter()
    for film in films_named(measuring_set, names, ("evenings", "families")):
        truth, name = json.loads(film.with_suffix(".json").read_text()), f"{film.parts[-3]}-{film.stem}"
        seeds = [f"{name}-{seed}" for seed in range(first_seed, first_seed + takes)]
        for seed, said in zip(seeds, _takes(film, truth, seeds, save), strict=True):
            counts, delays = scorer["score_film"](truth, json.loads(json.dumps(said)))
            total.update(counts, takes=1)
            print(f"{seed}: {scorer['describe_film'](counts, delays)}", flush=True)
    print(f"right endings {total['right_endings']}/{total['takes']}, perfect {total['perfect_rounds']}", end=", ")
    print(f"false alarms {total['false_alarms']}")
    sys.exit(total["right_endings"] < total["takes"] or total["false_alarms"] > 0)


def _takes(film, truth, seeds, save):
    """Side by side, so that the film is decoded once."""
    takes = {seed: PressedReplay(truth["players"], seed) for seed in seeds}
    with ExitStack() as files:
        for seed in seeds if save else ():
            takes[seed].onlooker = files.enter_context(saving_observations(save / f"{seed}.jsonl", truth=truth))
        for frame in Video(film):
            for take in takes.values():
                take.show(frame)
    return [take.summary() for take in takes.values()]


if __name__ == "__main__":
    main()
