"""Real decks as the table's camera would see them, by corner: python -m tests.benchmarks.read_small PHOTOS

Each photo is read at full size, and the indices that agree with its labels stand as the truth. It is then shrunk,
blurred, dimmed and compressed, and read again. A corner that is missed at full size is not counted.
"""

import json
import sys
from collections import Counter
from pathlib import Path

import click
import cv2
import numpy as np

from tests.benchmarks.read_fans import LEAST_READ, tally
from vision.images import load_picture
from vision.reader import CardReader
from vision.training.fans import through_table_camera

HEIGHTS = (10, 12, 15, 20)


def shrunk(pixels, indices, height, rng):
    """The picture with its middling rank `height` px high, and the truth of the indices within a fifth of that."""
    scale = height / np.median([index.size for index in indices])
    rows = [
        (one.x * scale, one.y * scale, 0, one.size * scale, one.card.rank - 1, "CDHS".index(one.card.suit), 1, 1)
        for one in indices
        if 0.8 < one.size * scale / height < 1.25
    ]
    small = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return through_table_camera(small, rng), np.array(rows).reshape(-1, 8)


@click.command()
@click.argument("photos", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(photos):
    reader, rng, counts = CardReader(), np.random.default_rng(0), {height: Counter() for height in HEIGHTS}
    for label in map(json.loads, (photos / "labels.jsonl").read_text().splitlines()):
        pixels = load_picture(photos / label["file"])
        known = [one for one in reader.read_photo(pixels) if str(one.card) in label["cards"] and one.confidence > 0.9]
        for height in HEIGHTS if known else ():
            small, truth = shrunk(pixels, known, height, rng)
            tally(counts[height], truth, reader.read_region(small, height))
    for height, count in counts.items():
        shares = (f"{what} {count['whole', what] / count['whole']:.2%}" for what in ("right", "wrong", "suit right"))
        print(f"{height} px: {count['whole']} corners;", ", ".join(shares))
    sys.exit(counts[15]["whole", "right"] < LEAST_READ * counts[15]["whole"])


if __name__ == "__main__":
    main()
