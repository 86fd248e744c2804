import numpy as np
import pytest

from engine.cards import parse_cards
from tests.vision.reader.pictures import at, fan, rows
from tests.vision.spoilt import grey, lit, sepia, swapped
from vision.reader import CardReader, Doubt, sure_cards, unnamed_indices
from vision.training.fans import through_table_camera

PILE = "9S 8H 7C 6D 5S 4H"


@pytest.fixture(scope="module")
def reader():
    return CardReader()


def both_readings(reader, spoil, **how):
    """Each card of the pile with its index, by `read_region` and then by `classify`."""
    pixels, truth = fan(PILE, degrees=20)
    pixels = spoil(through_table_camera(pixels, np.random.default_rng(0)))
    found = reader.read_region(pixels, 15, **how)
    indices = [at(found, row) for row in truth]
    return zip(parse_cards(PILE) * 2, indices + reader.classify(pixels, indices, **how), strict=True)


@pytest.mark.parametrize("spoil", [swapped, lambda pixels: pixels[..., [0, 2, 1]].copy()], ids=["blue", "green"])
def test_odd_ink_is_read_by_shape_with_less_certainty(reader, spoil):
    for card, index in both_readings(reader, spoil):
        assert (index.card, index.odd_ink > 0.5) == (card, card.red)
        assert index.red < 0.995
        assert sum(index.suits) == pytest.approx(1)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda pixels: lit(pixels, 0.5, 0.85, 1.1),
        lambda pixels: lit(pixels, 0.3, 0.3, 0.3),
        lambda pixels: (pixels * [0.8, 0.95, 1] + [35, 9, 0]).astype(np.uint8),
    ],
    ids=["warm", "dim", "blue-black"],
)
def test_ordinary_ink_is_not_odd(reader, spoil):
    for card, index in both_readings(reader, spoil):
        assert (index.card.kind, index.odd_ink < 0.2) == (card.kind, True)


def test_a_colourless_picture_is_read_by_shape(reader):
    for card, index in both_readings(reader, grey, colourless=True):
        assert (index.card, index.odd_ink) == (card, 0)
        assert max(index.suits) < 0.99


def test_a_covered_suit_with_no_colour_has_no_colour(reader):
    pixels, truth = fan("9H 8S 7D", step=51)
    found = reader.read_region(grey(pixels), 15, colourless=True)
    assert all(0.2 < at(found, row).red < 0.8 for row in truth[:2])


def test_a_sepia_photo_is_read_by_shape(reader):
    cards = "8D 9H 9S 4C"
    assert {sure.card for sure in sure_cards(reader.read_photo(sepia(rows(cards))))} == set(parse_cards(cards))


def test_a_photo_names_no_card_in_odd_ink_and_mentions_each_once(reader):
    indices = reader.read_photo(swapped(rows("8D 9H 9S")))
    assert [str(sure.card) for sure in sure_cards(indices)] == ["9S"]
    assert sorted((one.rank, one.doubt) for one in unnamed_indices(indices)) == [(8, Doubt.ODD_INK), (9, Doubt.ODD_INK)]


@pytest.mark.parametrize("veil", [(90, 10, 0), (0, 110, 0)], ids=["blue", "green"])
def test_black_cards_under_a_tinted_light_are_named(reader, veil):
    pixels = fan("9S 8C 7S 6C", degrees=20)[0]
    indices = reader.read_photo((pixels * (1 - np.divide(veil, 255)) + veil).astype(np.uint8))
    assert max(index.odd_ink for index in indices) > 0.5
    assert {sure.card for sure in sure_cards(indices)} == set(parse_cards("9S 8C 7S 6C"))
