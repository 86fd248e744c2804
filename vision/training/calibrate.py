"""Fits the reader's confidence on generated pictures of fonts and decks that it was not trained on."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np

from vision.frames import Pixels
from vision.reader import CardReader
from vision.reader.classifier import Calibration, sigmoid, softmax
from vision.reader.outputs import GLYPH_RANKS, OTHER_LETTER
from vision.training.fans import draw_fan, held_out_design, paired, random_cards, through_table_camera
from vision.training.materials import load_materials
from vision.training.scenes import GLYPH, RANK_SHOWN, SUIT, SUIT_SHOWN, draw_scene

_FACTORS = np.arange(0.5, 2.01, 0.025)
_TINY = 1e-12


def calibrate(models: Path, pictures: int) -> Calibration:
    """Writes `calibration.json` beside the nets."""
    _write(models, Calibration())
    reader = CardReader(models=models)
    ranks, suits, presences = [], [], []
    for pixels, truth, rank_height in _pictures(pictures):
        for row, index in paired(truth, reader.read_region(pixels, rank_height)):
            if index is None:
                continue
            if row is None or not 0.5 < row[RANK_SHOWN] < 0.85:  # in between, either answer is fair
                presences.append((index.presence, index.suit_hidden, row is not None and row[RANK_SHOWN] > 0.5))
            if row is not None and row[GLYPH] != OTHER_LETTER:
                ranks.append((*index.ranks, GLYPH_RANKS[int(row[GLYPH])] - 1))
                if row[SUIT_SHOWN] > 0.6:
                    suits.append((*index.suits, row[SUIT]))
    fitted = Calibration(_best_factor(np.array(ranks)), _best_factor(np.array(suits)), *_best_line(np.array(presences)))
    _write(models, fitted)
    return fitted


def _write(models: Path, calibration: Calibration) -> None:
    rounded = {name: round(value, 3) for name, value in asdict(calibration).items()}
    (models / "calibration.json").write_text(json.dumps(rounded) + "\n", encoding="utf-8")


def _pictures(count: int) -> Iterator[tuple[Pixels, Pixels, float]]:
    """Scenes of every kind, and as many piles as the table's camera sees them."""
    materials, rng = load_materials(held_out=True), np.random.default_rng(1)
    for number in range(count):
        if number % 2:
            scene = draw_scene(materials, rng)
            yield scene.pixels(), scene.truth, scene.rank_height
        else:
            height = rng.uniform(11, 17)
            pixels, truth = draw_fan(
                held_out_design(materials, rng, height), materials, rng, height, random_cards(rng, 6)
            )
            yield through_table_camera(pixels, rng), truth, height


def _best_factor(rows: Pixels) -> float:
    """The factor on the logits under which the truth, in the last column, is likeliest."""
    logits, truth = np.log(rows[:, :-1] + _TINY), (np.arange(len(rows)), rows[:, -1].astype(int))
    return float(max(_FACTORS, key=lambda factor: np.log(softmax(logits * factor)[truth] + _TINY).sum()))


def _best_line(rows: Pixels) -> list[float]:
    """A logistic regression of the truth on the claimed odds, a constant and the suit's being covered."""
    claimed, hidden, real = rows.T
    terms = np.column_stack([np.log((claimed + _TINY) / (1 - claimed + _TINY)), np.ones(len(rows)), hidden])
    weights = np.zeros(3)
    for _ in range(30):  # Newton's method, with a slight pull to zero in case the two kinds never overlap
        chance = sigmoid(terms @ weights)
        curvature = terms.T * (chance * (1 - chance)) @ terms + 0.1 * np.eye(3)
        weights += np.linalg.solve(curvature, terms.T @ (real - chance) - 0.1 * weights)
    return [float(weight) for weight in weights]
