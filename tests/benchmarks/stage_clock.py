"""Where the CPU time of a replay goes, by stage and by second of play."""

import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from firmware.replay import Rerun
from vision.quality import QualityMonitor
from vision.table.bands import BandFilter
from vision.table.observations.observer import Observer
from vision.table.observations.reach_log import ReachLog
from vision.table.occlusion.detector import OcclusionDetector
from vision.table.occlusion.hand_tracker import HandTracker
from vision.table.registration import Registration
from vision.table.table_search import TableSearch

STAGES = {
    "registration": [(Registration, "advance")],
    "people": [(OcclusionDetector, "advance")],
    "hands": [(HandTracker, "advance"), (ReachLog, "advance")],
    "reading": [(Observer, "sight"), (TableSearch, "advance")],
    "stock and hiding": [(Observer, "advance")],
    "picture faults": [(QualityMonitor, "advance"), (BandFilter, "advance")],
    "referee": [(Rerun, "see")],
}


class StageClock:
    def __init__(self):
        self.stages, self.seconds = Counter(), Counter()
        self._inside = ["other"]

    @contextmanager
    def attached(self):
        with ExitStack() as patches:
            for stage, methods in STAGES.items():
                for owner, name in methods:
                    patches.enter_context(patch.object(owner, name, self._timed(stage, getattr(owner, name))))
            yield

    def show(self, replay, frame):
        began = time.thread_time()
        replay.show(frame)
        spent = time.thread_time() - began
        self.stages["other"] += spent
        self.seconds[int(frame.t)] += spent

    def _timed(self, stage, method):
        def timed(*args, **keywords):
            self._inside.append(stage)
            began = time.thread_time()
            try:
                return method(*args, **keywords)
            finally:
                spent = time.thread_time() - began
                self.stages[self._inside.pop()] += spent
                self.stages[self._inside[-1]] -= spent

        return timed
