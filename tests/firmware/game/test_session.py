"""The session and the real referee, fed with sightings instead of pixels."""

import cv2
import numpy as np
import pytest

from engine.cards import Card
from engine.events import EndRound
from engine.game import commands as c
from engine.game.card_mends import Misreading
from engine.game.snapshot import Device
from engine.game.subjects import step_asked_at
from engine.match import Match
from engine.moves import EndTurn, Spot
from engine.referee import Kind, Referee, Verdict
from firmware.game.coaching import Coach
from firmware.game.session import Session
from firmware.game.writer import panel_view
from firmware.panel import Cue
from firmware.store import Saved
from tests.engine.referee.sighted_table import SightedTable

SHADE_A_CARD = 40


class Played(SightedTable):
    """Stands in the referee's place, so that sightings go through a session. A crop's shade counts its cards."""

    def __init__(self, **settings):
        super().__init__("Ann Bo")
        saved = Saved("m", Match(("Ann", "Bo"), **settings))
        self.session = Session(saved, (), Coach(None, None), Referee, lambda: None)
        self.referee, self.cues, self.pictures, self.misreadings, self.epoch = self, [], [], [], None

    def observe(self, _, sighting):
        crops = {spot: np.full((8, 8, 3), SHADE_A_CARD * len(self.piles[spot]), np.uint8) for spot in sighting.piles}
        self.session.see(sighting, crops, self.epoch or self.session.epoch)
        self._finish()
        return Verdict(Kind.NOTHING, self.match)

    def does(self, command):
        self.session.handle(c.Request(command), self.t)
        self._finish()

    @property
    def snapshot(self):
        return self.session.snapshot(0, Device())

    def _finish(self):
        saved, effects = self.session.finish()
        self.match = saved.match
        self.cues += effects.cues
        self.pictures += [exhibit.picture for exhibit in effects.exhibits]
        self.misreadings += effects.misreadings


def cards_in(jpeg):
    return round(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE).mean() / SHADE_A_CARD)


@pytest.fixture
def table():
    return Played().deal()


def test_plays_under_one_arm_make_one_sound_and_a_draw_another(table):
    table.play("8H>N W>N E>N")
    table.play("end")
    assert table.cues == [Cue.TURN, Cue.PLAY, Cue.TURN]
    assert [str(call.move) for call in table.snapshot.calls[1:]] == ["8H>N", "W>N", "E>N", "end"]
    assert not table.pictures


def test_a_foul_sounds_once_keeps_its_pictures_and_clears_in_silence(table):
    table.play("8H>N")
    table.play("7D>N", pause=10)
    assert panel_view(table.snapshot).foul
    (picture,) = table.pictures
    assert (cards_in(picture.before), cards_in(picture.after)) == (2, 3)
    table.lift("N")
    assert not panel_view(table.snapshot).foul
    assert table.cues == [Cue.TURN, Cue.PLAY, Cue.FOUL]


def test_a_correction_stands_sounds_nothing_and_is_a_lesson_for_the_reader(table):
    table.misread["8H"] = "3H"
    table.play("8H>N")
    heard = list(table.cues)
    table.does(c.SettleFoul(c.FoulAnswer.MISREAD, Card.parse("8H")))
    table.look(seconds=10)
    assert (table.moves, table.match.fouls, table.cues) == ("8H>N", (), heard)
    assert table.misreadings == [Misreading(Spot.N, Card.parse("3H"), Card.parse("8H"))]


@pytest.mark.parametrize("command", [c.Undo(), c.NewMatch(Match(("Ann", "Di")))])
def test_frames_taken_before_a_person_overruled_the_camera_are_dropped(table, command):
    table.play("end")
    table.epoch = table.session.epoch
    table.does(command)
    events = table.match.events
    table.play("8H>N", by="Ann")
    assert table.match.events == events
    table.epoch = None
    table.look(seconds=5)
    assert table.pile("N") == "9S 8H"


def test_nothing_is_judged_in_a_pause_and_the_table_is_caught_up_after_it(table):
    table.does(c.Pause(True))
    table.play("5H>NW")
    table.lift("NW")
    table.play("8H>N")
    assert table.match.entries == ()
    table.does(c.Pause(False))
    table.look(seconds=5)
    assert (table.moves, table.match.fouls) == ("8H>N", ())


def test_what_was_announced_is_changed_with_a_word_and_no_sound(table):
    table.play("8H>N")
    heard = list(table.cues)
    table.lift("N", pause=6)
    said = table.snapshot.announcement
    assert (table.moves, table.cues, said.cue) == ("", heard, "correction")
    assert said.words == "Taken off for Ann: the red 8 on the black 9."


def test_a_draw_and_end_turn_are_one_turn_end(table):
    table.play("end", pause=0.5)
    table.does(c.MakeMove(EndTurn()))
    assert table.moves == "end"


def test_a_question_lights_amber_keeps_a_picture_and_goes_when_answered(table):
    table.play("end")
    table.misread["6H"] = "QC"
    table.look(seconds=8)
    question = table.snapshot.question
    assert panel_view(table.snapshot).unsure
    assert (table.cues.count(Cue.UNSURE), table.pictures[-1].caption) == (1, question.text)
    assert step_asked_at(table.match, table.pictures[-1].subject) == 0  # the draw began a turn
    assert table.snapshot.pictures[question.subject].id == table.pictures[-1].id
    table.does(c.Answer(question.choices.index("Nothing has changed")))
    assert not panel_view(table.snapshot).unsure


def test_a_deal_after_the_last_round_begins_a_new_match():
    table = Played(rounds=1).deal()
    table.play("8H>N")
    table.does(c.Record(EndRound()))
    assert table.match.over
    table.deal("2S 4H 10D QC")
    assert (table.snapshot.match_id != "m", table.match.round_number, table.pile("N")) == (True, 1, "2S")
