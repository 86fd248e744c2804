"""What the clips of fouls and questions cost beside the watcher and the referee, and whether they show the move."""

import json
import sys
import time
from collections import Counter
from contextlib import closing
from math import inf
from pathlib import Path

import click

from engine.moves import Play
from engine.referee.verdict import spots_of
from firmware.clips import recorder as recording
from firmware.clips import shots
from firmware.game.evidence import ClipOrder, Evidence
from firmware.replay import Replay
from tests.benchmarks.evenings import films_named
from tests.benchmarks.fault_report import timed
from tests.benchmarks.reference_net import reference_seconds
from vision.video import Video

MOST_SHARE, MOST_MEGABYTES, LEAST_SHOWN = 0.12, 6, 0.9
TRAVELS = 0.5  # seconds in which an arm is on its way to the piles, or from them


@click.command()
@click.argument("measuring_set", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1)
@click.option("--keep", type=click.Path(exists=True, file_okay=False, path_type=Path), help="Keep the clips there.")
def main(measuring_set, names, keep):
    """MEASURING_SET holds evenings/ and families/. NAMES are the films to run; all, if there are none."""
    spent, one_pass = Counter(), reference_seconds()
    timed(shots.Shooter, "shoot", spent, "encoder")
    timed(shots, "_sharp", spent, "encoder")
    timed(recording, "_deliver", spent, "encoder")
    films = films_named(measuring_set, names, ("evenings", "families"))
    met = [_run(film, spent, one_pass, keep) for film in films]
    sys.exit(not all(met))


def _run(film, spent, one_pass, keep):
    truth = json.loads(film.with_suffix(".json").read_text())
    replay, evidence, clips, spans, most = Replay(truth["players"]), Evidence(""), [], [], 0
    watcher, game = replay.watcher, replay.game
    spent.clear()
    with closing(recording.ClipRecorder()) as recorder:
        timed(recorder, "look", spent, "reading")
        for frame in Video(film):
            began = time.thread_time()
            verdict = replay.follow(sighting := watcher.watch(frame))
            spent["the rest"] += time.thread_time() - began
            recorder.look(watcher, sighting)
            if verdict:
                for each in evidence.saw(watcher.crops(sighting), game.match, verdict.calls, game.question, frame.t):
                    clips.append(recorder.clip(each.order))
                # Fouls are few, so every move is tried as if it were one.
                for move in (call.move for call in verdict.calls if spots_of(call.move)):
                    order = ClipOrder(frame.t, spots_of(move), move.card if isinstance(move, Play) else None)
                    spans.append((str(move), *recorder._span(order)))
                most = max(most, _bytes_of(recorder._shots))
    files = [clip.result() or b"" for clip in clips]
    for number, content in enumerate(files if keep else ()):
        (keep / f"{film.stem}-{number}.json").write_bytes(content)
    called = [
        any(start <= began and ended <= end for start, end in found)
        for move, began, ended in _moves(truth["events"])
        if (found := [span[1:] for span in spans if span[0] == move])
    ]
    shown = sum(called)
    added = spent["reading"] + spent["encoder"]
    share, seconds = added / spent["the rest"], sorted(end - start for _, start, end in spans)
    print(
        f"{film.stem}: {share:.1%} more CPU, or {added / frame.t / one_pass:.3f} passes a second,"
        f" {spent['reading'] / added:.0%} of it on the reading thread; at most {most / 1e6:.1f} MB of shots;"
        f" {len(files)} clips of {sum(map(len, files)) / max(len(files), 1) / 1e3:.0f} KB;"
        f" {shown} of {len(called)} moves are shown whole, in {seconds[len(seconds) // 2]:.1f} s",
        flush=True,
    )
    return share <= MOST_SHARE and most <= MOST_MEGABYTES * 1e6 and shown >= LEAST_SHOWN * len(called)


def _moves(events):
    """From when the arm is under way until it has nearly left, or goes on to its next move."""
    for event, following in zip(events, [*events[1:], {"start": inf}], strict=True):
        yield event["move"], event["start"] + TRAVELS, min(event["clear"] - TRAVELS, following["start"])


def _bytes_of(ring):
    plates = {shot.plate for shot in ring if shot.plate}
    pictures = sum(
        len(shot.jpeg) + sum(len(mask.packed) for mask in (shot.people, shot.at_rest, shot.sharp)) for shot in ring
    )
    return pictures + sum(len(plate.jpeg.result()) for plate in plates)


if __name__ == "__main__":
    main()
