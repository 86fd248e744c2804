"""Keeping each hand apart from the others, and reporting their visits to the referee."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count

from engine.moves import Spot
from engine.referee import Reach
from vision.hands import Hand
from vision.table.areas import Areas
from vision.table.miniature import grown
from vision.table.tracks import Scene, Track, shoulder_of

SURELY_A_HAND = 0.5  # for a new one
FASTEST, LEAP = 3200.0, 60.0  # mm a second, and mm more, that a hand can go
SWING = 330.0  # mm by which two guesses at one shoulder can differ
UP_THE_ARM, OFF_LINE = (120, 240, 360, 480), 35  # mm
SAME_HAND, SAME_WAY = 75.0, 0.85  # mm and a cosine, within which a second pair of fingertips is only a thumb


class Reaches:
    def __init__(self) -> None:
        self._tracks: list[Track] = []
        self._numbers = count()
        self._ended: list[Reach] = []

    def __bool__(self) -> bool:
        """Whether any arm is among the piles."""
        return any(track.among_piles for track in self._tracks)

    @property
    def any_ended(self) -> bool:
        return bool(self._ended)

    @property
    def handled(self) -> set[Spot]:
        """The piles touched by an arm that is still here."""
        return set[Spot]().union(*(track.handled for track in self._tracks))

    def in_hand(self, t: float) -> set[Spot]:
        return set[Spot]().union(*(track.in_hand(t) for track in self._tracks))

    def advance(self, t: float, hands: Sequence[Hand], scene: Scene) -> None:
        hands = _distinct(hands, scene.areas)
        tracks = _matched(hands, self._tracks, t, scene.areas)
        gone = [track for track in self._tracks if track not in tracks.values() and track.is_gone(t, scene)]
        ended = [track.end_visit() for track in gone]
        self._tracks = [track for track in self._tracks if track not in gone]
        for hand in hands:
            if hand not in tracks and hand.presence >= SURELY_A_HAND and _has_an_arm(hand, scene):
                tracks[hand] = Track(hand, t, self._numbers)
                self._tracks.append(tracks[hand])
        ended += [track.advance(hand, t, scene) for hand, track in tracks.items()]
        self._ended += filter(None, ended)

    def report(self) -> tuple[Reach, ...]:
        """Those that have ended since the last report, and those that go on."""
        going_on = [reach for track in self._tracks if (reach := track.reach(left=False))]
        reaches, self._ended = [*self._ended, *going_on], []
        return tuple(sorted(reaches, key=lambda reach: reach.number))


def _has_an_arm(hand: Hand, scene: Scene) -> bool:
    """The end of a long fan can pass for a hand, but nothing goes on from it to the edge of the picture."""
    arms = grown(scene.blobs.arms, scene.areas.px(OFF_LINE))
    points = (hand.fingers + hand.to_elbow * scene.areas.px(mm) for mm in UP_THE_ARM)
    inside = [at for at in points if 0 <= at.real < arms.shape[1] and 0 <= at.imag < arms.shape[0]]
    return all(arms[int(at.imag), int(at.real)] for at in inside)


def _distinct(hands: Sequence[Hand], areas: Areas) -> list[Hand]:
    def same(one: Hand, other: Hand) -> bool:
        return (
            abs(one.fingers - other.fingers) < areas.px(SAME_HAND) and (one.to_elbow / other.to_elbow).real > SAME_WAY
        )

    return [hand for number, hand in enumerate(hands) if not any(same(hand, likelier) for likelier in hands[:number])]


def _matched(hands: Sequence[Hand], tracks: Sequence[Track], t: float, areas: Areas) -> dict[Hand, Track]:
    """By the shoulder as much as by the place, since a hand goes far between two frames."""
    pairs = []
    for hand in hands:
        for track in tracks:
            way = abs(hand.fingers - track.hand.fingers) / areas.px_per_mm
            swing = abs(shoulder_of(hand, areas) - track.shoulder)
            if way < FASTEST * (t - track.seen_at) + LEAP and swing < SWING:
                pairs.append((way + swing + SWING * (1 - hand.presence), hand, track))
    matched: dict[Hand, Track] = {}
    for _, hand, track in sorted(pairs, key=lambda pair: pair[0]):
        if hand not in matched and track not in matched.values():
            matched[hand] = track
    return matched
