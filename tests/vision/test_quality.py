import cv2
import numpy as np
import pytest

from tests.vision.reader.pictures import rows
from tests.vision.spoilt import banded, grey, lit, miniature, over_exposed, sepia, swapped, under_red_light
from vision.quality import ADVICE, PictureFault, QualityMonitor, faults_of
from vision.reader import CardReader


def on_table(cards):
    return cv2.GaussianBlur(cv2.copyMakeBorder(rows(cards), 170, 175, 220, 220, cv2.BORDER_REPLICATE), (0, 0), 0.7)


TABLE = on_table("9H 7S KD 4C")
SMALL = miniature(TABLE)
ROWS, COLUMNS = np.indices(SMALL.shape[:2])


@pytest.fixture(scope="module")
def reader():
    return CardReader()


def watched(picture_at, seconds=4.0, *, clear=None, monitor=None, start=0.0):
    """The faults at each tenth of a second."""
    monitor, clear = monitor or QualityMonitor(), np.ones(ROWS.shape, np.uint8) if clear is None else clear
    times = start + np.arange(round(seconds * 10)) / 10
    return [monitor.advance(t, picture_at(t), clear) for t in times]


def shaded(gain):
    return (SMALL * gain[..., None]).astype(np.uint8)


def after_reading(reader, pixels, monitor=None, start=0.0):
    monitor, picture = monitor or QualityMonitor(), miniature(pixels)
    monitor.note_indices(pixels, reader.read_region(pixels, 15))
    return watched(lambda t: picture, monitor=monitor, start=start)


def test_every_fault_has_advice():
    assert set(ADVICE) == set(PictureFault)


