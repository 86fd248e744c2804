"""How often the hints win, and what they cost: `python -m tests.benchmarks.hints`."""

import sys
import time
from random import Random
from statistics import fmean

import click

from engine.rules import HouseRule, Rules
from firmware.hint_worker import use_one_core

SEED = 90210  # used for nothing else: training deals with NumPy's generator, and the tests use small seeds
P95_SECONDS, WORST_SECONDS = 0.25, 1.0
# Opponents, rules, rounds, and the win rate to reach (None: an interval wholly above a fair share).
MATCHES = [
    (["greedy"], "standard", 1000, 0.85),
    (["greedy"] * 3, "standard", 1000, 0.45),
    (["hoarder"], "standard", 300, None),
    (["hoarder"] * 3, "standard", 300, None),
    (["random"], "standard", 300, None),
    (["random"] * 3, "standard", 300, None),
    (["greedy", "hoarder", "random"], "standard", 300, None),
    *((["greedy"] * 2, rule, 200, None) for rule in HouseRule),
]
ROUNDS_AMONG_THEMSELVES = 50
HARD_POSITIONS = 200
CALIBRATION_BANDS, CALIBRATION_ERROR, FEWEST_IN_A_BAND = 5, 0.10, 300


class TimedHints:
    """Whole hints, with their reasons, as a phone would be sent them."""

    def __init__(self):
        self.seconds = []
        self.chances = []  # those given in the round that is going on

    def __call__(self, match, hand, rng=None):
        from engine.hints.advice import advise

        began = time.process_time()
        hint = advise(match, hand)
        self.seconds.append(time.process_time() - began)
        self.chances.append(hint.chance)
        return hint.moves

    def round_over(self, won):
        """Each of its chances, with whether it was won."""
        forecasts = [(chance, won) for chance in self.chances if chance < 1]
        self.chances.clear()
        return forecasts

    def percentile(self, share):
        return sorted(self.seconds)[round(share * (len(self.seconds) - 1))]

    def __str__(self):
        figures = (
            f"{name} {self.percentile(share):.3f} s" for name, share in (("median", 0.5), ("p95", 0.95), ("worst", 1))
        )
        return f"{len(self.seconds)} hints: {', '.join(figures)}"


def held(ok, line):
    click.echo(f"{'ok    ' if ok else 'MISSED'} {line}")
    return ok


def strength(hints, scale):
    from engine.hints.arena import Entrant, play_rounds, wilson_interval
    from engine.hints.strategies import STRATEGIES

    against_greedy = []
    for number, (names, rules, rounds, target) in enumerate(MATCHES):
        rounds = max(round(rounds * scale), 1)
        others = [Entrant(f"{name} {seat}", STRATEGIES[name]) for seat, name in enumerate(names)]
        wins, forfeits, forecasts = 0, 0, []
        for outcome in play_rounds([Entrant("hint", hints), *others], rounds, SEED + number, Rules.parse(rules)):
            wins, forfeits = wins + (outcome.winner == "hint"), forfeits + len(outcome.forfeits)
            forecasts += hints.round_over(outcome.winner == "hint")
        low, high = wilson_interval(wins, rounds)
        ok = not forfeits and (wins / rounds >= target if target else low > 1 / (len(names) + 1))
        yield held(ok, f"{wins / rounds:.1%} ({low:.1%} to {high:.1%}) of {rounds} against {', '.join(names)}; {rules}")
        click.echo(f"       {_said_and_won(forecasts)}")
        against_greedy += forecasts if set(names) == {"greedy"} else []
    yield from calibration(against_greedy)
    for players in range(2, 6):
        rounds = max(round(ROUNDS_AMONG_THEMSELVES * scale), 1)
        outcomes = play_rounds([Entrant(f"hint {seat}", hints) for seat in range(players)], rounds, SEED - players)
        won = sum(bool(outcome.winner and not outcome.forfeits) for outcome in outcomes)
        yield held(won == rounds, f"{won} of {rounds} rounds had a winner with all {players} following the hints")


def calibration(forecasts):
    """A hint cannot know how strong the others are, so its chance can be true against only one kind of them."""
    for band in range(CALIBRATION_BANDS):
        some = [forecast for forecast in forecasts if int(forecast[0] * CALIBRATION_BANDS) == band]
        if len(some) >= FEWEST_IN_A_BAND:
            error = abs(fmean(chance - won for chance, won in some))
            yield held(error <= CALIBRATION_ERROR, f"against greedy, {_said_and_won(some)}")


def _said_and_won(forecasts):
    said, won = (fmean(column) for column in zip(*forecasts, strict=True))
    return f"{len(forecasts)} hints said {said:.0%} on average, and {won:.0%} won"


def hard_positions(count):
    """Up to 25 cards on a nearly bare table, half with house rules; one in four has an allowed foul."""
    from engine.cards import DECK
    from engine.events import Position
    from engine.match import Match

    rng = Random(SEED)
    for number in range(count):
        cards, size = rng.sample(DECK, len(DECK)), rng.randint(12, 25)
        piles = [(cards.pop(),) if spot < rng.randint(1, 4) else () for spot in range(8)]
        piles[0] += (cards.pop(),) if number % 4 == 0 else ()
        rules = Rules.parse(rng.choice(["standard", "king-piles-to-corner, split-piles, forced-kings"]))
        yield Match(("Ann", "Bo"), rules).apply(Position(tuple(piles), (size, 7), 0)), cards[:size]


@click.command()
@click.option("--scale", default=1.0, help="The share of the rounds to play, for a quick look.")
def main(scale):
    use_one_core()
    in_play, hard = TimedHints(), TimedHints()
    results = list(strength(in_play, scale))
    quick = in_play.percentile(0.95) <= P95_SECONDS and in_play.percentile(1) <= WORST_SECONDS
    results.append(held(quick, f"in play, {in_play}"))
    for match, hand in hard_positions(max(round(HARD_POSITIONS * scale), 1)):
        hard(match, hand)
    results.append(held(hard.percentile(1) <= WORST_SECONDS, f"on hard positions, {hard}"))
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
