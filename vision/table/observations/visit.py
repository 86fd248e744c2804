"""One hand's visit to the piles. The cards say what it did; its path says only when, and for how long."""

from __future__ import annotations

from cmath import rect
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from math import inf

import numpy as np

from engine.cards import Card
from engine.moves import Spot
from engine.referee import CardReading, Colour, Halt, Reach, Shown
from vision.table.observations.arms import WAY_IN, WAY_OUT, ArmSight, Pointer, agreed, in_degrees, way_home
from vision.table.stacks import SURE, Touch

BRISK = 500.0  # mm a second, from which a hand is only passing
TOUCHES, GRIP = 32.0, 55.0  # mm from a pile; and how much further the fingertips may be from a card that did move
A_HAND, GOES_BACK = 150.0, 80.0  # mm
FLEETING = 0.1  # seconds. A toss counts for so long, and a shorter stay for nothing
TO_AND_FRO = 0.15  # seconds that a hand takes over its last few centimetres, and its first
SWING = 1.0  # seconds before a toss
BLINK = 0.25  # seconds between two frames, in which a card could be laid unseen
SHOWS, A_FAN = 0.85, 3  # the certainty of a card in the hand; and new cards at once, which are the player's own
UNTOLD = 0.45  # the chance of a draw that says little either way
UNHEARD_OF = 0.02  # the chance of a draw below which the stock counts as untouched

Place = Spot | None  # none is the stock


@dataclass(frozen=True)
class Step:
    """A hand in one frame, in mm."""

    t: float
    at: complex
    distances: Mapping[Place, float]

    @property
    def nearest(self) -> float:
        return min(self.distances.values())


@dataclass(frozen=True)
class Stay:
    place: Place
    since: float
    until: float
    seconds: float  # less whatever the hand spent on its way


