"""Rendered rounds under everyday conditions, marked by the score.py that comes with them, and what each costs."""

import json
import runpy
import sys
from pathlib import Path

import click

from firmware.replay import Replay
from tests.benchmarks.reference_net import reference_seconds
from tests.benchmarks.stage_clock import StageClock
from vision.video import Video

LEAST_SHARE = 0.95  # of plays and turn ends
MOST_PASSES = {"crowded": 1.5}  # of the reference net, for each second of play


@click.command()
@click.argument("measuring_set", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1)
def main(measuring_set, names):
    """MEASURING_SET holds score.py and evenings/. NAMES are those of its films to run; all, if there are none."""
    scorer, reference = runpy.run_path(str(measuring_set / "score.py")), reference_seconds()
    films = [film for film in sorted(measuring_set.glob("evenings/*/*.mp4")) if film.stem in names or not names]
    if unknown := set(names) - {film.stem for film in films}:
        raise click.UsageError(f"no such film: {', '.join(sorted(unknown))}")
    met = [_run(film, scorer, reference) for film in films]
    sys.exit(not (met and all(met)))


def _run(film, scorer, reference):
    truth = json.loads(film.with_suffix(".json").read_text())
    replay, clock = Replay(truth["players"]), StageClock()
    with clock.attached():
        for frame in Video(film):
            clock.show(replay, frame)
    said = json.loads(json.dumps(replay.summary()))
    counts, delays = scorer["score_film"](truth, said)
    piles = all(scorer["same_pile"](pile, said["piles"][spot]) for spot, pile in truth["piles"].items())
    share = (counts["plays_right"] + counts["ends_right"]) / (counts["plays"] + counts["ends"])
    stages = {stage: seconds / truth["seconds"] / reference for stage, seconds in clock.stages.most_common()}
    passes = sum(stages.values())
    met = piles and share >= LEAST_SHARE and passes <= MOST_PASSES.get(film.stem, passes)
    print(f"{film.stem}: piles {'right' if piles else 'wrong'}, {scorer['describe_film'](counts, delays)}", end=", ")
    print(f"{len(said['questions'])} questions, {passes:.2f} passes a second" + ("" if met else "  MISSED"))
    shares = ", ".join(f"{stage} {share:.2f}" for stage, share in stages.items())
    print(f"    {shares}; the busiest second {max(clock.seconds.values()) / reference:.1f}", flush=True)
    return met


if __name__ == "__main__":
    main()
