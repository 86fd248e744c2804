"""A trace as JSON for the projector, with its pictures in base64."""

from base64 import b64encode
from dataclasses import asdict

import cv2
import numpy as np

from engine.moves import SPOTS, Spot
from engine.referee import Call, Verdict
from engine.referee.costs import FOUL
from engine.referee.explanation import Explanation
from engine.summary import summarise
from firmware.classroom.tracing import Moment, Trace
from firmware.game.evidence import jpeg
from vision.frames import Pixels
from vision.reader import Index
from vision.reader.crops import cut_crops
from vision.table.watcher import TableStatus
from webui.classroom.ports import Json

ARM, MOVING, SETTLED = (255, 170, 60, 150), (40, 225, 255, 255), (160, 70, 255, 220)  # BGRA, as in the page's key


def describe(trace: Trace) -> Json:
    pixels, start = trace.still.pixels, trace.film[0].t if trace.film else trace.still.t
    return {
        "size": pixels.shape[1::-1],
        "still": _text(jpeg(pixels)),
        "seconds": round(trace.still.t - start, 2),
        "film": [_moment(moment, start) for moment in trace.film],
        "indices": [_index(spot, index, pixels) for spot, found in trace.indices.items() for index in found],
        "advice": trace.status.advice,
        "explanations": _explanations(trace.weighed),
        "foul_cost": FOUL,
        "verdict": _verdict(trace.verdict, trace.status),
        "table": summarise(trace.verdict.match),
        "pins": {**trace.pins, "sounded": trace.sounded},
    }


def _moment(moment: Moment, start: float) -> Json:
    overlay = np.zeros((*moment.moving.shape, 4), np.uint8)
    for mask, colour in ((moment.arms, ARM), (moment.moving, MOVING), (moment.settled, SETTLED)):
        overlay[mask > 0] = colour
    return {
        "t": round(moment.t - start, 2),
        "picture": _text(jpeg(moment.picture)),
        "motion": _png(overlay),
        "moving": cv2.countNonZero(moment.moving) / moment.moving.size,
        "watched": moment.moving.shape[::-1],
    }


def _index(spot: Spot, index: Index, pixels: Pixels) -> Json:
    crop = cut_crops(pixels, np.array([[index.x, index.y, np.radians(index.angle), index.size]]))[0]
    return {**asdict(index), "spot": spot, "card": str(index.card), "confidence": index.confidence, "crop": _png(crop)}


def _explanations(weighed: tuple[Explanation, ...]) -> list[Json]:
    distinct = {(each.start.undone, each.moves): each for each in weighed}
    return [
        {
            "undone": sorted(each.start.undone),
            "moves": [str(move) for move in each.moves],
            "foul": bool(each.fouls),
            "cost": each.cost,
            "misfit": max(each.misfit, 0),
        }
        for each in distinct.values()
    ]


def _verdict(verdict: Verdict, status: TableStatus) -> Json:
    def call(made: Call) -> Json:
        player = verdict.match.players[made.player]
        return {"player": player, "move": str(made.move), "foul": made.foul and made.foul.sentence}

    blind = not verdict.calls and (not status.found or len(status.hidden) == len(SPOTS))
    return {
        "kind": "blind" if blind else verdict.kind,
        "calls": [call(made) for made in verdict.calls],
        "question": verdict.question and verdict.question.text,
        "spots": verdict.spots,
    }


def _png(pixels: Pixels) -> str:
    return _text(cv2.imencode(".png", pixels)[1].tobytes())


def _text(content: bytes) -> str:
    return b64encode(content).decode()
