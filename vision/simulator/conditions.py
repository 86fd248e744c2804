"""What makes an ordinary table harder than a tidy one, and mixes of it by seed."""

import random
from enum import StrEnum


class Condition(StrEnum):
    BODIES = "bodies"
    HEADS = "heads"
    HELD_CARDS = "held-cards"
    FOREARMS = "forearms"
    BENT_ELBOWS = "bent-elbows"
    TWO_HANDS = "two-hands"
    TOSSED = "tossed"
    SLID = "slid"
    WIDE = "wide"
    TIGHT = "tight"
    LOPSIDED = "lopsided"
    ROWS = "rows"
    CURVED_FANS = "curved-fans"
    STOCK_ASIDE = "stock-aside"
    SMALL_CARDS = "small-cards"
    SWAY = "sway"
    HAND_HELD = "hand-held"
    TILT = "tilt"
    WIDE_LENS = "wide-lens"
    AUTO_EXPOSURE = "auto-exposure"
    BANDS = "bands"
    MIRRORED = "mirrored"
    OVER_EXPOSED = "over-exposed"
    NO_COLOUR = "no-colour"
    SWAPPED_COLOURS = "swapped-colours"
    INFRARED = "infrared"
    FOUR_COLOUR = "four-colour"


PEOPLE = (Condition.BODIES, Condition.HEADS, Condition.HELD_CARDS, Condition.FOREARMS)
HANDLING = (Condition.BENT_ELBOWS, Condition.TWO_HANDS, Condition.TOSSED, Condition.SLID)
LAYOUTS = (
    Condition.WIDE,
    Condition.TIGHT,
    Condition.LOPSIDED,
    Condition.ROWS,
    Condition.CURVED_FANS,
    Condition.STOCK_ASIDE,
    Condition.SMALL_CARDS,
)
VIEWS = (Condition.SWAY, Condition.HAND_HELD, Condition.TILT, Condition.WIDE_LENS)
# The other faults of the picture are never mixed in: under them a referee may just name the trouble.
_MIXABLE = (*PEOPLE, *HANDLING, *LAYOUTS, *VIEWS, Condition.AUTO_EXPOSURE, Condition.BANDS, Condition.MIRRORED)
_RIVALS = (
    {Condition.WIDE, Condition.TIGHT},
    {Condition.SWAY, Condition.HAND_HELD},
    {Condition.NO_COLOUR, Condition.SWAPPED_COLOURS, Condition.INFRARED},
)


def clash(conditions: frozenset[Condition]) -> list[Condition]:
    """Those of the conditions that rule each other out, if any do."""
    return next((sorted(rivals & conditions) for rivals in _RIVALS if len(rivals & conditions) > 1), [])


def mix(seed: int, given: frozenset[Condition] = frozenset()) -> frozenset[Condition]:
    """Five to nine conditions: those given, one each of people, handling, layout and view, and any others."""
    rng = random.Random(f"mix {seed}")
    chosen, count = given, rng.randint(5, 9)
    groups = [group for group in (PEOPLE, HANDLING, LAYOUTS, VIEWS) if given.isdisjoint(group)]
    chosen |= {rng.choice(group) for group in groups}
    for condition in rng.sample(_MIXABLE, len(_MIXABLE)):
        if len(chosen) < count and not clash(chosen | {condition}):
            chosen |= {condition}
    return chosen
