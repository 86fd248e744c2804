"""Where to read besides the piles: around a hand that has slowed down, and wherever a face has turned up."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from typing import Protocol

import cv2

from engine.cards import Card
from vision.frames import Pixels
from vision.table.cards.seen import BEYOND_DOUBT, SeenCard
from vision.table.cards.table_reader import TableReader
from vision.table.miniature import grown, is_near, overlap
from vision.table.occlusion.detector import Occlusion
from vision.table.occlusion.hand_tracker import HandTrack

UNHURRIED = 600.0  # mm a second; any faster, and an index is a smear
AHEAD, AROUND = 15.0, 65.0  # mm from the fingers to a held card's likely centre, and to every side of that
STIRS = 3.0  # mm by which a hand must have moved to be worth another look
NEXT_CARD = 0.25  # seconds before a hand that has shown one card plainly could show another
MOST_HANDS = 2  # in one frame
NUDGED = 12.0  # mm by which a finger may push a card that it does not move
A_CARD, MARGIN = 60, 15.0  # pixels of the miniature that must have changed, and mm around them

Glance = tuple[HandTrack, list[SeenCard]]  # the cards at a hand that did not lie just there before


class KnownPiles(Protocol):
    """What is known of the piles, which spares reading."""

    @property
    def in_play(self) -> Pixels:
        """A mask of where a card may be laid."""

    @property
    def buried(self) -> Sequence[complex]:
        """The places of the indices that have other cards above them."""

    @property
    def lying(self) -> Sequence[tuple[complex, Card]]:
        """Every index, as the piles were last read."""


class Glances:
    def __init__(self) -> None:
        self._hands: dict[HandTrack, tuple[complex, float]] = {}  # where each was last read, and when it may be next

    def due(
        self, reader: TableReader, tracks: Sequence[HandTrack], piles: KnownPiles | None
    ) -> list[Callable[[], Glance]]:
        """A card may show only while it is being laid. Each glance may be made while the piles are being read."""
        projection = reader.projection
        t, px_per_mm = projection.view.t, projection.miniature_scale
        self._hands = {track: self._hands.get(track, (complex(inf), t)) for track in tracks}

        def is_due(track: HandTrack) -> bool:
            (place, when), fingers = self._hands[track], track.hand.fingers
            at_work = track.seen_at == t and not track.at_rest and (piles is None or is_near(piles.in_play, fingers))
            slow = abs(track.velocity) < UNHURRIED * px_per_mm
            return at_work and slow and t >= when and abs(fingers - place) > STIRS * px_per_mm

        def glance(track: HandTrack, buried: Sequence[complex], lying: Sequence[tuple[complex, Card]]) -> Glance:
            ahead = track.hand.fingers - track.hand.to_elbow * AHEAD * px_per_mm
            cards = reader.cards_around(projection.from_miniature(ahead), AROUND, buried)
            cards = [card for card in cards if not _lay_there(card, lying)]
            plain = any(card.reading.certainty >= BEYOND_DOUBT for card in cards)
            self._hands[track] = track.hand.fingers, t + NEXT_CARD * (plain and piles is not None)
            return track, cards

        hands = list(filter(is_due, tracks))[:MOST_HANDS]
        return [partial(glance, track, *((piles.buried, piles.lying) if piles else ((), ()))) for track in hands]


def _lay_there(card: SeenCard, lying: Sequence[tuple[complex, Card]]) -> bool:
    near = (old for new in card.tracks for place, old in lying if abs(place - new.place) < NUDGED)
    return any(old.could_be(card.reading.card) for old in near)


def at_new_faces(reader: TableReader, occlusion: Occlusion, without: Pixels | None) -> list[SeenCard]:
    """What has changed in this frame and looks like a card, outside the mask `without`."""
    changed = occlusion.changed if without is None else cv2.subtract(occlusion.changed, without)
    if overlap(changed, occlusion.faces) < A_CARD:
        return []
    margin = round(MARGIN * reader.projection.miniature_scale)
    return reader.cards_in(grown(cv2.bitwise_and(changed, grown(occlusion.faces, 2)), margin))
