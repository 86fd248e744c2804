"""A SightedTable whose camera errs as the real watcher was measured to, and whose players keep their own pace."""

from dataclasses import replace
from functools import cache
from math import exp

from engine.cards import DECK, Card
from engine.moves import SPOTS, EndTurn, Play, Shift
from engine.referee import Halt, Reach, Shown
from tests.benchmarks.calibration import Forecasts
from tests.engine.referee.sighted_table import SightedTable, reading
from vision.table.observations.visit import SHOWS

# One index, from the reliability table in docs/dev/figures.md: its share, its confidence, and how often it is right.
# No sure reading was wrong there. One in 10,000 is here, which so many readings cannot rule out.
INDICES = ((10396, 0.9993, 0.9999), (164, 0.975, 0.97), (30, 0.82, 0.5), (29, 0.6, 0.28), (66, 0.3, 0.0))
BOTH_ENDS_ALIKE, ALIKE_IN_THE_HAND = 0.1, 0.5  # that a misreading comes of the card's art, and not of its light
SECOND_GUESS = 0.5  # that a doubtful reader gives the rest of its belief to the true card
WRONG_SUIT, COVERED_SUIT = 0.003, 0.28

# The rest is as `python -m training.fit_referee` counts it in rounds through pixels.
UNREAD, TOP_HALF_READ, TOP_UNREAD, STRAY, FLICKER = 0.019, 0.002, 0.001, 0.002, 0.01
HAND_MISSED, HALT_MISSED, SPARE_HALT, READ_IN_HAND, UNTIMED = 0.015, 0.01, 0.07, 0.92, 0.05
DRAWS = {0.999: 398, 0.95: 89, 0.8: 73, 0.6: 15, 0.4: 6, 0.2: 3, 0.0: 8}
IDLE = {0.0: 355, 0.05: 21, 0.2: 24, 0.4: 17, 0.6: 13, 0.8: 10, 0.95: 1}  # of hands that move no card
BUSY = {0.0: 1257, 0.05: 18, 0.2: 10, 0.4: 5, 0.6: 2, 0.8: 7, 0.95: 2}
FETCHES, STOCK_MISSED = {0.99: 10, 0.6: 5, 0.3: 5}, 0.05  # of a card that goes from the stock to a pile
SIDES_OFF = {5: 830, 10: 165, 20: 46, 35: 15, 60: 7, 90: 3, 180: 2}
ANOTHER_ARM, SLEEVE_SHOWS = 0.0007, 0.7

# The shares of tables.
SOFAS, TO_THE_RIGHT, EITHER_HAND, RELATIVES = 0.2, 0.2, 0.2, 0.5
SKINS = ((225, 185, 160), (200, 155, 120), (170, 120, 80), (120, 80, 50), (80, 50, 35))


