"""`kings-corner watch`: what the watcher makes of any overhead video, with or without a game in it."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from math import degrees
from pathlib import Path
from typing import Any

import click

from engine.moves import SPOTS
from firmware.cli.terminal import say
from firmware.cli.video_options import fps_option
from firmware.cli.watching import annotate_option, clock, data_option, frames_of, reader_of, video_argument
from vision.frames import Frame
from vision.table.aiming import aim_of
from vision.table.geometry import as_pairs
from vision.table.overlay import Caption
from vision.table.watcher import TableWatcher


@click.command()
@video_argument
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each watched frame.")
@fps_option
@annotate_option
@data_option
def command(video: Path, as_json: bool, fps: float | None, annotate: Path | None, data: Path | None) -> None:
    """Show what the camera referee sees in a video filmed from above: hands, cards laid and taken, and the table.

    Use it to try a mount before playing.
    """
    watcher = TableWatcher(reader_of(data))
    news: list[tuple[float, str]] = []
    frames = with_hands = followed = taken = 0
    laid: list[str] = []
    for t in watched(frames_of(video, fps, annotate, watcher, lambda t: [Caption(clock(t))]), watcher):
        if as_json:
            click.echo(json.dumps(line_of(t, watcher)))
        status = watcher.status
        frames, with_hands, followed = frames + 1, with_hands + bool(watcher.fingertips()), followed + (not status.lost)
        laid, taken = laid + [str(card or "?") for card, _ in watcher.laid], taken + len(watcher.taken)
        state = " ".join(status.advice) or "The table is in view."
        if not news or state != news[-1][1]:
            news.append((t, state))
    if not as_json:
        say(*(f"{clock(t)}  {state}" for t, state in news))
        say(f"Of {frames} frames, {followed} showed a game that it could follow, and {with_hands} a hand.")
        if laid or taken:
            say(f"Cards laid: {' '.join(laid) or 'none'}. Cards taken from a face-down stack: {taken}.")
        say(*_mount(watcher))


def watched(frames: Iterable[Frame], watcher: TableWatcher) -> Iterator[float]:
    """Shows it the frames, and gives the time of each one that it did not skip."""
    for frame in frames:
        watcher.watch(frame)
        if watcher.tracker.watched_at == frame.t:
            yield frame.t


def line_of(t: float, watcher: TableWatcher) -> dict[str, Any]:
    return {
        "t": t,
        "hands": [_pixel(at) for at in watcher.fingertips()],
        "hidden": [as_pairs(polygon).round().astype(int).tolist() for polygon in watcher.hidden_regions()],
        "laid": [{"card": card and str(card), **_pixel(at)} for card, at in watcher.laid],
        "taken": [_pixel(at) for at in watcher.taken],
        "advice": watcher.status.advice,
    }


def _pixel(at: complex) -> dict[str, int]:
    return {"x": round(at.real), "y": round(at.imag)}


def _mount(watcher: TableWatcher) -> list[str]:
    if (cards := watcher.cards) is None:
        return []
    plane, deck = cards.calibrator.plane, cards.calibrator.deck
    tops = [f"{spot} {indices[-1].card}" for spot in SPOTS if (indices := cards.indices(spot))]
    return [
        f"The camera is about {5 * round(degrees(abs(plane.tilt)) / 5)} degrees off the vertical"
        + (", and its picture is mirrored." if plane.mirrored else "."),
        f"A rank is {deck.rank_height * plane.px_per_mm:.0f} pixels high; 15 or more read best.",
        *(said for said in aim_of(watcher).advice if said not in watcher.status.advice),
        f"Top cards at the end: {', '.join(tops) or 'none'}.",
    ]
