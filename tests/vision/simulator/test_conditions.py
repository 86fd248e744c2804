"""Each condition, by what it does to scenes and pixels."""

from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
import pytest

from engine.cards import DECK, Card
from engine.moves import SIDES, Spot
from vision.simulator import DECKS, PATIENCE, Bands, Camera, Condition, Setting, Stage, StageError, Unsteadiness
from vision.simulator.card_art import draw_face
from vision.simulator.geometry import touch
from vision.simulator.scene import Other

SMALL = Camera(size=(640, 360), px_per_mm=0.55, noise=0.001)
EIGHT = Card.parse("8H")


def dealt(*conditions, seed=0, **setting):
    stage = Stage(setting=Setting(**{"camera": SMALL, **setting}), conditions=conditions, seed=seed)
    stage.deal("9S 6H KD 7C")
    return stage


def first_picture(*conditions, **setting):
    return next(dealt(*conditions, **setting).frames()).pixels


def distances(stage, spots=SIDES):
    return [abs(stage.spread.layout.lanes[spot].base.at) for spot in spots]


@pytest.mark.parametrize("condition", [Condition.BODIES, Condition.HELD_CARDS, Condition.FOREARMS])
def test_people_are_there_from_the_first_frame_and_fidget(condition):
    empty, (first, *_, later) = first_picture(), (frame.pixels for frame in dealt(condition).frames())
    assert (cv2.absdiff(first, empty).max(axis=2) > 20).mean() > 0.01
    assert not np.array_equal(first, later)
    assert np.array_equal(first[150:210, 290:350], empty[150:210, 290:350])


def test_held_cards_show_backs_and_faces_but_never_a_card_that_is_on_the_table():
    stage = dealt(Condition.HELD_CARDS)
    stage.wait(90)
    faces = {piece.face for scene in stage.scenes() for hand in scene.resting for piece in hand.cards}
    assert faces > {Other.BACK}
    assert faces.isdisjoint(stage.round.table_cards())


def test_a_head_comes_in_with_the_arm_and_goes_with_it():
    stage = dealt(Condition.HEADS)
    stage.play("8H>N")
    scenes = list(stage.scenes())
    assert all(len(scene.bodies) == len(scene.hands) for scene in scenes)
    in_view = [stage.camera.sees([body.at]) for scene in scenes for body in scene.bodies]
    assert (in_view[0], any(in_view), in_view[-1]) == (False, True, False)


def test_a_bent_forearm_points_away_from_the_shoulder():
    stage = dealt(Condition.BENT_ELBOWS)
    stage.play("8H>N")
    bends = [abs(np.angle(h.forearm / (h.shoulder - h.at), deg=True)) for s in stage.scenes() for h in s.hands]
    assert 14 <= min(bends) <= max(bends) <= 55


def test_two_hands_lay_a_card_and_have_both_left_when_the_truth_says():
    stage = dealt(Condition.TWO_HANDS)
    stage.play("8H>N W>N")
    scenes, place = list(stage.scenes()), stage.spread.place(Spot.N)
    assert any([abs(hand.at - place) < 110 for hand in scene.hands] == [True, True] for scene in scenes)
    assert not any(scene.hands for scene in scenes if scene.t > stage.truth()["events"][-1]["clear"] + 0.01)


def test_a_tossed_card_gets_to_its_pile_alone():
    stage = dealt(Condition.TOSSED)
    stage.play("8H>N")
    scenes, place = list(stage.scenes()), stage.spread.place(Spot.N)
    assert min(abs(hand.at - place) for scene in scenes for hand in scene.hands) > 60
    assert sum(bool(scene.flying) for scene in scenes) >= 2
    for scene in scenes[21:]:  # it is always in just one place
        held = [piece for hand in scene.hands for piece in hand.cards]
        assert [p.face for p in (*scene.pieces, *held, *(card.piece for card in scene.flying))].count(EIGHT) == 1


def test_a_slid_card_travels_on_the_table():
    stage = dealt()
    stage.play("8H>N", lay="slid")
    low = [hand.at for scene in stage.scenes() for hand in scene.hands if hand.cards and hand.lift == 0]
    assert abs(low[0] - low[-1]) > 60


@pytest.mark.parametrize("seed", range(4))
def test_layouts(seed):
    assert min(distances(dealt(Condition.WIDE, seed=seed))) >= 150
    assert 65 <= min(distances(dealt(Condition.TIGHT, Condition.ROWS, seed=seed))) < 70
    assert np.ptp(distances(dealt(Condition.LOPSIDED, seed=seed))) > 8
    assert all(abs(pose.angle) < 1 for pose in dealt(Condition.ROWS, seed=seed).spread.spots)
    assert abs(dealt(Condition.STOCK_ASIDE, seed=seed).spread.place(None)) > 180


def test_a_fan_curves():
    stage = dealt(Condition.CURVED_FANS, sloppiness=0.0)
    stage.play("5C>E 4H>E 3C>E 2H>E")
    bottom, *_, top = stage.spread.piles[Spot.E]
    assert abs(top.pose.angle - bottom.pose.angle) > 8


