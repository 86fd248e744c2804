"""How often the hints win, whether their chances are true, and what they cost: `python -m tests.benchmarks.hints`."""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import pairwise
from random import Random
from statistics import fmean
from typing import NamedTuple

import click

from firmware.hint_worker import use_one_core

use_one_core()
# ruff: noqa: E402
from engine.cards import DECK
from engine.events import Position
from engine.hints.advice import advise
from engine.hints.arena import Entrant, play_rounds, wilson_interval
from engine.hints.strategies import STRATEGIES
from engine.match import Match
from engine.moves import EndTurn, parse_move
from engine.practice import game as practice
from engine.record import write_record
from engine.rules import STANDARD, HouseRule, Rules

SEED = 271_000  # used for nothing else: training deals with NumPy's generator, and the tests use small seeds
P95_SECONDS, WORST_SECONDS = 0.25, 1.0
# Opponents, rules, rounds, and the win rate to reach (None: an interval wholly above a fair share).
MATCHES = [
    (["greedy"], "standard", 1000, 0.96),
    (["greedy"] * 3, "standard", 1000, 0.57),
    *((["greedy"] * 2, rule, 200, None) for rule in HouseRule),
]
RELEASE, AGAINST_THE_RELEASE = "d711213", 0.55
KINDS = ("greedy", "hoarder", "random", "hint")
TABLES = {2: 150, 3: 200, 4: 200, 5: 100}  # rounds against each kind, by players
BANDS, FEWEST_IN_A_BAND = 5, 300  # hints
MIXED_ERROR, ALONE_ERROR, KNOWN_FROM_TURN = 0.05, 0.10, 4
HARD_POSITIONS = 200


class Forecast(NamedTuple):
    chance: float
    turn: int  # the player's own, from 1
    won: bool


class TimedHints:
    """Whole hints, with their reasons, as a phone would be sent them."""

    def __init__(self):
        self.seconds = []
        self.chances = []  # those given in the round that is going on

    def __call__(self, match, hand, rng=None):
        began = time.process_time()
        hint = advise(match, hand)
        self.seconds.append(time.process_time() - began)
        turns = sum(entry.player == match.round.turn and isinstance(entry.move, EndTurn) for entry in match.moves)
        self.chances.append((hint.chance, turns + 1))
        return hint.moves

    def round_over(self, won):
        forecasts = [Forecast(chance, turn, won) for chance, turn in self.chances if chance < 1]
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


def rate(wins, rounds):
    low, high = wilson_interval(wins, rounds)
    return f"{wins / rounds:.1%} ({low:.1%} to {high:.1%}) of {rounds}"


def table_of(hints, names):
    return [Entrant("hint", hints), *(Entrant(f"{name} {seat}", STRATEGIES[name]) for seat, name in enumerate(names))]


def results(hints, entrants, rounds, seed, rules=STANDARD, start=0):
    """For each round, whether the hints won, and what they had said."""
    for outcome in play_rounds(entrants, rounds, seed, rules, start=start):
        assert not outcome.forfeits, outcome.forfeits
        assert outcome.winner or STRATEGIES["random"] in [each.strategy for each in entrants]  # who may all pass
        yield outcome.winner == "hint", hints.round_over(outcome.winner == "hint")


def strength(hints, scaled):
    for number, (names, rules, rounds, target) in enumerate(MATCHES):
        played = results(hints, table_of(hints, names), rounds := scaled(rounds), SEED + number, Rules.parse(rules))
        wins = sum(won for won, _ in played)
        ok = wins / rounds >= target if target else wilson_interval(wins, rounds)[0] > 1 / (len(names) + 1)
        yield held(ok, f"{rate(wins, rounds)} against {', '.join(names)}; {rules}")


def release(hints, scaled):
    """The released hints answer from their own code, taken out of this repository's history."""
    rounds = scaled(1000)
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            ["tar", "-x"], input=subprocess.check_output(["git", "archive", RELEASE]), cwd=folder, check=True
        )
        command = [sys.executable, "-m", "firmware", "hint", "-", "--json"]
        with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as old:

            def released(match, hand, _):
                request = {"record": write_record(match), "hand": [str(card) for card in hand]}
                print(json.dumps(request), file=old.stdin, flush=True)
                return [parse_move(move) for move in json.loads(old.stdout.readline())["moves"]]

            entrants = [Entrant("hint", hints), Entrant(RELEASE, released)]
            wins = sum(won for won, _ in results(hints, entrants, rounds, SEED + 100))
    yield held(wins / rounds >= AGAINST_THE_RELEASE, f"{rate(wins, rounds)} against the hints of {RELEASE}")


