"""Observations as lines of JSON, to referee a round again with no pixels. docs/reference/data.md has the format."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import replace
from math import inf
from typing import Annotated, Any

from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from engine.errors import KingsCornerError
from engine.moves import SPOTS, Spot
from engine.referee.sighting import USUAL_SPREAD, CardReading, Halt, PileView, Reach, Shown, Sighting

FORMAT, VERSION = "kings-corner observations", 1

Json = dict[str, Any]
Chance = Annotated[float, Field(ge=0, le=1 + 1e-6)]
Seconds = Annotated[FiniteFloat, Field(ge=0)]
Level = Annotated[int, Field(ge=0, le=255)]
Ranks = Annotated[tuple[Chance, ...], Field(min_length=13, max_length=13)]
Card = tuple[Ranks, Chance, tuple[Chance, Chance, Chance, Chance], Chance, bool, int]  # as CardReading's fields


class ObservationsError(KingsCornerError, ValueError):
    """A file of observations that cannot be read."""


class _View(BaseModel):
    number: int
    glimpses: list[Card]
    places: tuple[FiniteFloat, ...]
    bare: bool
    flush: bool

    def read(self) -> PileView:
        if len(self.places) not in (0, len(self.glimpses)):
            raise ValueError("expected a place for each card")
        cards = tuple(CardReading(*card) for card in self.glimpses)
        return PileView(cards, self.bare, False, self.places, self.flush, self.number)


class _Reach(BaseModel):
    number: int
    side: FiniteFloat | None
    seconds: FiniteFloat
    stops: frozenset[Spot]
    covered: frozenset[Spot]
    draw: Chance
    left: bool
    halts: list[tuple[frozenset[Spot], FiniteFloat]]
    shown: list[tuple[Card, frozenset[Spot], FiniteFloat | None]]
    from_stock: frozenset[int] = frozenset()
    spread: FiniteFloat = USUAL_SPREAD
    colours: tuple[tuple[Level, Level, Level], tuple[Level, Level, Level]] | None = None
    lapsed: bool = False
    gone: Seconds = 0.0

    def read(self) -> Reach:
        halts = (Halt(spots, max(time, 0), n in self.from_stock) for n, (spots, time) in enumerate(self.halts))
        shown = (Shown(CardReading(*card), spots, inf if after is None else after) for card, spots, after in self.shown)
        plain = {name: value for name, value in self if name not in ("halts", "shown", "from_stock")}
        return Reach(**plain, halts=tuple(halts), shown=tuple(shown))


class _Sighting(BaseModel):
    t: FiniteFloat
    piles: dict[Spot, _View | int]
    handled: frozenset[Spot] = frozenset()
    reaches: list[_Reach] = []
    after_gap: bool = False
    spoilt: bool = False
    superseded: bool = False
    late: Seconds = 0.0
    lapse: Seconds = 0.0


class ObservationWriter:
    """Each view of a pile is written once. Later sightings name it by its number."""

    def __init__(self) -> None:
        self._written: dict[Spot, int] = {}

    def header(self, **notes: object) -> str:
        return _line({"format": FORMAT, "version": VERSION, **notes})

    def line(self, sighting: Sighting) -> str:
        return _line(self.content(sighting))

    def content(self, sighting: Sighting) -> Json:
        piles = {
            spot: view.number if self._written.get(spot) == view.number else _view_json(view)
            for spot, view in sighting.piles.items()
        }
        self._written.update((spot, view.number) for spot, view in sighting.piles.items())
        optional = {
            "handled": [spot for spot, view in sighting.piles.items() if view.handled],
            "reaches": [_reach_json(reach) for reach in sighting.reaches],
            "after_gap": sighting.after_gap,
            "spoilt": sighting.spoilt,
            "superseded": sighting.superseded,
            "late": sighting.late,
            "lapse": sighting.lapse,
        }
        return {"t": sighting.t, "piles": piles} | {key: value for key, value in optional.items() if value}


class ObservationReader:
    """Takes the lines in order, since one may name a view of an earlier one."""

    def __init__(self) -> None:
        self._views: dict[Spot, PileView] = {}

    def sighting(self, content: Json) -> Sighting:
        line, piles = _Sighting.model_validate(content), {}
        for spot, view in line.piles.items():
            if isinstance(view, _View):
                self._views[spot] = view.read()
            elif spot not in self._views or self._views[spot].number != view:
                raise ValueError(f"view {view} was never given")
            piles[spot] = replace(self._views[spot], handled=True) if spot in line.handled else self._views[spot]
        reaches = tuple(reach.read() for reach in line.reaches)
        return Sighting(line.t, piles, reaches, line.after_gap, line.spoilt, line.superseded, line.late, line.lapse)


def read_observations(lines: Iterable[str]) -> tuple[Json, list[Sighting]]:
    """The header's notes, and the sightings."""
    header: Json | None = None
    sightings, reader = [], ObservationReader()
    for number, line in ((number, line) for number, line in enumerate(lines, start=1) if line.strip()):
        try:
            content = json.loads(line)
            if header is None:
                header = _checked(content)
            else:
                sightings.append(reader.sighting(content))
        except ObservationsError:
            raise
        except ValueError as error:
            expected = "a sighting" if header else "the header of saved observations"
            raise ObservationsError(f"line {number} is not {expected} ({_cause(error)})") from None
    if header is None:
        raise ObservationsError("it is empty; expected saved observations")
    return header, sightings


def _cause(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc']))}: {first['msg']}"


def _checked(header: object) -> Json:
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise ObservationsError(f"it does not hold {FORMAT}")
    if header.get("version") != VERSION:
        raise ObservationsError(f"its format is version {header.get('version')}, and this program reads {VERSION}")
    return header


def _line(content: Json) -> str:
    return json.dumps(content, separators=(",", ":")) + "\n"


def _names(spots: Iterable[Spot]) -> list[Spot]:
    return [spot for spot in SPOTS if spot in spots]


def _card_json(card: CardReading) -> list[object]:
    return [card.ranks, card.red, card.suits, card.presence, card.whole, card.looks]


def _view_json(view: PileView) -> Json:
    cards = [_card_json(card) for card in view.readings]
    return {"number": view.number, "glimpses": cards, "places": view.places, "bare": view.bare, "flush": view.flush}


def _reach_json(reach: Reach) -> Json:
    return vars(reach) | {
        "stops": _names(reach.stops),
        "covered": _names(reach.covered),
        "halts": [[_names(halt.spots), halt.seconds] for halt in reach.halts],
        "from_stock": [number for number, halt in enumerate(reach.halts) if halt.from_stock],
        "shown": [[_card_json(s.reading), _names(s.spots), None if s.after == inf else s.after] for s in reach.shown],
    }
