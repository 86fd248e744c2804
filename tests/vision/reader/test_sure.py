from engine.cards import Card, Suit
from vision.reader import Index, sure_cards


def index(text, x=0, y=0, *, angle=0, size=20, presence=0.999, hidden=0):
    card = Card.parse(text)
    ranks = tuple(float(rank == card.rank) for rank in range(1, 14))
    suits = tuple(float(suit is card.suit) for suit in Suit)
    return Index(x, y, angle, size, presence, ranks, float(card.red), suits, hidden)


def far_corner(text, **how):
    return index(text, 110, 160, angle=180, **how)


def listed(*indices):
    return [str(sure.card) for sure in sure_cards(indices)]


def test_a_card_is_listed_once_at_its_clearest_index():
    (sure,) = sure_cards([index("8H", presence=0.9), far_corner("8H")])
    assert (str(sure.card), sure.index.x) == ("8H", 110)


def test_a_doubtful_or_covered_index_names_no_card():
    assert listed(index("8H", presence=0.7), index("9S", 500, hidden=0.9)) == []


def test_two_doubtful_corners_of_one_card_confirm_each_other():
    assert listed(index("8H", presence=0.75), far_corner("8H", presence=0.75)) == ["8H"]
    assert listed(index("8H", presence=0.75), index("8H", 900, presence=0.75)) == []


def test_a_surer_opposite_corner_overrules_a_near_miss():
    assert listed(index("6H", presence=0.9), far_corner("8H")) == ["8H"]
    assert listed(index("6S", presence=0.9), far_corner("8H")) == ["8H", "6S"]


def test_an_index_of_an_odd_size_has_to_be_clearer():
    assert listed(index("8H", size=60), index("QC", 500, size=12, presence=0.95)) == ["8H"]
    assert listed(index("8H", size=16), index("QC", 500, size=12, presence=0.95)) == ["8H", "QC"]
