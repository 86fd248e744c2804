"""The referee alone, on sightings in which 2% of the readings are confidently wrong and 5% are missing."""

import sys
from collections import Counter

import click

from tests.engine.referee.noisy_rounds import play_noisy_round


@click.command()
@click.option("--rounds", default=5000, show_default=True)
@click.option("--first-seed", default=3_000_000, show_default=True)
def main(rounds, first_seed):
    total = Counter()
    for seed in range(first_seed, first_seed + rounds):
        counts = play_noisy_round(seed)
        total.update(counts)
        if counts["false_alarms"] or counts["stuck"]:
            print(f"seed {seed}: {dict(counts)}", flush=True)
    print(f"{rounds} rounds: {total['false_alarms']} false alarms, {total['stuck']} stuck")
    print(f"fouls caught {total['caught']}/{total['fouls']}, {total['questions'] / rounds:.2f} questions a round")
    print(f"ended with the exact piles, counts and winner {total['exact']}; won too early {total['early_wins']}")
    sys.exit(bool(total["false_alarms"] or total["stuck"]))


if __name__ == "__main__":
    main()
