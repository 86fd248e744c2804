"""Shots as the JSON that shared/clip.js paints. It needs no codec, so every browser plays it and steps through it."""

import json
from base64 import b64encode
from collections.abc import Iterable, Sequence

import cv2

from engine.moves import Spot
from firmware.clips.shots import QUALITY, Shot
from firmware.clips.veil import veiled
from vision.jpeg import jpeg
from vision.table.geometry import Points, as_pairs, as_points
from vision.table.miniature import polygons_of

VERSION = 1


def clip_file(shots: Sequence[Shot], spots: Iterable[Spot]) -> bytes:
    """The piles on those spots are marked, as they lie at its end."""
    plates = list(dict.fromkeys(shot.plate for shot in shots if shot.plate))
    frames = [
        {
            "t": round(shot.t - shots[0].t, 2),
            "box": shot.area.box,
            "jpeg": b64encode(jpeg(veiled(shot), quality=QUALITY)).decode(),
            "outline": _path([shot.area.outline]),
            "plate": plates.index(shot.plate) if shot.plate else None,
            "sharp": _path(each + complex(*shot.area.box[:2]) for each in polygons_of(shot.sharp.pixels())),
        }
        for shot in shots
    ]
    sharp = [{"box": plate.box, "jpeg": b64encode(plate.jpeg.result()).decode()} for plate in plates]
    marks = (as_points(cv2.convexHull(as_pairs(shots[-1].area.piles[spot]))) for spot in spots)
    clip = {"version": VERSION, "frames": frames, "plates": sharp, "marks": _path(marks)}
    return json.dumps(clip, separators=(",", ":")).encode()


def _path(polygons: Iterable[Points]) -> str:
    """As in SVG."""
    return "".join(f"M{' '.join(f'{at.real:.0f} {at.imag:.0f}' for at in each.tolist())}Z" for each in polygons)
