"""The table's plane and its piles, as lines for the projector to draw on the frame."""

from math import degrees

import numpy as np

from firmware.classroom.tracing import TableTrace
from vision.table.geometry import Points, as_pairs
from webui.classroom.ports import Json

SQUARE, SQUARES = 50, 7  # mm, and how many the grid has to each side of the middle


def plane_of(table: TableTrace) -> Json:
    """The grid's lines have a point at each crossing, since a wide lens bends them."""
    steps = SQUARE * np.arange(-SQUARES, SQUARES + 1)
    crossings = table.middle + steps + 1j * steps[:, None]
    grid, plane = table.projection.to_frame(crossings), table.projection.plane
    return {
        "grid": [_line(line) for line in (*grid, *grid.T)],
        "square_mm": SQUARE,
        "px_per_mm": plane.px_per_mm,
        "tilt": degrees(abs(plane.tilt)),
        "mirrored": plane.mirrored,
    }


def piles_of(table: TableTrace) -> list[Json]:
    return [
        {"spot": spot, "cards": list(map(str, pile.cards)), "hidden": pile.hidden, "outline": _line(pile.outline)}
        for spot, pile in table.piles.items()
    ]


def stock_of(table: TableTrace) -> list[list[int]] | None:
    return None if table.stock is None else _line(table.stock)


def _line(points: Points) -> list[list[int]]:
    return [[round(x), round(y)] for x, y in as_pairs(points).tolist()]
