"""Moves, fouls, the camera, every mend, undo, redo and restarts in any order, through the real session and store."""

import shutil
import tempfile
from collections import Counter
from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from engine import events as e
from engine.cards import DECK, Card
from engine.dealing import turned_up
from engine.errors import KingsCornerError
from engine.game import commands as c
from engine.match import Match
from engine.moves import CORNERS, SPOTS, EndTurn, Play, Shift
from engine.record import read_record, write_record
from engine.referee import Kind, Referee, Verdict
from engine.rules import HouseRule, Rules
from engine.summary import summarise
from firmware.game.coaching import Coach
from firmware.game.session import Session
from firmware.store import Store
from tests.engine.referee.sighted_table import SightedTable
from tests.firmware.game.table_model import TableModel

SETTINGS = settings(database=None, deadline=None, stateful_step_count=30, suppress_health_check=list(HealthCheck))
RULES = ["", "", "draw-first", "draw-only-if-stuck", "split-piles", "kings-replaced, drawn-king-at-once"]
picks, spots, flags = st.integers(0, 999), st.sampled_from(SPOTS), st.booleans()
done = Counter()  # how often each kind of step changed the match, to show that none is always refused


class Camera(SightedTable):
    def __init__(self, machine):
        super().__init__(" ".join(machine.match.players))
        self.referee, self._machine = self, machine

    def observe(self, _, sighting):
        self._machine.see(sighting)
        return Verdict(Kind.NOTHING, self._machine.match)


def nth(things, pick):
    things = list(things)
    return things[pick % len(things)]


class MendingMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.store, self.camera = Store(self.folder), None
        self.counted = False  # whether a person has set a count outright
        self.behind, self.ahead = [], []  # the matches that undo and redo must give; None for the camera's steps

    def teardown(self):
        self.store.close()
        shutil.rmtree(self.folder)

    @property
    def match(self):
        return self.session.match

    @property
    def model(self):
        match = self.match
        events, rules = match.events[match.round_start :], match.steps[match.round_start].rules
        return TableModel(len(match.players), rules, (match.round_number - 1) % len(match.players), events)

    def open(self):
        saved, referee = self.store.loaded, Referee if self.watched else lambda: None
        self.session = Session(saved, (), Coach(None, None), referee, self.store.wipe)

    def see(self, sighting):
        before = self.match
        self.session.see(sighting, {}, self.session.epoch)
        if self.match != before:
            done["camera"] += 1
            self.behind, self.ahead = [None], []
        self.store.save(self.session.finish()[0])

    def send(self, command):
        """Whether it was carried out. A refusal must change nothing."""
        before = self.match
        try:
            self.session.handle(c.Request(command), self.camera.t if self.camera else 0)
        except KingsCornerError:
            assert self.match == before
            return False
        self.store.save(self.session.finish()[0])
        return True

    def does(self, name, command):
        before = self.match
        if not self.send(command) or self.match == before:
            return False
        done[name] += 1
        self.behind, self.ahead = [*self.behind, before], []
        return True

    def card_for(self, spot, pick, fitting):
        model = self.model
        spare = [card for card in DECK if str(card) not in model.cards]
        return nth([card for card in spare if fitting and model.takes(spot, str(card))] or spare or DECK, pick)

    def seat(self, pick):
        return pick % len(self.match.players)

    def dealt(self, match, pick):
        return turned_up([DECK[(pick + 7 * n) % 52] for n in range(52)], match.rules_now)

    @initialize(players=st.integers(2, 5), rules=st.sampled_from(RULES), watched=flags, short=flags, pick=picks)
    def begin(self, players, rules, watched, short, pick):
        """Short hands and a short stock bring wins and an empty stock within reach."""
        self.watched = watched
        self.open()
        match = Match(("Ann", "Bo", "Cy", "Di", "Ed")[:players], Rules.parse(rules), target=9999)
        cards = [DECK[(pick + 11 * n) % 52] for n in range(4)]
        piles = (*((card,) for card in cards), (), (), (), ())
        start = e.Position(piles, (2,) * (players - 1) + (48 - 2 * players,), 0) if short else self.dealt(match, pick)
        self.session.handle(c.Request(c.NewMatch(match.apply(start))), 0)
        self.store.save(self.session.finish()[0])
        self.camera = Camera(self) if self.watched else None

    @rule(spot=spots, pick=picks, fitting=st.sampled_from([True, True, True, False]))
    def play(self, spot, pick, fitting):
        before, card = self.model, self.card_for(spot, pick, fitting)
        if self.does("play", c.MakeMove(Play(card, spot))):
            assert self.model.piles[spot] == [*before.piles[spot], str(card)]

    @rule(pick=picks, source=spots, to=spots, kind=st.sampled_from(["legal", "whole", "part"]))
    def shift(self, pick, source, to, kind):
        table = self.match.round
        if kind == "legal" and table.legal_shifts():
            self.does("shift", c.MakeMove(nth(table.legal_shifts(), pick)))
        elif source != to and table.pile(source):
            self.does("shift", c.MakeMove(Shift(source, to, nth(table.pile(source), pick) if kind == "part" else None)))

    @rule()
    def end_turn(self):
        self.does("end", c.MakeMove(EndTurn()))

    @precondition(lambda self: self.match.round.just_drew is not None)
    @rule(corner=st.sampled_from(CORNERS), pick=picks)
    def lay_the_drawn_king(self, corner, pick):
        before, card = self.model, self.card_for(corner, pick, fitting=True)
        if self.does("drawn king", c.MakeMove(Play(card, corner), before.drawer)):
            assert Counter(self.model.cards) == Counter([*before.cards, str(card)])

    @precondition(lambda self: self.camera and not self.match.round.over)
    @rule(spot=spots, pick=picks, fitting=flags, draws=flags, as_shown=flags)
    def the_camera_sees_a_play(self, spot, pick, fitting, draws, as_shown):
        """Unless `as_shown`, the cards still lie as they did before the last taps and mends."""
        camera, table = self.camera, self.match.round
        if as_shown or not any(camera.piles.values()):
            camera.piles = {each: list(table.pile(each)) for each in SPOTS}
            camera.look(seconds=1)
        camera.match, card = self.match, self.card_for(spot, pick, fitting)
        if not card.surely_among(each for pile in camera.piles.values() for each in pile):
            camera.play([Play(card, spot), *[EndTurn()] * draws], pause=3.5)

    @precondition(lambda self: self.camera and self.session.snapshot(0, None).question)
    @rule(pick=picks)
    def answer(self, pick):
        question = self.session.snapshot(0, None).question
        self.counted |= question.text.startswith("How many")
        self.does("answer", c.Answer(pick % len(question.choices)))

    @precondition(lambda self: self.match.lying)
    @rule(answer=st.sampled_from(c.FoulAnswer), pick=picks, names_a_card=flags)
    def settle(self, answer, pick, names_a_card):
        foul, before = self.match.lying[-1], self.model.cards
        card = nth(DECK, pick) if answer is c.FoulAnswer.MISREAD and names_a_card else None
        if self.does(f"settle {answer}", c.SettleFoul(answer, card)) and isinstance(foul.move, Play):
            stays = answer in (c.FoulAnswer.ALLOW, c.FoulAnswer.IN_TURN) or card == foul.move.card
            if str(foul.move.card) in before and foul.move.card.suit:  # the camera may have stated its pile without it
                assert (str(foul.move.card) in self.model.cards) == stays

    @rule(pick=picks, other=picks, kind=st.sampled_from(["suit", "any", "none", "on top"]))
    def correct(self, pick, other, kind):
        before = self.model
        places = [(spot, place) for spot in SPOTS for place in range(len(before.piles[spot]))] or [(SPOTS[0], 0)]
        spot, place = nth(places, pick)
        pile = before.piles[spot]
        place = len(pile) if kind == "on top" or not pile else place
        twins = [card for card in DECK if kind == "suit" and pile and card.kind == Card.parse(pile[place]).kind]
        card = None if kind == "none" else nth(twins or DECK, other)
        if not self.does(f"correct {kind}", c.CorrectCard(spot, place, card)):
            return
        after = self.model
        cut_short = after.winner != before.winner or len(after.verdicts) < len(before.verdicts) - 1
        if after.winner is not None and cut_short:  # a foul has cleared, so the round was won before later moves
            return
        if card:
            assert after.piles == before.piles | {spot: [*pile[:place], str(card), *pile[place + 1 :]]}
        else:
            assert Counter(after.cards) == Counter(before.cards) - Counter([pile[place]])

    @rule(seat=picks, spot=spots, pick=picks, fitting=flags)
    def missed_play(self, seat, spot, pick, fitting):
        before, card = self.model, self.card_for(spot, pick, fitting)
        if self.does("missed play", c.MakeMove(Play(card, spot), self.seat(seat))):
            assert Counter(self.model.cards) == Counter([*before.cards, str(card)])

    @rule(seat=picks, spot=spots, pick=picks, fitting=flags)
    def played(self, seat, spot, pick, fitting):
        card = self.card_for(spot, pick, fitting)
        if self.does("played", c.Played(Play(card, spot), self.seat(seat))):
            assert str(card) in self.model.cards

    @precondition(lambda self: self.match.round.winner is not None)
    @rule()
    def take_the_win_back(self):
        if self.does("win taken back", c.TakeWinBack()):
            assert self.model.winner is None

    @rule(seat=picks, source=spots, to=spots)
    def missed_shift(self, seat, source, to):
        before = self.model
        if source != to and self.does("missed shift", c.MakeMove(Shift(source, to), self.seat(seat))):
            assert Counter(self.model.cards) == Counter(before.cards)

    @rule(seat=picks)
    def missed_draw(self, seat):
        before, player = self.model, self.seat(seat)
        if self.does("missed draw", c.AddDraw(player)):
            assert self.model.cards == before.cards
            assert self.counted or self.model.hands[player] == before.hands[player] + 1

    @rule(
        seat=picks, pick=picks, kind=st.sampled_from(["turn", "turn", "rule", "rule", "end", "deal", "hand", "stock"])
    )
    def state_outright(self, seat, pick, kind):
        rule = nth([HouseRule.SPLIT_PILES, HouseRule.KING_PILES_TO_CORNER, HouseRule.DRAWN_KING_AT_ONCE], pick)
        command = {
            "turn": c.Record(e.SetTurn(self.seat(seat))),
            "rule": c.SetRule(rule, rule not in self.match.rules_now),
            "end": c.Record(e.EndRound()),
            "deal": c.Record(self.dealt(self.match, pick)),
            "hand": c.Record(e.SetHand(self.seat(seat), pick % 4)),
            "stock": c.Record(e.SetStock(pick % 4)),
        }[kind]
        self.counted |= self.does(kind, command) and kind in ("hand", "stock")

    @precondition(lambda self: self.behind and len(self.match.events) > 1)
    @rule()
    def undo(self):
        before, expected = self.match, self.behind.pop() if self.behind[-1] else None
        assert self.send(c.Undo())
        assert expected in (None, self.match)
        self.ahead.append(before)
        done["undo"] += 1
        if self.match.round is None:
            self.redo()

    @precondition(lambda self: self.ahead)
    @rule()
    def redo(self):
        self.behind.append(self.match)
        assert self.send(c.Redo())
        assert self.match == self.ahead.pop()
        done["redo"] += 1

    @rule()
    def restart(self):
        before = self.match
        self.store.close()
        self.store = Store(self.folder)
        self.open()
        assert (self.match, self.store.problems) == (before, ())
        done["restart"] += 1

    @invariant()
    def it_is_one_deck_on_the_models_table_and_reads_back(self):
        match, model = self.match, self.model
        table, summary = match.round, summarise(match)
        assert (summary["piles"], list(table.hands), table.stock) == (model.piles, model.hands, model.stock)
        assert (table.turn, table.winner) == (model.turn, model.winner)
        assert [entry.foul is None for entry in match.entries] == model.verdicts
        suited = [card for card in model.cards if card[-1] not in "rb"]
        assert len(suited) == len(set(suited))
        assert self.counted or len(model.cards) + sum(model.hands) + model.stock == 52
        assert summarise(read_record(write_record(match).encode())) == summary
