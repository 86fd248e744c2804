"""The labels must say what the pixels show, or training teaches nonsense without any error."""

import numpy as np
import pytest

from tests.vision.reader.pictures import fan
from vision.reader.crops import corrected, corrections_to
from vision.reader.outputs import NO_INDEX
from vision.training import samples, sources
from vision.training.decks import HELD_OUT_DECKS, OWN_LETTER_DECKS, TRAINING_DECKS
from vision.training.scenes import RANK_SHOWN, SUIT_SHOWN


def test_corrections_undo_themselves():
    rng = np.random.default_rng(0)
    poses, corrections = rng.uniform(5, 50, (20, 4)), rng.uniform(-0.5, 0.5, (20, 4))
    assert corrections_to(poses, corrected(poses, corrections)) == pytest.approx(corrections)


@pytest.mark.parametrize(("step", "rank", "suit"), [(90, 1, 1), (64, 1, 0.5), (48, 1, 0), (30, 0.5, 0)])
def test_the_truth_knows_how_much_the_next_card_covers(step, rank, suit):
    row = fan("9H 8S", step=step, rank_height=30)[1][0]
    assert (row[RANK_SHOWN], row[SUIT_SHOWN]) == pytest.approx((rank, suit), abs=0.2)


def test_a_pose_is_labelled_by_how_well_it_sits_on_an_index():
    truth = fan("9H")[1]
    misses = np.array([(1, 1, 0.1, 1), (0, 0, np.pi, 0), (40, 0, 0, 0), (8, 0, 0, 0)])
    labels, clear = samples.label_poses(truth, truth[:, :4] + misses)
    assert clear.tolist() == [True, True, True, False]
    assert labels[:3, samples.LABEL_GLYPH].tolist() == [8, NO_INDEX, NO_INDEX]
    assert corrected(truth[:, :4] + misses[0], labels[:1, samples.LABEL_POSE]) == pytest.approx(truth[:, :4], abs=1e-3)


def test_nothing_held_out_is_trained_on():
    assert not set(TRAINING_DECKS) & {*HELD_OUT_DECKS, *OWN_LETTER_DECKS}
    assert not set(sources.TRAINING_FONTS) & set(sources.HELD_OUT_FONTS)