class NoisyTable(SightedTable):
    """A card is read in the same way, rightly or wrongly, for as long as it lies where it is."""

    def __init__(self, players, rules, *, fan, seed):
        super().__init__(players, rules, fan=fan, seed=seed, can_ask=False)
        rng, count = self.random, len(self.match.players)
        first = rng.uniform(0, 360)
        gap = (rng.uniform(35, 55) if rng.random() < SOFAS else 360 / count) * (
            -1 if rng.random() < TO_THE_RIGHT else 1
        )
        self._seats = [first + gap * (seat + rng.uniform(-0.15, 0.15)) for seat in range(count)]
        self._other_hand = rng.uniform(0.25, 0.5) * (rng.random() < EITHER_HAND)
        skins = [rng.choice(SKINS)] if rng.random() < RELATIVES else SKINS
        self._looks = [
            (_tinted(rng.choice(skins), rng, 0.08, 0.01), rng.choices(range(20, 230), k=3)) for _ in range(count)
        ]
        self.misses_a_draw = False  # the next one
        self._paces = [exp(rng.uniform(-1.4, -0.2)) for _ in range(count)]  # 0.25 to 0.8 s for a touch
        self._fan_step, self._ends = rng.uniform(18, 32), {}
        self.forecasts = Forecasts()

    def act(self, moves, seat, pause, *, dealing=False):
        """Moves under one arm. A card comes from the stock if it is `dealing`, or if an end came before."""
        touches, shown, fetched = [], {}, set()
        for number, move in enumerate(moves):
            if isinstance(move, Play):
                shown[move.card] = len(touches)
                fetched |= {len(touches)} if dealing or EndTurn() in moves[:number] else set()
            elif isinstance(move, Shift):
                shown[self.piles[move.source][-1]] = len(touches) + 1
            touches += self.carry_out(move)
        self.touch(touches, seat, pause, shown, draws=EndTurn() in moves, fetched=fetched)

    def take_back(self, spot, count, to, seat, pause):
        lifted = [self.piles[spot].pop() for _ in range(count)][::-1]
        for card in lifted:
            self._ends.pop(card, None)
        if to:
            self.piles[to] += lifted
        self.touch([spot, to] if to else [spot], seat, pause, {lifted[-1]: 1})

    def touch(self, touches, seat, pause, shown=(), *, draws=False, fetched=(), lingers=1.0):
        rng = self.random
        lengths = [self._paces[seat] * lingers * exp(rng.gauss(0, 0.15)) for _ in touches]
        halts = []
        for number, (spot, seconds) in enumerate(zip(touches, lengths, strict=True)):
            from_stock = number in fetched and rng.random() > STOCK_MISSED
            if halts and halts[-1].spots == {spot} and not from_stock:
                halts[-1] = replace(halts[-1], seconds=halts[-1].seconds + seconds)
            else:
                halts.append(Halt(frozenset({spot}), seconds, from_stock))
        halts = [halt for halt in halts if rng.random() > HALT_MISSED]
        if rng.random() < SPARE_HALT:
            halts.insert(rng.randint(0, len(halts)), Halt(frozenset({rng.choice(SPOTS)}), rng.uniform(0.05, 0.4)))
        read = tuple(
            Shown(
                self._in_hand(card),
                frozenset(touches[before : before + 1]),
                float("inf") if rng.random() < UNTIMED else sum(lengths[:before]) + rng.uniform(0, 0.12),
            )
            for card, before in dict(shown).items()
            if rng.random() < READ_IN_HAND
        )
        read = tuple(each for each in read if each.reading.certainty >= SHOWS)
        stops, seconds = frozenset().union(*(halt.spots for halt in halts)), sum(lengths) + 0.4 * (1 + draws)
        no_draw = BUSY if shown else IDLE
        chances = FETCHES if any(halt.from_stock for halt in halts) else DRAWS if draws and not fetched else no_draw
        draw, covered = _pick(rng, chances), stops | set(touches)
        side, colours = self._arm(rng.randrange(len(self._seats)) if rng.random() < ANOTHER_ARM else seat)
        reach = Reach(
            next(self._numbers), side, seconds, stops, covered, draw, True, tuple(halts), read, colours=colours
        )
        missed = rng.random() < HAND_MISSED or (draws and self.misses_a_draw)
        self.misses_a_draw &= not draws
        self.t += seconds + 0.6
        self.look(covered, pause, reaches=(reach,) * (not missed))

    def _arm(self, seat):
        rng, (skin, sleeve) = self.random, self._looks[seat]
        off = _pick(rng, SIDES_OFF)
        side = self._seats[seat] + rng.choice((-1, 1)) * rng.uniform(0 if off == 5 else off / 2, off)
        side += 40 * (rng.random() < self._other_hand)
        shows = rng.choices(
            [sleeve, skin, [(a + b) / 2 for a, b in zip(sleeve, skin, strict=True)]], [SLEEVE_SHOWS, 0.15, 0.15]
        )
        glare = 4 if rng.random() < 0.03 else 1
        return side % 360, (_tinted(skin, rng, 0.05 * glare, 0.01 * glare), _tinted(shows[0], rng, 0.15, 0.04))

    def _note(self, verdict):
        super()._note(verdict)
        self.forecasts.note(self.referee, self.t)

    def _due(self, spots, look):
        routine = [self.random.choice(SPOTS)] if look == 0 else []
        return dict.fromkeys([*super()._due(spots, look), *routine])

    def _step(self):
        return self._fan_step

    def _read(self, card, *, whole):
        rng = self.random
        if card not in self._ends:
            near = _index(card, rng)
            far = near if rng.random() < BOTH_ENDS_ALIKE else _index(card, rng)
            stray = _index(rng.choice(DECK), rng) if rng.random() < STRAY else None
            self._ends[card] = near, far, stray, rng.random()
        near, far, stray, luck = self._ends[card]
        if rng.random() < FLICKER:
            near, far, luck = _index(card, rng), _index(card, rng), rng.random() * 0.05
        if not whole:
            covered = near[0].kind if luck > 1 - COVERED_SUIT else near[0]
            indices = [(covered, *near[1:])] * (luck > UNREAD) + [stray] * bool(stray)
            return [_reading(index[0], False, *index[1:]) for index in indices]
        if luck < TOP_UNREAD + TOP_HALF_READ:
            return [_reading(near[0], False, *near[1:])] * (luck > TOP_UNREAD)
        return _both_ends(near, far)

    def _in_hand(self, card):
        if card not in self._ends:
            self._read(card, whole=True)
        seen = self._ends[card][0] if self.random.random() < ALIKE_IN_THE_HAND else _index(card, self.random)
        return _reading(seen[0], False, *seen[1:])


def _tinted(colour, rng, brightness, tint):
    light = rng.gauss(0, brightness)
    return tuple(min(round(level * exp(light + rng.gauss(0, tint))), 255) for level in colour)


def _pick(rng, chances):
    return rng.choices(list(chances), list(chances.values()))[0]


def _index(card, rng):
    """What one index is read as, how surely, and the reader's second guess."""
    _, confidence, right = rng.choices(INDICES, [share for share, _, _ in INDICES])[0]
    if rng.random() < right:
        twin = next(each for each in DECK if each.kind == card.kind and each != card)
        return twin if rng.random() < WRONG_SUIT else card, confidence, None
    other = rng.choice(
        [each for each in DECK if each.kind != card.kind and (each.red == card.red or each.rank == card.rank)]
    )
    return other, confidence, card.kind if rng.random() < SECOND_GUESS else None


def _both_ends(near, far):
    """As the watcher joins them: two that disagree are one card only if one of them is doubtful."""
    if near[0].kind == far[0].kind:
        return [_reading(near[0], True, min(1 - (1 - near[1]) * (1 - far[1]) ** 0.5, 0.9988), near[2])]
    sure, doubtful = sorted((near, far), key=lambda index: -index[1])
    if doubtful[1] < 0.97:
        return [_reading(sure[0], True, sure[1] * (1 - 0.1 * doubtful[1]), doubtful[0].kind)]
    return [_reading(end[0], False, *end[1:]) for end in (near, far)]


@cache
def _reading(card: Card, whole, confidence, second):
    seen = reading(card, whole, certainty=confidence)
    if second is None:
        return seen
    if second.rank == card.rank:
        return replace(reading(card, whole), red=max(confidence, 0.51) if card.red else 1 - max(confidence, 0.51))
    rest = min(0.9 * (1 - confidence), 0.9 * confidence)
    others = (1 - confidence - rest) / 11
    return replace(seen, ranks=tuple({card.rank: confidence, second.rank: rest}.get(n, others) for n in range(1, 14)))
