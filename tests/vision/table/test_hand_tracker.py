import numpy as np
import pytest

from vision.hands import Hand
from vision.table.occlusion.detector import Occlusion
from vision.table.occlusion.hand_tracker import HandTracker
from vision.table.registration import View

PX_PER_MM = 0.25
REACHING = Hand(190 + 100j, 1j, 0.9)


@pytest.mark.parametrize(
    ("mm", "to_elbow", "hands"),
    [(30, 1j, 1), (150j, 1j, 1), (90, 1j, 2), (-150j, -1j, 2)],
    ids=["a thumb", "further up the same forearm", "side by side", "from opposite seats"],
)
def test_a_second_pair_of_fingertips_is_a_hand_only_if_it_has_an_arm_of_its_own(mm, to_elbow, hands):
    mask, tracker = np.ones((216, 384), np.uint8), HandTracker()
    found = (REACHING, Hand(REACHING.fingers + mm * PX_PER_MM, to_elbow, 0.6))
    tracker.advance(View(0, mask, np.eye(3), mask, np.eye(3)), Occlusion(*[mask] * 6, found), PX_PER_MM)
    assert [track.hand for track in tracker.tracks] == list(found[:hands])
