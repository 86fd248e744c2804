"""The hand nets on single frames of careless simulated rounds, whose arms and backs they never trained on."""

import random
import sys

import click
import cv2
import numpy as np

from vision.hands import GripReader, HandFinder
from vision.simulator import simulate_round
from vision.simulator.scene import Other
from vision.table.backdrop import Backdrop
from vision.table.draws import CLEAR_OF_THE_STOCK
from vision.table.miniature import miniature
from vision.table.reaches import SURELY_A_HAND

FOUND_WITHIN, ASTRAY, MARGIN = 50, 75, 40  # mm
SAMPLED = 0.15  # of the frames with an arm


@click.command()
@click.option("--rounds", default=20, show_default=True)
@click.option("--first-seed", default=4000, show_default=True)
def main(rounds, first_seed):
    cv2.setNumThreads(1)
    finder, grips = HandFinder(), GripReader()
    hands = imagined = 0
    errors, turns, backs = [], [], {True: [], False: []}
    for scene, pixels, at_rest in (each for seed in range(first_seed, first_seed + rounds) for each in _samples(seed)):
        backdrop, now = Backdrop(at_rest), miniature(pixels)
        changed, shrink = backdrop.compare(now).things, pixels.shape[1] / now.shape[1]
        found = [hand for hand in finder.find(now, backdrop.picture, changed)[1] if hand.presence >= SURELY_A_HAND]
        scale, stock = scene.camera.px_per_mm / shrink, scene.camera.pixel(0j) / shrink
        back = backdrop.picture[round(stock.imag) - 4 :, round(stock.real) - 4 :][:9, :9].mean(axis=(0, 1))
        places = [scene.camera.pixel(true.at) / shrink for true in scene.hands]
        imagined += sum(all(abs(hand.fingers - at) > ASTRAY * scale for at in places) for hand in found)
        for true, at in zip(scene.hands, places, strict=True):
            if not scene.camera.sees([true.at], MARGIN):
                continue
            hands += 1
            if hand := next((hand for hand in found if abs(hand.fingers - at) < FOUND_WITHIN * scale), None):
                grip = grips.read(hand, pixels, backdrop.picture, scale, back)
                errors.append(abs(grip.fingers - at) / scale)
                turns.append(abs(np.angle(hand.to_elbow / (scene.camera.pixel(true.shoulder) / shrink - at), deg=True)))
                if abs(true.at) > CLEAR_OF_THE_STOCK:
                    backs[any(piece.face is Other.BACK for piece in true.cards)].append(grip.holds_back > 0.5)
    print(f"hands found {len(errors)}/{hands}, imagined {imagined}")
    print("median and p95: fingertips {:.0f} and {:.0f} mm off".format(*np.percentile(errors, (50, 95))), end=", ")
    print("arm {:.0f} and {:.0f} degrees".format(*np.percentile(turns, (50, 95))))
    for holds, said in backs.items():
        print(f"a back seen in {sum(said)}/{len(said)} hands {'with' if holds else 'without'} one")
    sys.exit(len(errors) < 0.99 * hands)


def _samples(seed):
    """Scenes with arms, each with its frame and a miniature of the table before they came."""
    stage, rng, still, at_rest = simulate_round(seed, careless=True), random.Random(seed), None, None
    dealt = stage.truth()["events"][0]["start"]
    for scene in stage.scenes():
        if not scene.hands:
            still, at_rest = scene, None
        elif scene.t > dealt and still and still.camera == scene.camera and rng.random() < SAMPLED:
            at_rest = miniature(stage.picture_of(still)) if at_rest is None else at_rest
            yield scene, stage.picture_of(scene), at_rest


if __name__ == "__main__":
    main()