def chances(hints, scaled):
    """Over tables with one kind of opponent."""
    alike = []
    for number, kind in enumerate(KINDS):
        alone = []
        for players, rounds in TABLES.items():
            entrants = table_of(hints, [kind] * (players - 1))
            played = list(results(hints, entrants, scaled(rounds), SEED + 500 + 10 * number + players))
            click.echo(f"       {rate(sum(won for won, _ in played), len(played))} against {players - 1} {kind}")
            alone += [forecasts for _, forecasts in played]
        yield from calibration(f"{kind} alone", alone, ALONE_ERROR, KNOWN_FROM_TURN)
        alike += alone
    yield from calibration("an even mix of tables", alike, MIXED_ERROR)


def mixed_seats(hints, scaled):
    """The chances over tables at which each opponent's kind is drawn by chance."""
    mixed, rng = [], Random(SEED)
    for number in range(scaled(3000)):
        entrants = table_of(hints, rng.choices(KINDS, k=rng.randint(2, 4)))
        mixed += [forecasts for _, forecasts in results(hints, entrants, 1, SEED + 600, start=number)]
    yield from calibration("an even mix of seats", mixed, MIXED_ERROR)


def calibration(against, rounds, most_error, from_turn=1):
    for band in range(BANDS):
        by_round = [[it for it in each if int(it.chance * BANDS) == band and it.turn >= from_turn] for each in rounds]
        if some := [forecast for forecasts in by_round for forecast in forecasts]:
            said, _, won = (fmean(column) for column in zip(*some, strict=True))
            line = f"{against}: {len(some)} hints in {sum(map(bool, by_round))} rounds said {said:.1%}, won {won:.1%}"
            if len(some) >= FEWEST_IN_A_BAND:
                yield held(abs(said - won) <= most_error, line)
            else:
                click.echo(f"few    {line}")


def levels(_, scaled):
    """Practice's levels in pairs, and all three in both orders: it helps to sit after a careless player."""
    easy, medium, hard = (Entrant(level, strategy) for level, strategy in practice.STRATEGIES.items())
    for number, orders in enumerate([[(easy, medium)], [(medium, hard)], [(easy, medium, hard), (easy, hard, medium)]]):
        rounds, seed = scaled(300), SEED + 400 + number
        wins = Counter(outcome.winner for order in orders for outcome in play_rounds(order, rounds, seed))
        names = [entrant.name for entrant in orders[0]]
        spans = [wilson_interval(wins[name], wins.total()) for name in names]
        apart = all(weaker[1] < stronger[0] for weaker, stronger in pairwise(spans))
        yield held(apart, "; ".join(f"{name} {rate(wins[name], wins.total())}" for name in names))


def hard_positions(count):
    """Up to 25 cards on a nearly bare table, half with house rules; one in four has an allowed foul."""
    rng = Random(SEED)
    for number in range(count):
        cards, size = rng.sample(DECK, len(DECK)), rng.randint(12, 25)
        piles = [(cards.pop(),) if spot < rng.randint(1, 4) else () for spot in range(8)]
        piles[0] += (cards.pop(),) if number % 4 == 0 else ()
        rules = Rules.parse(rng.choice(["standard", "king-piles-to-corner, split-piles, forced-kings"]))
        yield Match(("Ann", "Bo"), rules).apply(Position(tuple(piles), (size, 7), 0)), cards[:size]


def hardest(_, scaled):
    hints = TimedHints()
    for match, hand in hard_positions(scaled(HARD_POSITIONS)):
        hints(match, hand)
    yield held(hints.percentile(1) <= WORST_SECONDS, f"on hard positions, {hints}")


PARTS = {part.__name__: part for part in (strength, release, chances, mixed_seats, levels, hardest)}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--scale", default=1.0, help="The share of the rounds to play, for a quick look.")
def main(parts, scale):
    hints = TimedHints()
    met = [ok for part in parts or PARTS for ok in PARTS[part](hints, lambda count: max(round(count * scale), 1))]
    if hints.seconds:
        quick = hints.percentile(0.95) <= P95_SECONDS and hints.percentile(1) <= WORST_SECONDS
        met.append(held(quick, f"in play, {hints}"))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
