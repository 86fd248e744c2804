"""A table without pixels: scripted moves become the sightings that a faultless watcher would send."""

import random
from functools import cache
from itertools import count, groupby
from operator import itemgetter

from engine.cards import Card, Suit, parse_cards
from engine.match import Match
from engine.moves import SIDES, SPOTS, EndTurn, Play, Shift, Spot, parse_move
from engine.referee import CardReading, Halt, PileView, Reach, Referee, Shown, Sighting
from engine.rules import Rules
from firmware.replay import Log

FETCHED = 0.97  # the chance of a draw, from a hand that took a card from the stock to a pile

LOOKS = (0.0, 0.1, 0.3, 0.7, 1.2, 2.0, 3.2)  # seconds after an arm has left
SECONDS_A_MOVE = 0.8
HALTED = 0.6  # of a visit
FAN_STEP = 24.0  # mm
SKIN, SLEEVES = (200, 155, 120), ((30, 60, 100), (150, 40, 40), (220, 220, 200), (40, 110, 60), (50, 50, 50))


@cache
def reading(card, whole, looks=3, certainty=0.998):
    ranks = tuple(certainty if rank == card.rank else (1 - certainty) / 12 for rank in range(1, 14))
    red = 0.9995 if card.red else 0.0005
    shares = [
        0.5 if card.suit is None or suit.red != card.red else 0.995 if suit is card.suit else 0.005 for suit in Suit
    ]
    suits = tuple(share * (red if suit.red else 1 - red) for share, suit in zip(shares, Suit, strict=True))
    return CardReading(ranks, red, suits, 0.9995, whole, looks)


def asked(question):
    return " ".join((question.text, *question.spots))


