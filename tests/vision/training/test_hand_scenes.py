"""The hand nets' labels must say what the pixels show, and mean to the nets what they mean to the product."""

import numpy as np
import pytest

from vision.hands import planes
from vision.hands.finder import hands_in
from vision.training.hands import samples, scenes
from vision.training.hands.bodies import draw_head, draw_torso
from vision.training.hands.clutter import TABLE_SIDE
from vision.training.hands.limbs import draw_limb
from vision.training.hands.wardrobe import Wardrobe


@pytest.fixture(scope="module")
def drawn():
    """Scenes with one whole hand, on a plain table with plain cards, so that no art is fetched."""
    rng = np.random.default_rng(0)
    face, back = (np.full((66, 48, 4), colour, np.uint8) for colour in (255, (160, 60, 30, 255)))
    table = np.full((TABLE_SIDE, TABLE_SIDE, 3), (60, 110, 40), np.uint8)
    limbs = [draw_limb(rng, None) for _ in range(10)]
    wardrobe = Wardrobe(limbs, [draw_torso(rng)], [draw_head(rng)], [table], [[face]], [back], [face])
    every = [samples.sample_of(scenes.draw_scene(wardrobe, rng), rng) for _ in range(200)]
    alone = [scene for scene in every if scene.hands[:, scenes.VISIBLE].tolist() == [1, 0, 0, 0]]
    return [scene for scene in alone if (abs(scene.hands[0, :2] - scenes.SIDE / 2) < 55).all()]


def test_the_mask_shows_an_arm_from_the_fingertips_towards_the_elbow_however_a_scene_is_turned(drawn):
    assert len(drawn) > 10
    # Seen from close by, the line to the elbow can run between two splayed fingers.
    assert min(people_around(scene, 22) for scene in drawn) > 60
    assert np.median([people_around(scene, -24) for scene in drawn]) == 0


def people_around(scene, px):
    column, row = (scene.hands[0, :2] + scene.hands[0, 2:4] * px).astype(int) // 4
    return scene.masks[max(row - 2, 0) : row + 3, max(column - 2, 0) : column + 3, planes.PEOPLE].max()


def test_the_finder_reads_its_targets_back_as_the_hand_that_was_drawn(drawn):
    for scene in drawn:
        cells = samples.target_of(scene)[: planes.CELL_VALUES]
        cells[planes.HAND] = 20 * cells[planes.HAND] - 10
        hand = hands_in(cells)[0]
        x, y, *way = scene.hands[0, :4]
        assert (hand.fingers, hand.to_elbow) == pytest.approx((complex(x - 0.5, y - 0.5), complex(*way)), abs=0.05)