@dataclass(eq=False)
class Visit:
    number: int
    path: list[Step]
    middle: complex  # of the layout
    sights: list[ArmSight] = field(default_factory=list)
    covered: set[Spot] = field(default_factory=set)
    changed: dict[Spot, complex] = field(default_factory=dict)  # where a card came or went by this hand
    cleared: dict[Spot, float] = field(default_factory=dict)  # until when each was seen to lie as it had
    disturbed: set[Spot] = field(default_factory=set)  # since it stayed there, though the top card is the same
    touches: dict[int, Touch] = field(default_factory=dict)  # of the stock, by number
    has_laid: bool = False  # the last of those changes, so it holds no pile in the air
    lost_at_stock: bool = False  # frames were lost while it was near there
    lapsed: bool = False  # a card came while frames were lost, and is its own only because it was the nearest
    arrived: bool = False  # its hand had only just come into the picture
    real: bool = False  # a hand comes from somewhere; a likeness of one stays put
    partner: Visit | None = None  # the same player's other hand, at work on the same cards
    ended_at: float = inf
    _shown: dict[Card, tuple[float, CardReading]] = field(default_factory=dict)  # since when, and at its best
    _changes: list[tuple[Spot, complex, float, float]] = field(default_factory=list)
    _laid: dict[Spot, CardReading] = field(default_factory=dict)
    _covered_again: list[Shown] = field(default_factory=list)  # laid, and so the referee may never see them on top
    _held: set[Card] = field(default_factory=set)

    @property
    def draw(self) -> float:
        chance = max((touch.chance for touch in self.touches.values()), default=0.0)
        return round(chance, 3) if chance > UNHEARD_OF else 0.0

    @property
    def is_leaving_with_a_card(self) -> bool:
        """Over a pile, it may yet turn the card up there."""
        drawn = any(touch.final and touch.chance >= SURE for touch in self.touches.values())
        return drawn and all(distance >= TOUCHES for place, distance in self.path[-1].distances.items() if place)

    @property
    def recedes(self) -> bool:
        """As it was last seen."""
        out = [abs(step.at - self.middle) for step in self.path[-2:]]
        return out[-1] > out[0] + TOUCHES

    @property
    def sets_out_again(self) -> bool:
        """It has laid a card, gone back for another, and turned round. Close to its seat, it never leaves the piles."""
        if not self.has_laid or (last := self.stays()[-1]).place not in self.changed:
            return False
        home = rect(1, self.sights[0].pointer.direction)
        back = [(step.at / home).real for step in self.path if step.t >= last.until]
        return bool(back) and max(back) > max(back[0] + GOES_BACK, back[-1] + TOUCHES)

    @property
    def deeds(self) -> object:
        """What may yet turn out otherwise when the hand has gone."""
        return frozenset(self.changed), self.draw

    @property
    def pointer(self) -> Pointer:
        places, arm = [step.at for step in self.path], agreed([each.pointer for each in self.sights])
        ways = filter(None, (way_home(places[::-1], self.middle, WAY_IN), way_home(places, self.middle, WAY_OUT)))
        # A hand that was first found at a far pile, or last seen on its way there, seems to belong to the far side.
        ways = filter(arm.is_on_the_side_of, ways)
        # Frames of one arm are one witness, however many.
        return agreed([replace(arm, spread=min(each.pointer.spread for each in self.sights)), *ways])

    def show(self, t: float, new: Iterable[CardReading]) -> None:
        """Cards that were read at the hand, and did not lie there before."""
        plain = [reading for reading in new if reading.certainty >= SHOWS]
        for reading in plain:
            since, best = self._shown.get(reading.kind, (t, reading))
            self._shown[reading.kind] = since, max(best, reading, key=lambda each: each.certainty * max(each.suits))
        if len(plain) >= A_FAN:
            self._held.update(reading.kind for reading in plain)

    def change(self, spot: Spot, place: complex, laid: CardReading | None, since: float, until: float) -> None:
        """A card has come or gone by this hand, between these times."""
        self._changes.append((spot, place, since, until))
        if earlier := self._laid.pop(spot, None):
            self._covered_again.append(Shown(earlier, frozenset({spot}), inf))
        self.changed[spot], self.has_laid = place, laid is not None
        self._laid |= {spot: laid} if laid else {}

    def brings(self, card: CardReading | None) -> bool:
        """Whether it was read in this hand, which has not been seen to lay any since."""
        shown = self._shown.get(card.kind) if card and card.kind not in self._held else None
        return shown is not None and all(until < shown[0] for *_, until in self._changes)

    def stayed_at(self, spot: Spot, since: float) -> bool:
        return any(stay.place is spot and stay.until >= since for stay in self.stays())

    def may_have_reached(self, place: complex) -> bool:
        """One that lies further out in a pile's lane is at that pile too, but has not."""
        return any(abs(step.at - place) < A_HAND or abs(step.at - self.path[0].at) > GRIP for step in self.path)

    def presence_at(self, place: complex, since: float, until: float) -> float:
        """The frames in which it was within a hand's length, each counting for more the nearer it was."""
        return sum(max(1 - abs(step.at - place) / A_HAND, 0) for step in self.path if since <= step.t <= until)

    def distance_to(self, place: complex, since: float) -> float:
        """Its nearest approach, less how far it had just swung that way. So a toss outbids a hand that lies nearer."""
        times, apart = np.array([(step.t, abs(step.at - place)) for step in self.path]).T
        lately = (times[:, None] - SWING <= times) & (times <= times[:, None])
        return float((2 * apart - (apart * lately).max(1))[times >= since].min(initial=inf))

    def slow_at(self) -> Spot | None:
        """The pile at which the hand is staying now."""
        stay = self._stay(*self.path[-2:]) if len(self.path) > 1 else None
        return stay.place if stay else None

    def stays(self) -> list[Stay]:
        """In order. A pile that was seen afterwards to lie just as it did was not touched, whatever the hand did."""
        slow = (stay for before, after in pairwise(self.path) if (stay := self._stay(before, after)))
        stays = _joined(stay for stay in _joined(slow) if stay.seconds >= FLEETING / 2 and self._counts(stay))
        stays = [replace(stay, seconds=stay.seconds + TO_AND_FRO) for stay in stays]
        for spot, place, since, until in self._changes:
            if not any(stay.place is spot and since <= stay.until and stay.since <= until for stay in stays):
                steps = [step for step in self.path if since <= step.t <= until] or self.path
                t = min(steps, key=lambda step: abs(step.at - place)).t
                stays.append(Stay(spot, t, t, FLEETING))  # a toss
        return _joined(sorted(stays, key=lambda stay: stay.since))

    def reach(self, up: complex, t: float, *, left: bool) -> Reach | None:
        draw = max(self.draw, UNTOLD * (self.lost_at_stock and not self.changed))
        if not (self.real and (self.covered or self.changed or draw)):
            return None
        stays = self.stays()
        stops = frozenset(stay.place for stay in stays if stay.place)
        from_stock = {stay for last, stay in pairwise(stays) if last.place is None}
        halts = tuple(Halt(frozenset({s.place}), s.seconds, s in from_stock) for s in stays if s.place)
        among = (b.t - a.t for a, b in pairwise(self.path) if b.nearest < TOUCHES)
        pointer = agreed([self.pointer, self.partner.pointer]) if self.partner else self.pointer
        side, spread = in_degrees(pointer, up)
        shown = tuple(self._shown_during([stay for stay in stays if stay.place]))
        seconds, covered = FLEETING + sum(among), stops | self.covered
        reach = Reach(self.number, side, seconds, stops, covered, draw, left, halts, shown, spread, self._colours())
        return replace(reach, lapsed=self.lapsed, gone=round(max(t - self.ended_at, 0), 3))

    def _stay(self, before: Step, after: Step) -> Stay | None:
        seconds = after.t - before.t - abs(after.at - before.at) / BRISK
        if seconds <= 0:
            return None
        distances = dict(after.distances)
        for spot, place in self.changed.items():
            distances[spot] = min(distances[spot], abs(after.at - place)) - GRIP
        distances[None] -= GRIP * (self.draw if distances[None] else 1)
        nearest = min(distances, key=distances.__getitem__)
        return Stay(nearest, before.t, after.t, seconds) if distances[nearest] < TOUCHES else None

    def _counts(self, stay: Stay) -> bool:
        spot = stay.place
        return (
            spot is None or spot in self.changed or spot in self.disturbed or self.cleared.get(spot, -inf) < stay.until
        )

    def _shown_during(self, stays: list[Stay]) -> Iterable[Shown]:
        gaps = (before.t for before, after in pairwise(self.path) if after.t - before.t > BLINK)
        # In frames that were missed, or before the hand was found, it may have laid anything.
        watched_until = -inf if stays and stays[0].since <= self.path[0].t else next(gaps, inf)
        for kind, (since, reading) in self._shown.items():
            if kind not in self._held:
                there = next((stay.place for stay in stays if stay.until >= since), None)
                halted = sum(min(max(since - stay.since, 0), stay.seconds) for stay in stays)
                yield Shown(reading, frozenset(filter(None, [there])), halted if since <= watched_until else inf)
        yield from (each for each in self._covered_again if each.reading.kind not in self._shown.keys() - self._held)

    def _colours(self) -> tuple[Colour, Colour]:
        hand, sleeve = np.median([each.colours for each in self.sights], axis=0).astype(int).tolist()
        return tuple(hand), tuple(sleeve)


def _joined(stays: Iterable[Stay]) -> list[Stay]:
    """Stays in a row at one place are one, since a twitch looks like two."""
    runs = (list(run) for _, run in groupby(stays, key=lambda stay: stay.place))
    return [replace(run[0], until=run[-1].until, seconds=sum(stay.seconds for stay in run)) for run in runs]
