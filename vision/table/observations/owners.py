"""Which side of the table a hand belongs to."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from math import inf
from statistics import median

from vision.table.observations.dwells import Dwell, Step
from vision.table.occlusion.hand_tracker import shoulder_of

OUTSIDE, TRAVELS = 130.0, 75.0  # mm from the middle at which a hand is first seen, and that it goes inward from there
FOREARM = 0.4  # its weight beside the way in, since an elbow can be bent


def way_to_owner(path: Sequence[Step], dwells: Sequence[Dwell], entry: Step | None, middle: complex) -> complex:
    """From the middle, and the longer the surer. `entry` is where the hand came into view, if it has only just."""
    shoulders = [shoulder_of(step.place - middle, step.to_elbow) for step in path[:40]]
    total = FOREARM * complex(median(at.real for at in shoulders), median(at.imag for at in shoulders))
    if entry and (out := abs(entry.place - middle)) > OUTSIDE:
        # One that is first seen at a far pile goes inward too, but on its way home.
        coming = takewhile(lambda step: step.t <= (dwells[0].until if dwells else inf), path)
        inward = (step.place for step in coming if abs(step.place - middle) < out)
        if way := next((entry.place - at for at in inward if abs(entry.place - at) > TRAVELS), None):
            total += shoulder_of(entry.place - middle, way / abs(way))
    return total or 1
