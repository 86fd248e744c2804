import cv2
import numpy as np
import pytest

from engine.cards import parse_cards
from tests.vision.reader.pictures import fan, rows, whole_suit
from vision.reader import CardReader, DeckMemory, learn_suit, sure_cards
from vision.training.fans import through_table_camera


@pytest.fixture(scope="module")
def reader():
    return CardReader()


@pytest.mark.parametrize("four", [False, True])
@pytest.mark.parametrize("cards", ["2S 5H KC 9D", "AS 8H 10C AD", "8S 8H AC AH"])
def test_four_small_cards_tell_whether_the_picture_is_mirrored(reader, cards, four):
    small = cv2.resize(rows(cards, four=four), None, fx=13 / 15, fy=13 / 15, interpolation=cv2.INTER_AREA)
    pixels = through_table_camera(small, np.random.default_rng(0))
    assert not reader.is_mirrored(pixels, reader.read_region(pixels, 13))
    if not (four and cards == "8S 8H AC AH"):  # which is its own mirror image
        pixels = cv2.flip(pixels, 1)
        assert reader.is_mirrored(pixels, reader.read_region(pixels, 13))


def test_a_picture_with_no_indices_is_not_mirrored(reader):
    assert not reader.is_mirrored(rows("KS"), [])


@pytest.mark.parametrize("cards", ["KS", "6S 5H 4C 3D 2S"])
def test_a_mirrored_photo_is_read_in_its_own_pixels(reader, cards):
    pixels, truth = fan(cards, degrees=30)
    indices = reader.read_photo(cv2.flip(pixels, 1))
    assert {sure.card for sure in sure_cards(indices)} == set(parse_cards(cards))
    for (x, y), card in zip(truth[:, :2], parse_cards(cards), strict=True):
        (index,) = (one for one in indices if np.hypot(pixels.shape[1] - 1 - x - one.x, y - one.y) < 2)
        assert (index.card, index.angle) == (card, pytest.approx(330, abs=8))


def test_a_deck_is_learned_from_a_mirrored_photo():
    reader = CardReader(DeckMemory())
    learn_suit(reader, cv2.flip(rows(whole_suit("H"), letters="ABVH"), 1))
    assert [str(sure.card) for sure in sure_cards(reader.read_photo(fan("QS", letters="ABVH")[0]))] == ["QS"]
