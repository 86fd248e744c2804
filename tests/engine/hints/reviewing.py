"""Seeded rounds between the arena's players, with the first one's review of each."""

from engine.hints.arena import Entrant, play_rounds
from engine.hints.review import review
from engine.hints.strategies import STRATEGIES
from engine.rules import Rules


def reviews(player, others, rounds, seed=1, rules="standard"):
    turns = []

    def watched(match, hand, rng):
        turns.append((match, hand))
        return STRATEGIES[player](match, hand, rng)

    rest = (Entrant(name, STRATEGIES[other]) for name, other in zip(("Bo", "Cy", "Di"), others, strict=False))
    for outcome in play_rounds([Entrant("Ann", watched), *rest], rounds, seed, Rules.parse(rules)):
        yield review(turns, outcome.match)
        turns.clear()
