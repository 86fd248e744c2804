"""How varied the review's reasons are, and whether they are true: `python -m tests.benchmarks.reasons`."""

import sys
from collections import Counter

import click

from firmware.hint_worker import use_one_core

SEED = 31337  # the wording was not chosen on it
PLAYERS = ("beginner", "greedy", "careful")
TABLES = [
    (["careful"], "standard"),
    (["greedy", "beginner"], "standard"),
    (["careful", "greedy", "beginner"], "standard"),
    (["careful"], "forced-kings,drawn-king-at-once"),
    (["greedy", "careful"], "split-piles,king-piles-to-corner,draw-first"),
]
MOST_IN_TWO_TEMPLATES = 0.6


@click.command()
@click.option("--rounds", default=20, show_default=True, help="Of each player at each table.")
def main(rounds):
    use_one_core()
    from tests.engine.hints.facts import checked
    from tests.engine.hints.reviewing import reviews

    first, every, untrue = Counter(), Counter(), 0
    for number, (player, (others, rules)) in enumerate((player, table) for player in PLAYERS for table in TABLES):
        for review in reviews(player, others, rounds, SEED + number, rules):
            for lesson in review.lessons:
                facts = checked(lesson.reason, lesson.start, lesson.played, lesson.better)
                first[facts[0][0]] += 1
                every.update(template for template, _ in facts)
                for template in (template for template, true in facts if not true):
                    untrue += 1
                    print(f"Untrue: {template}\n  {lesson}")
    for template, count in every.most_common():
        print(f"{count:5} {template}")
    shares = [sum(count for _, count in counts.most_common(2)) / counts.total() for counts in (first, every)]
    print(f"{first.total()} lessons, with {every.total()} sentences of {len(every)} templates. {untrue} are untrue.")
    print(f"The two commonest templates open {shares[0]:.0%} of the reasons, and are {shares[1]:.0%} of the sentences.")
    sys.exit(bool(untrue) or shares[1] > MOST_IN_TWO_TEMPLATES)


if __name__ == "__main__":
    main()
