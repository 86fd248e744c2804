"""What "learn this deck" gains on decks kept out of training: python -m tests.benchmarks.learn_deck

Each suit is laid out once, in two rows, before the table's own camera. Fanned piles are then read by corner.
"""

import sys
import time
from collections import Counter
from dataclasses import replace

import numpy as np

from engine.cards import Card, Suit
from tests.benchmarks.read_fans import is_right, tally
from vision.reader import CardReader, DeckMemory, learn_correction, learn_suit
from vision.training.decks import OWN_LETTER_DECKS, load_deck
from vision.training.faces import ArtDesign, Face
from vision.training.fans import draw_fan, paired, random_cards, through_table_camera
from vision.training.materials import load_materials
from vision.training.scenes import FINER, GLYPH, SUIT, Canvas, placement

RANK_HEIGHT, PILES = 15, 100
LEAST_READ_AFTER, MOST_WRONG_AFTER = 0.97, 0.002


class TrueDesign(ArtDesign):
    """Its truth gives each card's rank, whatever letter is printed."""

    def face(self, rank, suit):
        face = super().face(rank, suit)
        return Face(face.pixels, [replace(mark, glyph=rank - 1) for mark in face.marks])


def laid_out(design, suit, rng):
    canvas = Canvas(np.full((int(design.height * 2.6 / FINER), int(design.width * 8.2 / FINER), 3), 70, np.uint8))
    for place in range(13):
        x, y = (0.2 + place % 7 * 1.12) * design.width, (0.2 + place // 7 * 1.15) * design.height
        spot = placement(0, 0, 0, 1 / FINER) @ placement(*rng.normal((x, y), 4), rng.normal(0, 0.03))
        canvas.lay(design.face(place + 1, suit), spot)
    return through_table_camera(canvas.pixels, rng)


def piles(design, materials, seed, count):
    rng = np.random.default_rng(seed)
    drawn = [draw_fan(design, materials, rng, RANK_HEIGHT, random_cards(rng, 8)) for _ in range(count)]
    return [(through_table_camera(pixels, rng), truth) for pixels, truth in drawn]


def score(what, reader, pictures):
    counts = Counter()
    for pixels, truth in pictures:
        tally(counts, truth, reader.read_region(pixels, RANK_HEIGHT))
    right, wrong, suit = (counts["whole", kind] / counts["whole"] for kind in ("right", "wrong", "suit right"))
    print(f"  {what}: of {counts['whole']} whole indices {right:.1%} right, {wrong:.2%} wrong, {suit:.1%} with suit")
    return right >= LEAST_READ_AFTER and wrong <= MOST_WRONG_AFTER


def corrected_in_play(pictures):
    """A reader whose players corrected every whole index that it had not read rightly, and how many those were."""
    reader = CardReader(DeckMemory())
    for pixels, truth in pictures:
        for row, index in paired(truth[truth[:, -2:].min(1) == 1], reader.read_region(pixels, RANK_HEIGHT)):
            if row is not None and index and not (is_right(row, index) and max(index.ranks) > 0.5):
                learn_correction(reader, pixels, index, Card.of(int(row[GLYPH]) + 1, list(Suit)[int(row[SUIT])]))
    return reader, len(reader.memory.examples)


def main():
    materials, rng, held = load_materials(held_out=True), np.random.default_rng(0), True
    other_deck = piles(TrueDesign(load_deck("orell"), RANK_HEIGHT * FINER), materials, 3, PILES)
    for deck in (*OWN_LETTER_DECKS, "plastic"):
        print(deck)
        design, reader = TrueDesign(load_deck(deck), RANK_HEIGHT * FINER), CardReader(DeckMemory())
        pictures = piles(design, materials, 1, PILES)
        score("before", reader, pictures)
        for suit in range(4):
            layout, start = laid_out(design, suit, rng), time.process_time()
            learn_suit(reader, layout)
            if suit == 0:
                held &= score(f"after one suit ({time.process_time() - start:.2f} CPU s)", reader, pictures)
        held &= score("after four suits", reader, pictures)
        held &= score("another deck, with this one remembered", reader, other_deck)
        reader, count = corrected_in_play(piles(design, materials, 2, 10))
        score(f"after {count} corrections in play alone", reader, pictures)
    sys.exit(not held)


if __name__ == "__main__":
    main()
