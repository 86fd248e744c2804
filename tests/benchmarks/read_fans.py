"""Fanned piles of fonts and decks kept out of training, counted by corner: python -m tests.benchmarks.read_fans

Also prints how often readings of each confidence are right.
"""

import sys
from collections import Counter
from itertools import pairwise

import click
import numpy as np

from vision.reader import CardReader
from vision.reader.outputs import GLYPH_RANKS
from vision.training.fans import draw_fan, held_out_design, paired, random_cards, through_table_camera
from vision.training.materials import load_materials
from vision.training.scenes import GLYPH, RANK_SHOWN, SUIT, SUIT_SHOWN

LEAST_READ, MOST_WRONG, MOST_MISCALIBRATION = 0.97, 0.001, 0.02
READ = 0.5  # the confidence in rank and colour from which an index counts as read, rightly or wrongly
BINS = (0, 0.3, 0.5, 0.7, 0.9, 0.99, 1.0001)


def is_right(row, index):
    """In rank and colour."""
    card = index.card
    return row is not None and (card.rank, card.red) == (GLYPH_RANKS[int(row[GLYPH])], row[SUIT] in (1, 2))


def tally(counts, truth, indices):
    for row, index in paired(truth, indices):
        read = index is not None and index.chance_of(index.card.kind) >= READ
        if row is None:
            counts["imagined"] += read
            continue
        kind = "cut rank" if row[RANK_SHOWN] < 1 else "whole" if row[SUIT_SHOWN] == 1 else "cut suit"
        counts[kind] += 1
        if read:
            counts[kind, "right" if is_right(row, index) else "wrong"] += 1
            if index.card.suit:
                counts[kind, "suit right" if "CDHS"[int(row[SUIT])] == index.card.suit else "suit wrong"] += 1


def print_reliability(claims):
    """Prints the table, and returns the mean gap between confidence and outcome."""
    confidence, right = np.array(claims).T
    gap = 0
    print("confidence in rank and colour | readings | mean confidence | right")
    for low, high in pairwise(BINS):
        if (chosen := (confidence >= low) & (confidence < high)).any():
            claimed, actual = confidence[chosen].mean(), right[chosen].mean()
            gap += abs(claimed - actual) * chosen.mean()
            print(f"{low:.2f} to {min(high, 1):.2f} | {chosen.sum()} | {claimed:.2%} | {actual:.2%}")
    return gap


@click.command()
@click.option("--piles", default=1000, show_default=True)
@click.option("--rank-height", default=15.0, show_default=True, help="In px. The targets are for 15.")
def main(piles, rank_height):
    reader, materials, rng = CardReader(), load_materials(held_out=True), np.random.default_rng(2024)
    counts, claims = Counter(), []
    for _ in range(piles):
        design = held_out_design(materials, rng, rank_height)
        pixels, truth = draw_fan(design, materials, rng, rank_height, random_cards(rng, 8))
        indices = reader.read_region(through_table_camera(pixels, rng), rank_height)
        tally(counts, truth, indices)
        claims += [(one.chance_of(one.card.kind), is_right(row, one)) for row, one in paired(truth, indices) if one]
    for kind in ("whole", "cut suit", "cut rank"):
        shares = (
            f"{what} {counts[kind, what] / counts[kind]:.2%}" for what in ("right", "wrong", "suit right", "suit wrong")
        )
        print(f"{kind}: {counts[kind]} indices;", ", ".join(shares))
    print(f"read where no index is: {counts['imagined']} in {piles} piles")
    gap = print_reliability(claims)
    print(f"expected calibration error {gap:.2%}")
    right, wrong = (counts["whole", what] / counts["whole"] for what in ("right", "wrong"))
    sys.exit(bool(right < LEAST_READ or wrong >= MOST_WRONG or gap > MOST_MISCALIBRATION))


if __name__ == "__main__":
    main()