class SightedTable:
    """`fan` says what shows of a pile: "open" (every card), "ends" (bottom and top) or "squared" (the top)."""

    late = lapse = 0.0

    def __init__(self, players="Ann Bo Cy", rules="", *, fan="open", seed=0, can_ask=True):
        self.match = Match(tuple(players.split()), Rules.parse(rules))
        self.referee = Referee(can_ask=can_ask, explains=can_ask)
        self.piles = {spot: [] for spot in SPOTS}
        self.fan, self.spoilt, self.south = fan, False, 180
        self.hidden, self.handled, self.misread = set(), set(), {}
        self.t, self.calls, self.questions, self.verdicts = 0.0, [], [], []
        self.sightings, self.looked_again, self.notices, self.log = [], [], [], Log()
        self.random = random.Random(seed)
        self._views, self._numbers, self._again = {}, count(1), ()

    @property
    def round(self):
        return self.match.round

    @property
    def moves(self):
        return " ".join(str(entry.move) for entry in self.match.moves)

    @property
    def fouls(self):
        """Every foul that was ever called."""
        calls = (each.call for each in self.log.announcements if each.call.foul)
        return [f"{self.match.players[c.player] if c.named else 'Somebody'} {c.move} {c.foul.reason}" for c in calls]

    @property
    def turn(self):
        return self.match.players[self.round.turn]

    def pile(self, spot):
        return " ".join(map(str, self.round.pile(Spot(spot))))

    def set_out(self, **piles):
        """The table comes into view with these piles on it."""
        self.piles = {spot: list(parse_cards(piles.get(spot, ""))) for spot in SPOTS}
        self.look(SPOTS, 2.5, after_gap=True)
        return self

    def deal(self, cards="9S 6H KD 7C"):
        return self.set_out(**dict(zip(SIDES, cards.split(), strict=True)))

    def play(self, moves, by=None, *, pause=2.5, draw=0.999, seconds=None, shown=None, fetched=""):
        """Moves under one arm. `end` is a reach to the stock. `shown` has what was read in the hand, if not all.

        The `fetched` cards come straight from the stock.
        """
        moves = [parse_move(word) for word in moves.split()] if isinstance(moves, str) else moves
        touched, laid = [], {}
        for move in moves:
            laid |= {str(move.card): len(touched)} if isinstance(move, Play) else {}
            touched += self.carry_out(move)
        seconds = seconds or SECONDS_A_MOVE * (len(touched) + (EndTurn() in moves))
        draw, touch = draw if EndTurn() in moves else 0.0, HALTED * seconds / (len(touched) + (EndTurn() in moves))
        from_stock = {before for card, before in laid.items() if card in fetched.split()}
        runs = [list(run) for _, run in groupby(enumerate(touched), key=itemgetter(1))]
        halts = tuple(Halt(frozenset({run[0][1]}), touch * len(run), run[0][0] in from_stock) for run in runs)
        draw = FETCHED if from_stock else draw
        shown = {card: 0.05 + touch * before for card, before in laid.items()} if shown is None else shown
        seen = {self.misread.get(card, card): t for card, t in shown.items()}
        read = tuple(Shown(reading(Card.parse(c), False), frozenset(touched), t) for c, t in seen.items() if c)
        self.visit(set(touched), by, pause=pause, draw=draw, seconds=seconds, halts=halts, shown=read)

    def lift(self, spot, count=1, to=None, *, by=None, pause=2.5):
        """Take cards off a pile, into the hand or back to another pile."""
        lifted = [self.piles[Spot(spot)].pop() for _ in range(count)][::-1]
        if to:
            self.piles[Spot(to)] += lifted
        touched = [Spot(each) for each in (spot, to) if each]
        halts = tuple(Halt(frozenset({each}), HALTED * SECONDS_A_MOVE) for each in touched)
        self.visit(set(touched), by, pause=pause, halts=halts)

    def carry_out(self, move):
        if isinstance(move, Play):
            self.piles[move.to].append(move.card)
            return [move.to]
        if isinstance(move, Shift):
            source = self.piles[move.source]
            place = source.index(move.from_card) if move.from_card else 0
            self.piles[move.to] += source[place:]
            del source[place:]
            return [move.source, move.to]
        return []

    def reach(self, spots, by=None, *, draw=0.0, seconds=SECONDS_A_MOVE, left=True, halts=(), shown=()):
        players = self.match.players
        seat = players.index(by) if by else self.round.turn or 0
        side = (self.south + 360 * seat / len(players) + self.random.uniform(-6, 6)) % 360
        self.t += seconds + 0.6
        stops = frozenset(spots)
        halts = halts or tuple(Halt(frozenset({spot}), HALTED * seconds) for spot in sorted(stops))
        return Reach(
            next(self._numbers), side, seconds, stops, stops, draw, left, halts, shown, colours=(SKIN, SLEEVES[seat])
        )

    def visit(self, spots, by=None, *, pause=2.5, **reach):
        self.look(spots, pause, reaches=(self.reach(spots, by, **reach),))

    def look(self, spots=SPOTS, seconds=3.5, *, reaches=(), after_gap=False):
        """Look at these spots again and again."""
        began = self.t
        delays = [*LOOKS, *(n / 2 for n in range(8, int(2 * seconds)))]
        for number, delay in enumerate(delay for delay in delays if delay < seconds):
            for spot in self._due(spots, number):
                self._views[spot] = self._view(spot)
            views = {spot: view for spot, view in self._views.items() if spot not in self.hidden}
            self.t, first = began + delay, number == 0
            sighting = Sighting(
                self.t,
                views,
                reaches if first else (),
                after_gap and first,
                self.spoilt,
                late=self.late,
                lapse=self.lapse,
            )
            self.sightings.append(sighting)
            self._note(self.referee.observe(self.match, sighting))
        self.t = began + seconds

    def look_away(self, seconds, *, bare):
        """The camera sees nothing, or takes some bare table for the spots, and then comes back."""
        piles, self.piles = self.piles, {spot: [] for spot in SPOTS}
        if bare:
            self.look(SPOTS, seconds, after_gap=True)
        self.piles, self.t = piles, self.t + seconds * (not bare)
        self.look(SPOTS, 3, after_gap=True)

    def press(self):
        self._note(self.referee.end_turn(self.match, self.t))

    def answer(self, label):
        self._note(self.referee.answer(self.match, self.referee.question.choices.index(label)))

    def overrule(self, match):
        self.match = match
        self.referee.overruled(match)

    def _note(self, verdict):
        self.match, self._again = verdict.match, verdict.look_again
        self.verdicts.append(verdict.kind)
        self.looked_again += verdict.look_again
        self.calls += [(self.t, call) for call in verdict.calls]
        self.log.note(self.t, verdict)
        if question := verdict.question:
            said = self.notices if question.notice else self.questions
            said += [asked(question)] * (asked(question) not in said[-1:])

    def _due(self, spots, look):
        return [spot for spot in SPOTS if spot in spots or spot in self._again]

    def _view(self, spot):
        pile, readings, places = self.piles[spot], [], []
        last_step = {"open": len(pile), "ends": 1, "squared": 0}[self.fan]
        for place, card in enumerate(pile):
            on_top = place == len(pile) - 1
            if on_top or self.fan == "open" or (self.fan == "ends" and place == 0):
                for seen in self._read(card, whole=on_top):
                    readings.append(seen)
                    places.append(self._step() * min(place, last_step))
        flush = places[:1] == [0] and places[-1] == self._step() * min(len(pile) - 1, last_step)
        return PileView(tuple(readings), not pile, spot in self.handled, tuple(places), flush, next(self._numbers))

    def _step(self):
        return FAN_STEP

    def _read(self, card, *, whole):
        seen = self.misread.get(str(card), card)
        if isinstance(seen, list):
            return seen
        return [reading(Card.parse(seen) if isinstance(seen, str) else seen, whole)] if seen else []
