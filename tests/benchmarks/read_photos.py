"""Recall and precision of `read` on labelled real photos: python -m tests.benchmarks.read_photos PHOTOS

PHOTOS holds `labels.jsonl`: a line a photo with its `file`, its `cards`, and the `partial` ones that count neither way.
"""

import json
import sys
from pathlib import Path

import click
import cv2

from engine.cards import Card
from vision.images import load_picture
from vision.reader import CardReader, Doubt, sure_cards, unnamed_indices

LEAST_RECALL = LEAST_PRECISION = 0.995


@click.command()
@click.argument("photos", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--save", type=click.Path(path_type=Path), help="Write the cards of each photo here.")
@click.option("--same-as", type=click.Path(exists=True, path_type=Path), help="Fail unless they equal a saved run's.")
@click.option("--grey", is_flag=True, help="Take the colour out first. The targets are for colour.")
@click.option("--mirrored", is_flag=True, help="Flip each photo first.")
@click.option("--swapped", is_flag=True, help="Swap red and blue first. A card told of as odd ink is not missed.")
def main(photos, save, same_as, grey, mirrored, swapped):
    reader, read = CardReader(), {}
    right = missed = wrong = on_empty_tables = told_of = guessed = remarks = 0
    for label in map(json.loads, (photos / "labels.jsonl").read_text().splitlines()):
        pixels = load_picture(photos / label["file"])
        if grey:
            pixels = cv2.cvtColor(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
        if mirrored:
            pixels = cv2.flip(pixels, 1)
        if swapped:
            pixels = cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)
        indices = reader.read_photo(pixels)
        cards, unnamed = {str(sure.card) for sure in sure_cards(indices)}, unnamed_indices(indices)
        read[label["file"]], wanted = sorted(cards), set(label["cards"])
        lacking, extra = wanted - cards, cards - wanted - set(label["partial"])
        remarks += bool(unnamed)
        if swapped:
            odd = [one.index.card for one in unnamed if one.doubt is Doubt.ODD_INK]
            told = {card for card in lacking if any(one.rank == Card.parse(card).rank for one in odd)}
            told_of, guessed, lacking = told_of + len(told), guessed + len(told & set(map(str, odd))), lacking - told
        right, missed, wrong = right + len(wanted & cards), missed + len(lacking), wrong + len(extra)
        on_empty_tables += 0 if wanted else len(extra)
        if lacking or extra:
            print(f"{label['file']}: missed {sorted(lacking)}, wrong {sorted(extra)}")
    recall, precision = (right + told_of) / (right + told_of + missed), right / max(right + wrong, 1)
    print(f"OpenCV {cv2.__version__}, {len(read)} photos, {right + told_of + missed} cards")
    print(f"recall {recall:.2%} ({missed} missed), precision {precision:.2%} ({wrong} wrong)")
    print(f"{on_empty_tables} read in photos with no cards")
    print(f"{remarks} photos with indices that were not named")
    if swapped:
        print(f"{right} cards listed; {told_of} told of as odd ink, {guessed} of them with the right suit as a guess")
    differing = []
    if save:
        save.write_text(json.dumps(read))
    if same_as:
        differing = [file for file, cards in json.loads(same_as.read_text()).items() if read.get(file) != cards]
        print(f"{len(differing)} photos differ from {same_as}", *differing)
    sys.exit(bool(recall < LEAST_RECALL or precision < LEAST_PRECISION or on_empty_tables or differing))


if __name__ == "__main__":
    main()
