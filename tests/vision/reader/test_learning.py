import cv2
import pytest

from engine.cards import RANK_LETTERS, Card, Suit, parse_cards
from tests.vision.reader.pictures import at, fan, rows, whole_suit
from vision.reader import CardReader, DeckError, DeckMemory, learn_correction, learn_suit

DUTCH, STRANGE = "ABVH", "EWXM"
COURTS = "KD QS JH 10C AD"


def ranks_read(reader, cards=COURTS, **design):
    pixels, truth = fan(cards, degrees=70, **design)
    indices = reader.read_region(pixels, 15)
    return [index.card.rank if max(index.ranks) > 0.8 else None for index in (at(indices, row) for row in truth)]


@pytest.mark.parametrize("letters", [DUTCH, STRANGE])
def test_one_suit_teaches_a_decks_own_letters_and_is_remembered(tmp_path, letters):
    reader = CardReader(DeckMemory(tmp_path))
    assert ranks_read(reader, letters=letters) != [13, 12, 11, 10, 1]
    lesson = learn_suit(reader, rows(whole_suit("C"), letters=letters))
    assert lesson.suit is Suit.CLUBS
    assert Card.parse("QC") in lesson.mended
    assert Card.parse("5C") not in lesson.mended
    assert ranks_read(CardReader(DeckMemory(tmp_path)), letters=letters) == [13, 12, 11, 10, 1]
    assert ranks_read(reader) == [13, 12, 11, 10, 1], "an ordinary deck still reads"


LAYOUTS = {
    "upside down": lambda: cv2.rotate(rows(whole_suit("H"), letters=STRANGE), cv2.ROTATE_180),
    "sideways": lambda: cv2.rotate(rows(whole_suit("H"), across=5, letters=STRANGE), cv2.ROTATE_90_CLOCKWISE),
    "King first": lambda: rows(whole_suit("H", RANK_LETTERS[::-1]), letters=STRANGE),
    "Ace last": lambda: rows(whole_suit("H", (*RANK_LETTERS[1:], "A")), letters=STRANGE),
    "four indices": lambda: rows(whole_suit("H"), four=True, letters=STRANGE),
    "a fan": lambda: fan(whole_suit("H"), degrees=100, letters=STRANGE)[0],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_suit_may_be_laid_out_in_any_ordinary_way(layout):
    reader = CardReader(DeckMemory())
    learn_suit(reader, LAYOUTS[layout]())
    assert ranks_read(reader, letters=STRANGE) == [13, 12, 11, 10, 1]


@pytest.mark.parametrize(
    ("cards", "complaint"),
    [
        (whole_suit("S").replace("9S ", ""), "found 12 of the 13"),
        (whole_suit("S").replace("4S 5S", "5S 4S"), "the 5 lies where the 4 belongs"),
        ("AS 2H 3S 4H 5S 6H 7S 8H 9S 10H JS QH KS", "more than one suit"),
    ],
)
def test_a_faulty_layout_teaches_nothing(tmp_path, cards, complaint):
    with pytest.raises(DeckError, match=complaint):
        learn_suit(CardReader(DeckMemory(tmp_path)), rows(cards))
    assert not list(tmp_path.iterdir())


def test_a_correction_teaches_that_letter_and_a_second_thought_replaces_it():
    reader = CardReader(DeckMemory())
    pixels, truth = fan("QH", letters=DUTCH)
    index = at(reader.read_region(pixels, 15), truth[0])
    learn_correction(reader, pixels, index, Card.parse("KH"))
    learn_correction(reader, pixels, index, Card.parse("QH"))
    assert [example.card for example in reader.memory.examples] == list(parse_cards("QH"))
    assert ranks_read(reader, letters=DUTCH) == [13, 12, 11, 10, 1]


def test_a_plain_eight_becomes_another_rank_only_after_two_corrections():
    reader = CardReader(DeckMemory())
    for card, then_read_as in (("8H", 8), ("8S", 6)):
        pixels, truth = fan(card)
        learn_correction(reader, pixels, at(reader.read_region(pixels, 15), truth[0]), Card.parse("6" + card[1]))
        assert ranks_read(reader, "8C") == [then_read_as]


def test_a_running_reader_notices_what_another_program_learns_and_forgets(tmp_path):
    running, other = CardReader(DeckMemory(tmp_path)), CardReader(DeckMemory(tmp_path))
    assert ranks_read(running, "QS", letters=DUTCH) == [11]
    for _ in range(2):
        learn_suit(other, rows(whole_suit("D"), letters=DUTCH))
    assert (len(running.memory.examples), running.memory.suits) == (13, (Suit.DIAMONDS,))
    assert ranks_read(running, "QS", letters=DUTCH) == [12]
    other.memory.forget()
    assert ranks_read(running, "QS", letters=DUTCH) == [11]


def test_a_damaged_memory_stops_learning_but_not_reading(tmp_path):
    (tmp_path / "deck.json").write_text("[1]")
    reader = CardReader(DeckMemory(tmp_path))
    assert ranks_read(reader, "7S") == [7]
    with pytest.raises(DeckError, match="damaged"):
        learn_suit(reader, rows(whole_suit("S")))
    assert (tmp_path / "deck.json").read_text() == "[1]"
