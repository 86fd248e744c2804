"""The players at the table, and how their hands fetch, lay, toss and slide cards."""

from collections.abc import Sequence
from dataclasses import replace

from engine.moves import Spot
from engine.players import check_players
from vision.simulator.arms import Arm, Grip
from vision.simulator.geometry import heading
from vision.simulator.people import Company
from vision.simulator.reach import CARRYING_HEIGHT, Reach, Toss
from vision.simulator.room import Room
from vision.simulator.scene import Face, Piece, Pieces, Scene
from vision.simulator.setting import Lay, People, Setting, StageError

Player = str | int | None  # a name or a seat; None is whoever has the turn


class Handling(Room):
    def __init__(self, players: Sequence[str], setting: Setting, seed: int, fps: float) -> None:
        super().__init__(setting, seed, fps)
        self.players = check_players(players)
        self.seats = setting.seats or tuple((180 + 360 * seat / len(players)) % 360 for seat in range(len(players)))
        self.arms = setting.arms or tuple(Arm.random(self._rng) for _ in players)
        if not len(self.seats) == len(self.arms) == len(players):
            raise StageError(f"the setting needs a seat and an arm for each of {len(players)} players")
        self.pace = 1.0  # stretches every movement: 0.6 is hurried, 2 slow
        self.pause = 1.0  # seconds of still table after each visit
        self._last_reach: Reach | None = None
        self._company = Company(setting, self.seats, self.arms, self.spread.spots, seed)

    def _peopled(self, scene: Scene) -> Scene:
        return scene if self.setting.people == People() else self._company.join(scene)

    def _seat(self, player: Player) -> int:
        if isinstance(player, str) and player in self.players:
            return self.players.index(player)
        if player is None or (isinstance(player, int) and 0 <= player < len(self.players)):
            return player or 0
        raise StageError(f"{player!r} is not at the table; expected one of {', '.join(self.players)}")

    def _place(self, spot: str | None) -> complex:
        return self.spread.place(Spot.parse(spot) if spot else None)

    def _pile(self, spot: Spot) -> Pieces:
        if not self.spread.piles[spot]:
            raise StageError(f"there is no pile on the {spot.label} spot")
        return self.spread.piles[spot]

    def _reach(self, player: Player, *, other_hand: bool = False, start: float | None = None) -> Reach:
        seat, slop = self._seat(player), self.setting.sloppiness
        arm, way = self.arms[seat], heading(self.seats[seat] + self._rng.uniform(-6, 6) * slop)
        if other_hand:
            arm = replace(arm, left_handed=not arm.left_handed)
        pace = self.pace * (1 + self._rng.uniform(-0.2, 0.2) * slop)
        bend = self.setting.elbow_bend and self.setting.elbow_bend * self._rng.uniform(0.4, 1)
        home = way * (self.camera.edge(way) + 150 + self.camera.slack)
        return Reach(arm, home, self.now if start is None else start, pace, seat, bend)

    def _finish(self, reach: Reach) -> None:
        leaving = reach.t
        reach.leave()
        if partner := reach.partner:
            partner.stay(max(0.0, leaving - partner.t))
            partner.go(partner.home, lift=CARRYING_HEIGHT, seconds=reach.t - partner.t)
            self._timeline.reaches.append(partner)
        self._timeline.reaches.append(reach)
        self._last_reach = reach
        self.now = reach.t + self.pause

    def _touched(self, reach: Reach, held: Pieces) -> None:
        reach.hold(held)
        self._show_cards(reach.t)

    def _produce(self, reach: Reach, face: Face) -> None:
        """Bring a card from the player's own: in the fingers if the arm sets out with it, else from the palm."""
        reach.hold((Piece(face, reach.in_fingers(reach.at, 0.1 if reach.at == reach.home else 1.0)),))

    def _pick_up(self, reach: Reach, spot: Spot, count: int, grip: Grip = Grip.HOLDING) -> None:
        pile = self.spread.piles[spot]
        reach.go(reach.fingertips_for(_middle(pile[-count:]), 0.4), grip=grip)
        reach.stay(0.15 * reach.pace)
        self.spread.piles[spot] = pile[:-count]
        self._touched(reach, pile[-count:])

    def _put_down(self, reach: Reach, spot: Spot, faces: Sequence[Face] = (), lay: Lay = Lay.PLACED) -> None:
        """Lay what the hand holds on a spot (turning it to show `faces`), and squeeze the pile if it needs that."""
        before = self.spread.piles[spot]
        faces = faces or [piece.face for piece in reach.cards]
        tossed = lay is Lay.TOSSED and len(faces) == 1
        after = self.spread.with_added(spot, faces, self.camera, tossed=tossed)
        laid, squeezed = after[len(before) :], after[: len(before)] != before
        if tossed:
            self._toss(reach, laid[0])
        elif lay is Lay.SLID and len(faces) == 1:
            self._push(reach, laid)
        else:
            reach.go(reach.fingertips_for(_middle(laid), self._rng.uniform(0.1, 0.4)), laid)
        if lay is Lay.TWO_HANDS:
            self._lend_hand(reach, _middle(laid))
        if tossed:
            self.spread.piles[spot] = before + laid
            self._touched(reach, ())
            if not squeezed:
                return
            reach.go(reach.fingertips_for(_middle(laid), 0.4))
        if squeezed:
            self.spread.piles[spot] = ()
            self._touched(reach, before + laid)
            self._slide(reach, spot, after)
        else:
            self.spread.piles[spot] = after
            self._touched(reach, ())
        reach.stay(0.15 * reach.pace)

    def _toss(self, reach: Reach, landed: Piece) -> None:
        """Let the card go short of its place. The hand is on its way back by the time it lies."""
        reach.go(self._short_of(reach, landed.pose.at), lift=CARRYING_HEIGHT)
        [released], seconds = reach.cards, self._rng.uniform(0.25, 0.4)
        self._timeline.tosses.append(Toss(reach.t, reach.t + seconds, released, landed))
        reach.hold(())
        reach.go(reach.at + reach.backward(reach.at) * 110, lift=CARRYING_HEIGHT, grip=Grip.OPEN, seconds=seconds)

    def _push(self, reach: Reach, laid: Pieces) -> None:
        """Set the card down short of its place, and slide it there under the fingers."""
        reach.go(self._short_of(reach, _middle(laid)))
        reach.go(
            reach.fingertips_for(_middle(laid), 0.3), laid, grip=Grip.OPEN, seconds=0.55 * reach.pace, sliding=True
        )

    def _short_of(self, reach: Reach, place: complex) -> complex:
        return reach.fingertips_for(place) + reach.backward(place) * self._rng.uniform(90, 190)

    def _lend_hand(self, reach: Reach, place: complex) -> None:
        """Have the player's other hand arrive at the far side of the cards just as the first does."""
        setting_out = max(reach.start, reach.t - 0.8)
        partner = reach.partner = reach.partner or self._reach(reach.seat, other_hand=True, start=setting_out)
        partner.stay(max(0.0, setting_out - partner.t))
        beside = place + partner.backward(place) * (45j if partner.arm.left_handed else -45j)
        partner.go(partner.fingertips_for(beside, 0.25), seconds=reach.t - partner.t)

    def _slide(self, reach: Reach, spot: Spot, pile: Pieces) -> None:
        reach.go(reach.fingertips_for(_middle(pile), 0.5), pile, grip=Grip.OPEN, seconds=0.6 * reach.pace)
        self.spread.piles[spot] = pile
        self._touched(reach, ())

    def _take_from_stock(self, reach: Reach, cover: float) -> None:
        reach.go(reach.fingertips_for(self._place(None), max(cover, 0.3)))
        reach.stay(0.2 * reach.pace)
        top, self.spread.stock = self.spread.stock[-1:], self.spread.stock[:-1]
        self._touched(reach, top)
        raised = reach.at + reach.backward(reach.at) * 25
        held = tuple(Piece(piece.face, reach.in_fingers(raised, cover)) for piece in top)
        reach.go(raised, held, lift=CARRYING_HEIGHT / 2, seconds=0.2 * reach.pace)


def _middle(pieces: Pieces) -> complex:
    return (pieces[0].pose.at + pieces[-1].pose.at) / 2
