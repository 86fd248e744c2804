"""The evidence that a picture is mirrored."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.reader.classifier import Chances
from vision.reader.index import Index
from vision.reader.sure import are_opposite_corners, offset_to


def mirror_evidence(indices: Sequence[Index], as_given: Chances, flipped: Chances) -> float:
    """Roughly the log odds that the picture is mirrored, from each index's crop as it is and flipped."""
    return _legibility(flipped) - _legibility(as_given) + sum(_corner_vote(index, indices) for index in indices)


def reflected(index: Index, width: int) -> Index:
    """The same reading, at its place in the flipped picture."""
    return replace(index, x=width - 1 - index.x, angle=-index.angle % 360)


def _legibility(seen: Chances) -> float:
    # Bounded both ways, so that no one index decides, and what is unreadable either way counts for nothing.
    read = seen.presence * seen.ranks.max(1)
    return float(np.log((read + 0.1) / (1.001 - read)).sum())


def _corner_vote(index: Index, indices: Sequence[Index]) -> float:
    """A, 8 and 10 read either way, but a card's far corner lies to the right. On a four-index card the votes cancel."""
    far = (other for other in indices if are_opposite_corners(index, other) and other.card.kind == index.card.kind)
    return -0.5 * float(np.sign(sum(np.sign(offset_to(index, other)[0]) for other in far)))
