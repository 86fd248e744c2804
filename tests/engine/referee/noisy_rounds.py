"""Seeded rounds played at a NoisyTable, by players who hurry, fidget and make mistakes. Nobody answers a question."""

import random
from collections import Counter
from itertools import chain

from engine.cards import DECK, KING
from engine.events import Deal
from engine.moves import CORNERS, SIDES, SPOTS, EndTurn, Play, Shift
from engine.referee import Call
from engine.referee.fitting import Truth
from engine.referee.offers import OFFER
from engine.round import Round
from engine.rules import HouseRule, Rules
from tests.engine.referee.noisy_table import NoisyTable
from vision.simulator.dealing import after_dealing, dealer_moves, in_visits, replacements
from vision.simulator.director import NOTICED_LATE, STRAIGHT_FROM_THE_STOCK

PATIENCE = 10  # visits, about a minute
RULES = ("", "", "", "", "king-piles-to-corner", "draw-first", "draw-only-if-stuck", "forced-kings", "split-piles")


class NoisyRound:
    def __init__(self, seed, habit="", *, told=True):
        """`habit` has rules that the family plays by on top of the seed's. The referee may not be `told` of them."""
        self.rng = rng = random.Random(seed)
        names = ["Ann", "Bo", "Cy", "Di", "Ed"][: rng.randint(2, 5)]
        fan, self._rules = rng.choice(["open", "open", "ends", "squared"]), rng.choice(RULES)
        known, self._rules = self._rules, f"{self._rules}, {habit}"
        self.table = NoisyTable(" ".join(names), self._rules if told else known, fan=fan, seed=seed)
        self.stock = rng.sample(DECK, len(DECK))
        self._cross, rules = [self.stock.pop() for _ in SIDES], Rules.parse(self._rules)
        replacing = replacements(self._cross, self.stock, rng).values() if HouseRule.KINGS_REPLACED in rules else ()
        self._replacing = [*chain(*replacing)]
        self._dealt = after_dealing({}, dealer_moves(self._cross) + self._replacing)
        self.true = Round.deal(names, Deal.of(self._dealt), rules)
        self.kings = len(self._dealt) - len(SIDES)  # that went to a corner by a habit
        self.hands, self.made, self._times, self.won_early = [[] for _ in names], [], [], False

    def play(self):
        """Counts of what was staged and what the referee made of it."""
        table, rng = self.table, self.rng
        self._deal()
        if self.true.drawn:
            table.act([EndTurn()], 0, 1.5)
        while not self.true.over:
            self.won_early |= bool(table.round and table.round.winner is not None)
            seat, pause, luck = self.true.turn, rng.uniform(0.8, 2.2), rng.random()
            hand = self.hands[seat]
            hand += [self.stock.pop() for _ in range(self.true.hands[seat] - len(hand))]
            if luck < 0.08:
                table.touch([rng.choice(SPOTS)], rng.randrange(len(self.hands)), pause, lingers=rng.uniform(0.5, 4))
            elif luck < 0.15 and len(hand) > 1:
                self._foul(hand)
            else:
                self._visit(hand, pause)
        table.look(seconds=3)
        for _ in range(PATIENCE):  # it has to come round to the table by itself
            if self._is_behind() or not table.round.over:
                table.touch([], 0, 6)
        return self._counts()

    def forecasts(self):
        """For the table of reliability."""
        return self.table.forecasts.binned(Truth(self.truth()))

    def truth(self):
        names = self.true.players
        events = [
            {"player": names[call.player], "move": str(call.move), "illegal": call.foul, "start": t, "clear": t}
            for call, t in zip(self.made, self._times, strict=True)
        ]
        return {"players": names, "rules": self._rules, "events": events}

    def _deal(self):
        table, rng = self.table, self.rng
        late = self._replacing and rng.random() < NOTICED_LATE
        laid = dict(zip(SIDES, self._cross, strict=True)) if late else self._dealt
        table.set_out(**{spot: str(card) for spot, card in laid.items()})
        table.look(seconds=1.5)
        for visit in in_visits(self._replacing, rng) if late else ():
            table.act(visit, rng.randrange(len(self.hands)), rng.uniform(0.8, 2.2), dealing=True)

    def _make(self, call):
        self.made.append(call)
        self._times.append(self.table.t)

    def _counts(self):
        table, true, known = self.table, self.true, self.table.round
        staged = Counter(call.gist for call in self.made if call.foul)
        called = Counter(call.gist for _, call in table.calls if call.foul)
        exact = known and _kinds(known) == _kinds(true) and (known.hands, known.winner) == (true.hands, true.winner)
        return Counter(
            rounds=1,
            fouls=staged.total(),
            caught=(staged & called).total(),
            false_alarms=(called - staged).total(),
            questions=len(table.questions),
            offered=int(any(OFFER in text for text in table.questions)),
            early_wins=int(self.won_early),
            stuck=int(self._is_behind() and not self.won_early),
            exact=int(bool(exact)),
        )

    def _is_behind(self):
        known = self.table.round
        return not known or [pile[-1:] for pile in _kinds(known)] != [pile[-1:] for pile in _kinds(self.true)]

    def _visit(self, hand, pause):
        moves, seat = [], self.true.turn
        while not moves or (self.true.turn == seat and self.rng.random() < 0.35):
            move, before = _choose(self.true, hand, self.rng), self.true
            unseen = isinstance(move, EndTurn) and (before.rules.draws_first or not before.draws_at_end)
            if unseen and moves:
                break
            self.true = before.play(move)
            self._make(Call(seat, move))
            if unseen:
                if self.true.stock < before.stock:
                    self.table.act([move], self.true.turn, pause)
                return
            if isinstance(move, Play):
                hand.remove(move.card)
            moves.append(move)
        king = self._drawn_king(seat, hand)
        at_once = king if king and self.rng.random() < STRAIGHT_FROM_THE_STOCK else []
        self.table.act(moves + at_once, seat, pause)
        if king and not at_once:
            self.table.act(king, seat, self.rng.uniform(0.2, 2.2))

    def _drawn_king(self, seat, hand):
        if not self.true.may_lay_king(seat):
            return []
        hand.append(self.stock.pop())
        if hand[-1].rank != KING:
            return []
        king = Play(hand.pop(), self.rng.choice([corner for corner in CORNERS if not self.true.pile(corner)]))
        self.true, self.kings = self.true.play(king, seat), self.kings + 1
        self._make(Call(seat, king))
        return [king]

    def _foul(self, hand):
        true, rng = self.true, self.rng
        source, to = rng.sample(SPOTS, 2)
        moves_pile = rng.random() < 0.3 and true.pile(source) and not true.moved
        move = Shift(source, to) if moves_pile else Play(rng.choice(hand), to)
        if foul := true.judge(move):
            self._make(Call(true.turn, move, foul))
            self.table.act([move], true.turn, rng.uniform(3, 5))
            count = len(true.pile(source)) if moves_pile else 1
            self.table.take_back(to, count, source if moves_pile else None, true.turn, 1.5)


def _kinds(table):
    return [[card.kind for card in pile] for pile in table.piles]


def _choose(true, hand, rng):
    plays = true.legal_plays(hand)
    kings = [play for play in plays if play.card.rank == KING and play.to.is_corner]
    shifts = [shift for shift in true.legal_shifts() if shift.from_card is None]
    return rng.choice(kings or shifts or [play for play in plays if true.pile(play.to)] or plays or [EndTurn()])
