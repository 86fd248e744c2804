"""The referee alone, on sightings with the watcher's measured errors."""

import sys
from collections import Counter
from itertools import count

import click

from engine.rules import HouseRule
from tests.benchmarks.calibration import reliability
from tests.benchmarks.habits import habit_options
from tests.engine.referee.noisy_rounds import NoisyRound

FALSE_ALARMS, CAUGHT, EXACT = 1e-4, 0.98, 0.99  # for each round, foul and round


@click.command()
@click.option("--rounds", default=10_000, show_default=True)
@click.option("--first-seed", default=7_000_000, show_default=True)
@click.option("--caught", default=CAUGHT, show_default=True, help="The least share of the fouls.")
@click.option("--exact", default=EXACT, show_default=True, help="The least share of the rounds.")
@click.option("--false-alarms", type=int, help="The most in all. By default, one in 10,000 rounds.")
@click.option("--stuck", default=0, show_default=True, help="The most rounds.")
@click.option("--early-wins", default=0, show_default=True, help="The most rounds.")
@habit_options
def main(rounds, first_seed, caught, exact, false_alarms, stuck, early_wins, habit, unset):
    """The defaults are the targets. CI passes the figures of its own seeds, to notice any step back."""
    false_alarms = FALSE_ALARMS * rounds if false_alarms is None else false_alarms
    total, forecasts = Counter(), Counter()
    for seed in count(first_seed):
        if total["rounds"] == rounds:
            break
        played = NoisyRound(seed, habit or "", told=not unset)
        if habit == HouseRule.KINGS_REPLACED and not played.kings:
            continue
        counts = played.play()
        if habit and not played.kings:
            continue
        total.update(counts)
        forecasts.update(played.forecasts())
        if counts["false_alarms"] or counts["stuck"] or counts["early_wins"]:
            print(f"seed {seed}: {dict(+counts)}", flush=True)
    figures = [
        (f"false alarms {total['false_alarms']}", total["false_alarms"] <= false_alarms),
        (f"fouls caught {total['caught']}/{total['fouls']}", total["caught"] >= caught * total["fouls"]),
        (f"exact piles, counts and winner {total['exact']}/{rounds}", total["exact"] >= exact * rounds),
        (f"early wins {total['early_wins']}", total["early_wins"] <= early_wins),
        (f"stuck {total['stuck']}", total["stuck"] <= stuck),
        (f"questions a round {total['questions'] / rounds:.2f}", total["questions"] < rounds),
        reliability(forecasts),
    ]
    print(f"rounds with a rule offered {total['offered']}")
    for text, met in figures:
        print(text + ("" if met else "  MISSED"))
    sys.exit(not all(met for _, met in figures))


if __name__ == "__main__":
    main()
