"""What keeping a fault report costs, and whether it replays to the same calls.

python -m tests.benchmarks.fault_report [VIDEO] [--players Ann,Bo,Cy]
"""

import argparse
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import cv2

from engine.match import Match
from engine.players import parse_players
from engine.referee import Referee
from firmware.game.coaching import Coach
from firmware.game.session import Session
from firmware.reports.footage import Footage
from firmware.reports.report import Report
from firmware.reports.rerun import rerun_report
from firmware.store import Saved
from tests.benchmarks.reference_net import reference_seconds
from vision.reader import CardReader
from vision.simulator import LiveTable
from vision.table.watcher import TableWatcher
from vision.video import Video

MOST_PASSES, MOST_MEGABYTES = 0.04, 25
SIMULATED_SECONDS = 180


def timed(owner, name, spent, thread):
    work = getattr(owner, name)

    def timed_work(*arguments):
        began = time.thread_time()
        result = work(*arguments)
        spent[thread] += time.thread_time() - began
        return result

    setattr(owner, name, timed_work)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", nargs="?", type=Path, help="Without one, the demo's table is used.")
    parser.add_argument("--players", type=parse_players, default="Ann,Bo,Cy")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    frames = iter(Video(options.video)) if options.video else LiveTable(players=options.players, seed=0).frames()
    session = Session(Saved("m", Match(options.players)), (), Coach(None, None), Referee, lambda: None)
    watcher, spent, most = TableWatcher(CardReader()), Counter(), 0
    with closing(Footage()) as footage:
        for owner, name, thread in (
            (footage, "note", "reading"),
            (footage, "look", "reading"),
            (session.journal, "seeing", "game"),
            (session.journal, "saw", "game"),
            (footage, "_encode", "encoder"),
        ):
            timed(owner, name, spent, thread)
        for frame in frames:
            if not options.video and frame.t > SIMULATED_SECONDS:
                break
            if sighting := watcher.watch(frame):
                footage.note(sighting)
                session.see(sighting, {}, session.epoch)
                watcher.look_again(set(session.verdict.look_again))
            footage.look(frame, watcher)
            journal = session.journal.excerpt()
            report = Report({"program": "benchmark"}, "", journal.match, journal, *footage.stills())
            most = max(most, report.contents()["bytes"])
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "report.zip")).write_bytes(b"".join(report.file()))
        rerun = rerun_report(path)
    passes = spent.total() / frame.t / reference_seconds()
    shares = ", ".join(f"{thread} {1000 * seconds / frame.t:.2f}" for thread, seconds in spent.items())
    print(f"{frame.t:.0f} s at {frame.pixels.shape[1]}x{frame.pixels.shape[0]}: {report.contents()}")
    print(f"CPU: {passes:.3f} passes of the reference net a second (ms a second: {shares})")
    print(f"Memory: at most {most / 1e6:.1f} MB; the journal has {len(journal.lines) / 1e6:.2f} MB")
    print(f"Replay: {len(rerun.log.announcements)} calls, {'the same' if rerun.differs_at is None else 'NOT the same'}")
    sys.exit(passes > MOST_PASSES or most > MOST_MEGABYTES * 1e6 or rerun.differs_at is not None)


if __name__ == "__main__":
    main()