@pytest.mark.parametrize(
    ("fault", "spoil"),
    [
        (PictureFault.DARK, lambda t: SMALL // 8),
        (PictureFault.NO_COLOUR, lambda t: grey(SMALL)),
        (PictureFault.NO_COLOUR, lambda t: sepia(SMALL)),
        (PictureFault.BANDS, lambda t: banded(SMALL, t, 0.1)),
        (PictureFault.BANDS, lambda t: banded(SMALL, t, 0.3, axis=1)),
        (PictureFault.BANDS, lambda t: banded(SMALL, 5 * t, 0.2)),  # back in place every third frame
    ],
)
def test_a_fault_is_named_soon_and_steadily_until_it_is_mended(fault, spoil):
    faults = watched(lambda t: spoil(t) if 1 <= t < 6 else SMALL, 11)
    assert not any(faults[:10])
    assert all(named == {fault} for named in faults[35:60])
    assert not faults[-1]


def test_a_blink_is_no_fault_and_mends_none():
    assert not any(watched(lambda t: SMALL // 8 if t % 2 < 0.5 else SMALL, 8))
    assert all(watched(lambda t: SMALL if t % 3 > 2.4 else SMALL // 8, 9)[20:])


def trembling_cloth(t, checked):
    down, right = np.random.default_rng(round(10 * t)).normal(0, 0.3, 2)
    return shaded(
        0.7 + 0.3 * np.clip(3 * np.sin((ROWS + down) / 4) + 3 * checked * np.sin((COLUMNS + right) / 4), -1, 1)
    )


@pytest.mark.parametrize(
    "picture_at",
    [
        lambda t: trembling_cloth(t, checked=False),
        lambda t: trembling_cloth(t, checked=True),
        lambda t: cv2.convertScaleAbs(trembling_cloth(0, checked=False), alpha=0.85 + 0.15 * np.sin(23 * t)),
        lambda t: shaded(np.where(abs(COLUMNS - 90 * t) < 15, 0.7, 1)),  # an arm that nobody has masked
    ],
)
def test_a_cloth_a_flicker_or_an_arm_is_not_bands(picture_at):
    assert not any(watched(picture_at))


def test_bands_are_looked_for_only_where_no_person_is():
    assert not any(watched(lambda t: banded(SMALL, t, 0.3), clear=np.zeros(ROWS.shape, np.uint8)))
    assert watched(lambda t: banded(SMALL, t, 0.3), clear=(COLUMNS > 100).astype(np.uint8))[-1] == {PictureFault.BANDS}


def test_black_cards_on_a_white_table_have_colour_enough():
    white = np.maximum(grey(on_table("9S 7C KS 4C")), 60) * 0.9
    frame = (white + np.random.default_rng(0).normal(0, 2, white.shape)).round().astype(np.uint8)
    assert not any(watched(lambda t: miniature(frame), 2.5))
    assert not faults_of(frame)


@pytest.mark.parametrize(
    ("faults", "spoil"),
    [
        (set(), lambda pixels: lit(pixels, 0.3, 0.45, 0.55)),
        (set(), lambda pixels: lit(pixels, 1.4, 1.4, 1.4)),  # the paper is clipped, and the ink is not
        ({PictureFault.OVER_EXPOSED}, lambda pixels: cv2.add(pixels, (150, 150, 150, 0))),
        ({PictureFault.FALSE_COLOUR}, swapped),
        ({PictureFault.FALSE_COLOUR}, under_red_light),
        ({PictureFault.NO_COLOUR}, grey),
    ],
)
def test_the_ink_tells_of_exposure_and_false_colour(reader, faults, spoil):
    assert after_reading(reader, spoil(TABLE))[24] == faults


def test_diamonds_that_look_black_are_false_colour(reader):
    pixels = on_table("KD QD JD 4C")
    drained = np.where(pixels[..., 2:] > 60, grey(pixels), pixels)  # all but the felt
    assert after_reading(reader, drained)[-1] == {PictureFault.FALSE_COLOUR}


def test_blank_white_is_over_exposure_only_once_the_picture_has_brightened(reader):
    monitor, burnt = QualityMonitor(), cv2.add(TABLE, (230, 230, 230, 0))
    watched(lambda t: SMALL, 1, monitor=monitor)
    after_reading(reader, TABLE, monitor, start=1)
    monitor.note_indices(np.full((200, 200, 3), 255, np.uint8), [])
    assert not any(watched(lambda t: SMALL, monitor=monitor, start=5))
    watched(lambda t: miniature(burnt), 0.6, monitor=monitor, start=9)
    monitor.note_indices(burnt, [])
    assert PictureFault.OVER_EXPOSED in watched(lambda t: miniature(burnt), 2, monitor=monitor, start=9.6)[-1]
    assert not watched(lambda t: SMALL, monitor=monitor, start=11.6)[-1]


def test_one_odd_card_is_not_false_colour_however_often_it_is_read(reader):
    monitor, pixels = QualityMonitor(), swapped(on_table("9H 7S KC 4C"))
    for start in (0, 4, 8):
        assert not any(after_reading(reader, pixels, monitor, start))


def test_false_colour_ends_when_the_cards_are_read_in_true_colour(reader):
    monitor = QualityMonitor()
    assert after_reading(reader, swapped(TABLE), monitor)[-1]
    assert not after_reading(reader, TABLE, monitor, start=4)[-1]


@pytest.mark.parametrize(
    ("faults", "spoil"),
    [
        (set(), lambda pixels: pixels),
        (set(), lambda pixels: np.full_like(pixels, 180)),
        (set(), lambda pixels: pixels[:1, :1]),
        ({PictureFault.DARK}, lambda pixels: pixels // 8),
        ({PictureFault.OVER_EXPOSED}, over_exposed),
        ({PictureFault.BLURRED}, lambda pixels: cv2.GaussianBlur(lit(pixels, 0.9, 0.9, 0.9), (0, 0), 4)),
        ({PictureFault.NO_COLOUR}, grey),
    ],
)
def test_one_frame_tells_why_nothing_was_found(faults, spoil):
    assert faults_of(spoil(TABLE)) == faults