def test_patience_cards_are_drawn_small():
    def paper(**setting):
        return (first_picture(**setting).min(axis=2) > 130).sum()

    assert paper(card_size=PATIENCE) / paper() == pytest.approx(44 * 67 / 63 / 88, abs=0.08)


def test_a_draw_comes_from_where_the_stock_was_moved_to():
    stage = dealt()
    stage.move_stock()
    moved = stage.now
    stage.draw()
    drawn = next(hand.cards[0] for s in stage.scenes() for hand in s.hands if hand.cards and s.t > moved)
    assert abs(drawn.pose.at - stage.spread.place(None)) < 40 < 180 < abs(drawn.pose.at)
    assert not any(touch(stage.spread.stock[-1].pose.outline(), pose.outline()) for pose in stage.spread.spots)
    assert len(stage.spread.stock) == stage.round.stock


@pytest.mark.parametrize(
    "changes",
    [
        {"unsteadiness": Unsteadiness(sway=6)},
        {"tilt": 50j},
        {"unsteadiness": Unsteadiness(hand_held=1), "barrel": 0.22, "tilt": 25 - 25j, "mirrored": True},
    ],
)
def test_a_point_of_the_table_is_at_the_pixel_that_the_stage_says(changes):
    faces = dict.fromkeys(DECK, np.zeros((88, 63, 3), np.uint8))
    faces[Card.parse("6H")] = cv2.circle(np.zeros((89, 63, 3), np.uint8), (31, 44), 12, (255, 0, 255), -1)
    stage = dealt(camera=replace(SMALL, px_per_mm=1.0, centre=-100, **changes), deck=faces)
    found = set()
    for frame in list(stage.frames())[::6]:
        assert frame.pixels[[0, 0, -1, -1], [0, -1, 0, -1]].any(axis=1).all()  # no corner runs off the plate
        blue, green, _ = cv2.split(frame.pixels)
        rows, columns = np.nonzero(cv2.subtract(blue, green) > 100)
        found.add(dot := complex(columns.mean(), rows.mean()))
        assert abs(dot - stage.pixel(stage.spread.place(Spot.E), frame.t)) < 0.7
    assert len(found) == (4 if "unsteadiness" in changes else 1)


def test_tilt_foreshortens_and_a_wide_lens_bends_straight_lines():
    tilted, wide = Camera(px_per_mm=1, tilt=-35j), Camera(barrel=0.2)
    assert abs(tilted.pixel(1j) - tilted.pixel(0j)) == pytest.approx(np.cos(np.radians(35)), abs=0.01)
    assert wide.pixel(500 + 300j).imag < wide.pixel(300j).imag - 30


def test_automatic_exposure_darkens_the_table_when_a_bright_arm_comes():
    def corner_levels(auto):
        arms = (replace(dealt().arms[0], skin=(220, 220, 240), sleeve=(235, 235, 235)),) * 3
        stage = dealt(camera=replace(SMALL, auto_exposure=auto), arms=arms)
        stage.rest("N", 1)
        return [frame.pixels[:40, :40].mean() for frame in stage.frames()]

    assert np.ptp(corner_levels(False)) == 0
    assert min(levels := corner_levels(True)) < 0.93 * levels[0]


def test_bands_have_their_depth_and_roll():
    plain = first_picture(surface="white")
    frames = dealt(camera=replace(SMALL, bands=Bands(0.3)), surface="white").frames()
    first, second = (frame.pixels.mean(axis=(1, 2)) / plain.mean(axis=(1, 2)) for frame in islice(frames, 2))
    assert (first.min(), first.max()) == pytest.approx((0.7, 1), abs=0.01)
    assert np.roll(first, 9) == pytest.approx(second, abs=0.01)


def test_faults_of_the_picture():
    plain = first_picture()
    assert np.array_equal(first_picture(Condition.MIRRORED), plain[:, ::-1])
    assert np.array_equal(first_picture(Condition.SWAPPED_COLOURS), plain[..., ::-1])
    assert np.ptp(first_picture(Condition.NO_COLOUR), axis=2).max() == 0
    assert first_picture(Condition.INFRARED).mean(axis=(0, 1)).argmax() == 2
    assert (first_picture(Condition.OVER_EXPOSED) == 255).mean() > 0.03 > (plain == 255).mean()


def test_a_four_colour_deck_has_blue_diamonds_and_green_clubs():
    deck = dealt(Condition.FOUR_COLOUR, deck=DECKS["modern"]).setting.deck
    pips = [draw_face(Card.parse(card), deck)[352, 252] for card in ("AD", "AC", "AH")]
    assert [pip.argmax() for pip in pips] == [0, 1, 2]


def test_conditions_that_rule_each_other_out_are_refused():
    with pytest.raises(StageError, match="both tight and wide"):
        Stage(conditions={Condition.WIDE, Condition.TIGHT})
