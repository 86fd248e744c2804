"""The hand nets' labels must say what the pixels show, and mean to the nets what they mean to the product."""

import numpy as np
import pytest

from vision.hands import planes
from vision.hands.finder import hands_in
from vision.training.hands import samples, scenes
from vision.training.hands.limbs import draw_limb
from vision.training.hands.wardrobe import TABLE_SIDE, Wardrobe


@pytest.fixture(scope="module")
def drawn():
    """Scenes with one whole hand, on a plain table with plain cards, so that no art is fetched."""
    rng = np.random.default_rng(0)
    face, back = (np.full((66, 48, 4), colour, np.uint8) for colour in (255, (160, 60, 30, 255)))
    table = np.full((TABLE_SIDE, TABLE_SIDE, 3), (60, 110, 40), np.uint8)
    wardrobe = Wardrobe([draw_limb(rng) for _ in range(10)], [table], [[face]], [back], [face])
    every = [scenes.draw_scene(wardrobe, rng) for _ in range(120)]
    alone = [scene for scene in every if scene.hands[:, scenes.VISIBLE].tolist() == [1, 0, 0]]
    return [scene for scene in alone if (abs(scene.hands[0, :2] - scenes.SIDE / 2) < 40).all()]


def test_the_mask_shows_an_arm_from_the_fingertips_towards_the_elbow_however_a_scene_is_turned(drawn):
    rng = np.random.default_rng(0)
    assert len(drawn) > 10
    for scene in (samples.turned(scene, rng) for scene in drawn):
        place, way = scene.hands[0, :2], scene.hands[0, 2:4]
        behind, ahead = ((place + way * px).astype(int)[::-1] // 4 for px in (22, -16))
        assert scene.arms[tuple(behind)] > 60 > scene.arms[tuple(ahead)]


def test_the_finder_reads_its_targets_back_as_the_hand_that_was_drawn(drawn):
    for scene in drawn:
        cells = samples.target_of(scene)[: planes.CELL_VALUES]
        cells[planes.FINGERTIPS] = 20 * cells[planes.FINGERTIPS] - 10
        hand = hands_in(cells, 0)[0]
        x, y, *way = scene.hands[0, :4]
        assert (hand.fingers, hand.to_elbow) == pytest.approx((complex(x - 0.5, y - 0.5), complex(*way)), abs=0.05)
