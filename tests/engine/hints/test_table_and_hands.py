import pytest

from engine.cards import parse_cards
from engine.hints.hands import HandError, PrivateHand
from engine.hints.table import TableHints, table_hints
from engine.record import read_record
from tests.engine.rounds import position

HEAD = "players: Ann, Bo\ndeal: N=9S E=6H S=KD W=7C\n"
HAND = "8H 8D 5C KS 2C 3C 4C"


def test_what_the_table_alone_shows():
    hints = table_hints(position("N=9S 8H E=7C S=KD NE=KS QD JC SE=KC QH JS", then="pile: SW=KH").round)
    assert [(str(shift.move), shift.sentence) for shift in hints.shifts] == [
        ("E>N", "The 7 of clubs fits on the 8 of hearts, and that leaves a gap for any card.")
    ]
    fits = {fit.spot.value: fit.text for fit in hints.fits}
    assert (fits["N"], fits["W"], "NW" in fits, hints.stuck_kings) == ("a black 7", "any card", False, ("S",))


def test_a_kings_pile_is_offered_one_corner():
    hints = table_hints(position("S=KD", rules="king-piles-to-corner").round)
    assert ([str(shift.move) for shift in hints.shifts], hints.stuck_kings) == (["S>NE"], ())
    assert table_hints(None) == TableHints()


def held(hand, lines):
    holding = hand.holding(read_record(HEAD + lines))
    return holding.conflict or (" ".join(map(str, holding.cards)), holding.missing)


@pytest.mark.parametrize(
    ("lines", "cards", "missing"),
    [
        ("Ann: 8D>N KS>NE", "8H 5C 2C 3C 4C", 0),
        ("Ann: 8D>N end", "8H 5C KS 2C 3C 4C", 1),
        ("Ann: 2C>N", HAND, 0),
        ("Ann: 2C>N (lying)", "8H 8D 5C KS 3C 4C", 0),
        ("Ann: 5b>E", "8H 8D KS 2C 3C 4C", 0),
        ("Ann: end\nBo: end\nAnn: 5S>E", HAND, 0),
        ("Ann: 8r>N\nidentify: N=8D", "8H 5C KS 2C 3C 4C", 0),
        ("Ann: end\ndeal: N=9C E=6D S=KH W=7S", "", 7),
    ],
)
def test_a_private_hand_follows_the_table(lines, cards, missing):
    assert held(PrivateHand.entered(read_record(HEAD), 0, parse_cards(HAND)), lines) == (cards, missing)


@pytest.mark.parametrize(
    ("lines", "conflict"),
    [
        ("Ann: 5S>E", "You played the 5 of spades, which is not among the cards that you entered."),
        ("Ann: end\nBo: 5C>E", "The 5 of clubs is on the table, on the 6 of hearts."),
        ("deal: N=9C E=6D S=KH W=7S", "The cards have been dealt again."),
        ("hands: Ann=6", "You entered 7 cards, and the referee counts 6."),
        ("Ann: 8r>N", "You played a red 8, and its suit was not seen."),
    ],
)
def test_a_hand_that_the_table_contradicts_is_never_repaired_by_a_guess(lines, conflict):
    assert held(PrivateHand.entered(read_record(HEAD), 0, parse_cards(HAND)), lines) == conflict


def test_a_drawn_card_is_added_and_goes_again_with_an_undo():
    drawn, kept = read_record(HEAD + "Ann: 8D>N end"), "8H 5C KS 2C 3C 4C"
    hand = PrivateHand.entered(read_record(HEAD), 0, parse_cards(HAND))
    for cards, message in (("8H", "repeated"), ("9S", "on the table"), ("AC AD", "holds 7 cards")):
        with pytest.raises(HandError, match=message):
            PrivateHand.entered(drawn, 0, parse_cards(f"{cards} {kept}"), hand)
    hand = PrivateHand.entered(drawn, 0, parse_cards(f"AC {kept}"), hand)
    assert held(hand, "Ann: 8D>N end") == (f"{kept} AC", 0)
    assert held(hand, "") == (HAND, 0)


def test_a_hand_entered_after_a_buried_play_keeps_its_like_card():
    hand = PrivateHand.entered(read_record(HEAD + "Ann: 8r>N"), 0, parse_cards("8H 5C KS 2C 3C 4C"))
    assert held(hand, "Ann: 8r>N") == ("8H 5C KS 2C 3C 4C", 0)
