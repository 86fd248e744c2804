"""Compares crops with a learned deck's examples, and lets a close match outweigh the net.

The net's logits know ranks but lump strange letters together; the ink itself tells those apart. Likeness uses both.
"""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from engine.cards import Suit
from vision.frames import Pixels
from vision.reader import outputs
from vision.reader.classifier import Chances, sigmoid, softmax
from vision.reader.crops import corrected, cut_crops
from vision.reader.memory import PATCH_POSE, Example

_BLURS = (0.5, 1.3, 2.1)  # px of an example's picture; the table's camera may be worse than the one that took it
_INK_SHARE = 0.4
SAME_GLYPH = 0.89  # the likeness at which a match is trusted by half
_TRUST_SLOPE = 110
_SHARPNESS = 70  # turns differences in likeness into logits
_SAME_SUIT = 0.94
_SUIT_SHARPNESS = 25
_BEYOND_DOUBT = 0.98

Answer = Callable[[Pixels], Pixels]  # the classifier's rows for some crops


def _unit(vectors: Pixels) -> Pixels:
    flat = vectors.reshape(len(vectors), -1).astype(np.float32)
    flat -= flat.mean(1, keepdims=True)
    return flat / (np.linalg.norm(flat, axis=1, keepdims=True) + 1e-6)  # type: ignore[no-any-return]


def _softened(crops: Pixels) -> Pixels:
    return cv2.GaussianBlur(crops.reshape(-1, *crops.shape[2:]), (3, 3), 0.8).reshape(crops.shape)


def _of_suits(crops: Pixels) -> Pixels:
    patch = _softened(crops)[:, 23:39, 9:23].astype(np.float32)
    return _unit(patch / (patch.max(axis=(1, 2), keepdims=True) + 1))


class _Views(NamedTuple):
    """An example through each blur."""

    ranks: Pixels
    suits: Pixels
    startling: bool  # a correction of what the net reads, beyond doubt, as another ordinary rank


class Likeness:
    """Is lent the net for each call: holding its reader would make a cycle, and keep the nets' buffers alive."""

    def __init__(self) -> None:
        self._views: dict[Example, _Views] = {}

    @staticmethod
    def of_ranks(crops: Pixels, rows: Pixels) -> Pixels:
        ink = _unit(_softened(crops)[:, 5:25, 9:23, 1])  # green, in which red ink is as dark as black
        return np.hstack([ink * _INK_SHARE**0.5, _unit(rows[:, : outputs.NO_INDEX]) * (1 - _INK_SHARE) ** 0.5])

    def weigh_in(
        self, seen: Chances, examples: tuple[Example, ...], crops: Pixels, rows: Pixels, answer: Answer
    ) -> None:
        """Changes `seen` where a crop is like one of the examples."""
        self._views = {example: self._views.get(example) or self._views_of(example, answer) for example in examples}
        believed = {example: views for example, views in self._views.items() if self._is_believed(example)}
        if not believed:
            return
        rank_views = np.concatenate([views.ranks for views in believed.values()])
        suit_views = np.concatenate([views.suits for views in believed.values()])
        cards = [example.card for example in believed for _ in _BLURS]
        by_rank = _best_of_each(self.of_ranks(crops, rows) @ rank_views.T, [card.rank - 1 for card in cards], 13)
        trust = sigmoid((by_rank.max(1) - SAME_GLYPH) * _TRUST_SLOPE)[:, None]
        # The net keeps a say between close matches, but has no veto: it may be sure and wrong.
        matched = softmax(by_rank * _SHARPNESS + np.log(seen.ranks + 0.02))
        seen.ranks = trust * matched + (1 - trust) * seen.ranks
        suits = [list(Suit).index(card.suit) if card.suit else -1 for card in cards]
        if set(suits) >= {0, 1, 2, 3}:  # only then is the comparison fair
            by_suit = _best_of_each(_of_suits(crops) @ suit_views.T, suits, 4)
            matched = softmax(by_suit * _SUIT_SHARPNESS + np.log(seen.suits + 0.002))
            trust = (
                trust
                * (1 - seen.suit_hidden[:, None])
                * sigmoid((by_suit.max(1, keepdims=True) - _SAME_SUIT) * _TRUST_SLOPE)
            )
            seen.suits = trust * matched + (1 - trust) * seen.suits

    def _is_believed(self, example: Example) -> bool:
        """One slip of a finger must not turn every 8 into a 6, so a startling correction needs another card like it."""
        own = self._views[example]
        return not own.startling or any(
            views.ranks[0] @ own.ranks[0] > SAME_GLYPH
            for other, views in self._views.items()
            if other.card.rank == example.card.rank and not other.card.could_be(example.card)
        )

    def _views_of(self, example: Example, answer: Answer) -> _Views:
        patch, pose = example.pixels(), np.array([PATCH_POSE], float)
        crops = []
        for blur in _BLURS:
            view = cv2.GaussianBlur(patch, (0, 0), blur)
            # Aligned by the net, as the crops that it will be compared with are.
            aligned = corrected(pose, answer(cut_crops(view, pose))[:, outputs.POSE])
            crops.append(cut_crops(view, aligned)[0])
        stack = np.stack(crops)
        rows = answer(stack)
        ordinary = softmax(rows[:, : outputs.NO_INDEX])[0, :13]
        startling = not example.laid_out and np.delete(ordinary, example.card.rank - 1).max() > _BEYOND_DOUBT
        return _Views(self.of_ranks(stack, rows), _of_suits(stack), bool(startling))


def _best_of_each(likeness: Pixels, classes: list[int], count: int) -> Pixels:
    return np.stack([likeness[:, np.equal(classes, one)].max(1, initial=-1) for one in range(count)], 1)
