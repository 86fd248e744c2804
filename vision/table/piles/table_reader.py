"""The card reader in millimetres: it is given upright patches of the frame, and its indices are put on the table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.frames import Pixels
from vision.reader import CardReader, Index, Pose
from vision.table.calibration.patch import Patch
from vision.table.calibration.plane import Projection
from vision.table.geometry import as_pairs, as_points, mapped
from vision.table.miniature import is_near

BLANK = 60


@dataclass(frozen=True)
class PileSnapshot:
    """A pile as it last lay at rest. Hands and faces never get into it."""

    pixels: Pixels
    indices: Sequence[Index]  # in those pixels


@dataclass(frozen=True)
class TableReader:
    """For one frame."""

    reader: CardReader
    projection: Projection
    colourless: bool
    covered: Pixels  # a mask of the miniature

    def is_clear(self, point: complex) -> bool:
        return not is_near(self.covered, complex(self.projection.to_miniature(np.array(point))))

    def search(self, region: Pixels, rank_height: float, known: Sequence[complex] = ()) -> list[Index]:
        """Within a mask of the miniature, but not at the places that are `known`."""
        found = []
        for contour in cv2.findContours(region, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            patch = Patch(self.projection, self.projection.from_miniature(as_points(contour)).tolist())
            found += self._read(
                patch, patch.cut(cv2.fillPoly(np.zeros_like(region), [contour], (255,)) & region), rank_height, known
            )
        return found

    def search_around(self, centre: complex, mm: float, rank_height: float, known: Sequence[complex]) -> list[Index]:
        corners = [centre + mm * corner for corner in (1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j)]
        patch = Patch(self.projection, corners)
        return self._read(patch, patch.mask_of(corners), rank_height, known)

    def classify(self, poses: Sequence[Index] | Sequence[Pose]) -> list[Index]:
        """One for each pose. They should be of one pile, or near each other."""
        if not poses:
            return []
        patch = Patch(self.projection, [complex(pose.x, pose.y) for pose in poses])
        there = mapped(patch.from_table, [Pose(pose.x, pose.y, pose.angle, pose.size) for pose in poses])
        return mapped(patch.to_table, self.reader.classify(patch.pixels, there, colourless=self.colourless))

    def snapshot(self, corners: Sequence[complex], indices: Sequence[Index]) -> PileSnapshot:
        patch = Patch(self.projection, corners)
        shown = cv2.dilate(patch.mask_of(corners), np.ones((round(14 * patch.px_per_mm) | 1,) * 2, np.uint8))
        pixels = cv2.copyTo(
            patch.pixels, cv2.subtract(shown, patch.cut(self.covered)), np.full_like(patch.pixels, BLANK)
        )
        x, y, wide, high = cv2.boundingRect(shown) if shown.any() else (0, 0, 1, 1)
        placed = mapped(lambda points: patch.from_table(points) - complex(x, y), indices)
        return PileSnapshot(pixels[y : y + high, x : x + wide], placed)

    def _read(self, patch: Patch, mask: Pixels, rank_height: float, known: Sequence[complex]) -> list[Index]:
        for x, y in as_pairs(patch.from_table(np.array(known, complex))).round().astype(int).tolist():
            cv2.circle(mask, (x, y), round(0.4 * rank_height * patch.px_per_mm), (0,), cv2.FILLED)
        found = self.reader.read_region(
            patch.pixels, rank_height * patch.px_per_mm, mask=mask, colourless=self.colourless
        )
        return mapped(patch.to_table, found)
