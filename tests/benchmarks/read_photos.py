"""Recall and precision of `read` on labelled real photos: python -m tests.benchmarks.read_photos PHOTOS

PHOTOS holds `labels.jsonl`: a line a photo with its `file`, its `cards`, and the `partial` ones that count neither way.
"""

import json
import sys
from pathlib import Path

import click
import cv2

from vision.images import load_picture
from vision.reader import CardReader, sure_cards

LEAST_RECALL = LEAST_PRECISION = 0.995


@click.command()
@click.argument("photos", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--save", type=click.Path(path_type=Path), help="Write the cards of each photo here.")
@click.option("--same-as", type=click.Path(exists=True, path_type=Path), help="Fail unless they equal a saved run's.")
@click.option("--grey", is_flag=True, help="Take the colour out first. The targets are for colour.")
def main(photos, save, same_as, grey):
    reader, read = CardReader(), {}
    right = missed = wrong = on_empty_tables = 0
    for label in map(json.loads, (photos / "labels.jsonl").read_text().splitlines()):
        pixels = load_picture(photos / label["file"])
        if grey:
            pixels = cv2.cvtColor(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
        cards = {str(sure.card) for sure in sure_cards(reader.read_photo(pixels))}
        read[label["file"]], wanted = sorted(cards), set(label["cards"])
        lacking, extra = wanted - cards, cards - wanted - set(label["partial"])
        right, missed, wrong = right + len(wanted & cards), missed + len(lacking), wrong + len(extra)
        on_empty_tables += 0 if wanted else len(extra)
        if lacking or extra:
            print(f"{label['file']}: missed {sorted(lacking)}, wrong {sorted(extra)}")
    recall, precision = right / (right + missed), right / max(right + wrong, 1)
    print(f"OpenCV {cv2.__version__}, {len(read)} photos, {right + missed} cards")
    print(f"recall {recall:.2%} ({missed} missed), precision {precision:.2%} ({wrong} wrong)")
    print(f"{on_empty_tables} read in photos with no cards")
    differing = []
    if save:
        save.write_text(json.dumps(read))
    if same_as:
        differing = [file for file, cards in json.loads(same_as.read_text()).items() if read.get(file) != cards]
        print(f"{len(differing)} photos differ from {same_as}", *differing)
    sys.exit(bool(recall < LEAST_RECALL or precision < LEAST_PRECISION or on_empty_tables or differing))


if __name__ == "__main__":
    main()
