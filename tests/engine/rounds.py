"""Seeded rounds for the engine's tests, with the hands kept beside them."""

from itertools import combinations
from random import Random

from engine.cards import DECK, parse_cards
from engine.dealing import turned_up
from engine.events import Moved
from engine.hints.drawn_king import drawn_king
from engine.match import Match
from engine.moves import EndTurn, Play
from engine.record import read_record
from engine.rules import HouseRule, Rules

NAMES = ("Ann", "Bo", "Cy", "Di", "Ed")
RULE_SETS = [Rules(frozenset(house)) for size in range(len(HouseRule) + 1) for house in combinations(HouseRule, size)]
EXAMPLE = """\
# a comment
players: Ann, Bo, Cy
rules: standard
deal: N=9S E=6H S=KD W=7C
Ann: 8H>N W>N E>N 2C>E KS>NE end
Bo: 5H>NW 5C>N end
Cy: QD>NE
"""


def position(piles, hands="7 7", stock=None, rules="standard", then=""):
    """Ann to play, against Bo."""
    stock = "" if stock is None else f"stock={stock}"
    return read_record(f"players: Ann, Bo\nrules: {rules}\nposition: {piles} hands={hands} {stock} turn=Ann\n{then}")


def holding(hand, piles, **options):
    cards = parse_cards(hand)
    return position(piles, f"{len(cards)} 7", **options), cards


def random_round(seed, rules=None, players=None, eagerness=0.75):
    """Yields the match, every hand and the stock, before each legal move picked by chance and at the end."""
    rng = Random(seed)
    stock = rng.sample(DECK, len(DECK))
    match = Match(NAMES[: players or rng.randint(2, 5)], rules or rng.choice(RULE_SETS))
    match = match.apply(turned_up(stock, match.rules))
    hands = [[] for _ in match.players]
    while True:
        table = match.round
        for hand, count in zip(hands, table.hands, strict=True):
            hand += [stock.pop() for _ in range(count - len(hand))]
        yield match, [tuple(hand) for hand in hands], tuple(stock)
        if table.over:
            return
        moves = table.legal_shifts() + table.legal_plays(hands[table.turn])
        move = rng.choice(moves) if moves and rng.random() < eagerness else EndTurn()
        player = table.turn
        king = table.just_drew is not None and drawn_king(table, table.just_drew, hands[table.just_drew])
        if king and rng.random() < eagerness:
            player, move = table.just_drew, king
        if isinstance(move, Play):
            hands[player].remove(move.card)
        match = match.apply(Moved(player, move))


def positions_to_play(seeds, every=1, **options):
    """The match and the hand of the player to move, all through some rounds."""
    for seed in seeds:
        for match, hands, _ in list(random_round(seed, **options))[seed % every : -1 : every]:
            yield match, hands[match.round.turn]
