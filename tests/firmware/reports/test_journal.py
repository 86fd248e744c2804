"""From a session that is fed with sightings and taps, through a report's file, to the same calls."""

import gzip
import json
import random
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import get_args

import pytest

from engine.cards import DECK, Card
from engine.errors import KingsCornerError
from engine.events import EndRound, Leftovers, SetHand, SetTurn
from engine.game import commands as c
from engine.match import Match
from engine.moves import SPOTS, EndTurn, Spot, parse_move
from engine.referee import Referee
from engine.rules import HouseRule
from firmware.game.coaching import Coach
from firmware.game.journal import Journal
from firmware.game.journal_lines import command_from, command_json
from firmware.game.session import Session
from firmware.reports.report import JOURNAL, Report
from firmware.reports.rerun import ReportError, rerun_report
from firmware.store import Saved
from tests.engine.referee.noisy_rounds import NoisyRound
from tests.engine.referee.sighted_table import SightedTable

COMMANDS = (
    c.Played(parse_move("8H>N"), 0),
    c.TakeWinBack(),
    c.MakeMove(EndTurn()),
    c.MakeMove(parse_move("N:7C>E"), 1),
    c.Record(Leftovers(1, (Card.parse("KS"),)), 2),
    c.Record(SetHand(1, 5)),
    c.Record(SetTurn(0)),
    c.AddDraw(0),
    c.CorrectCard(Spot.N, 0, None),
    c.CorrectCard(Spot.E, 1, Card.parse("10r")),
    c.SettleFoul(c.FoulAnswer.TAKE_BACK),
    c.SettleFoul(c.FoulAnswer.MISREAD, Card.parse("2H")),
    c.SetRule(HouseRule.parse("split-piles"), True),
    c.Answer(0),
    c.Undo(),
    c.Redo(),
    c.Pause(True),
)


class Live:
    """A session, with the calls that it has announced."""

    def __init__(self, match, saved=None):
        self.session = Session(saved or Saved("m", match), (), Coach(None, None), Referee, lambda: None)
        self.calls, self.taps, self.t = [], 0, 0.0

    def sees(self, sightings, after=0.0):
        for sighting in sightings:
            self.t, self.session.verdict = sighting.t + after, None
            self.session.see(replace(sighting, t=self.t), {}, self.session.epoch)
            self.calls += [(self.t, call) for call in getattr(self.session.verdict, "calls", ())]

    def does(self, *commands):
        for command in commands:
            with suppress(KingsCornerError):
                self.session.handle(c.Request(command), self.t)
                self.taps += 1

    def report(self, folder):
        journal, path = self.session.journal.excerpt(), folder / "report.zip"
        path.write_bytes(b"".join(Report({"program": "1"}, "", journal.match, journal, (), ()).file()))
        return path


def a_round(moves="8H>N W>N 2C>N"):
    table = SightedTable("Ann Bo").deal("9S 6H 4D 7C")
    for move in moves.split():
        table.play(move)
    return table


def cleared(seconds):
    table = SightedTable("Ann Bo")
    table.look(seconds=seconds)
    return table.sightings


def mended_round(seed, until):
    played, rng = NoisyRound(seed), random.Random(seed)
    played.play()
    live = Live(played.table.match.rewound(0))
    for sighting in (each for each in played.table.sightings if each.t < until):
        live.sees([sighting])
        if rng.random() < 0.06:
            card = c.CorrectCard(rng.choice(SPOTS), 0, rng.choice(DECK))
            pairs = [card, c.Undo()], [c.Undo(), c.Redo()], [c.Pause(True), c.Pause(False)]
            live.does(*rng.choice([*pairs, *([each] for each in COMMANDS[:-1])]))
    return live


def test_every_kind_of_command_reads_back():
    assert {type(command) for command in COMMANDS} == set(get_args(c.TableCommand))
    assert tuple(command_from(json.loads(json.dumps(command_json(each, 0)))) for each in COMMANDS) == COMMANDS


def test_a_long_round_with_mends_all_through_it_is_called_alike(tmp_path):
    live = mended_round(seed=2, until=150)
    assert (live.t > 130, live.taps > 5, len(live.calls) > 10) == (True, True, True)
    rerun = rerun_report(live.report(tmp_path))
    assert (rerun.differs_at, rerun.game.match) == (None, live.session.match)
    assert rerun.log.announcements[0].t < 30


def test_a_round_that_is_over_is_let_go_and_the_next_is_called_alike(tmp_path):
    live = Live(Match(("Ann", "Bo"), rounds=3))
    live.sees(a_round().sightings)
    live.does(c.SettleFoul(c.FoulAnswer.TAKE_BACK), c.Record(EndRound()))
    live.sees(cleared(100), after=live.t)
    assert rerun_report(live.report(tmp_path)).log.announcements, "it ended less than two minutes ago"
    live.sees(cleared(100), after=live.t)
    second = SightedTable("Ann Bo").deal("QS 3H 10D 5C")
    second.play("JH>N", by="Bo")
    live.sees(second.sightings, after=live.t)
    assert live.session.match.round_number == 2
    live.does(c.Pause(True), c.Undo(), c.Undo(), c.Undo(), c.Redo())  # into the round before, by the kept history
    rerun = rerun_report(live.report(tmp_path))
    assert (rerun.differs_at, rerun.game.match) == (None, live.session.match)
    assert live.session.journal.excerpt().seconds < 160


def test_after_a_restart_in_the_middle_of_a_round_it_is_called_alike(tmp_path):
    table = a_round("8H>N W>N end 5C>E")
    first = Live(Match(("Ann", "Bo")))
    first.sees(sighting for sighting in table.sightings if sighting.t < 9)
    live = Live(None, first.session.finish()[0])
    live.sees(sighting for sighting in table.sightings if sighting.t >= 9)
    rerun = rerun_report(live.report(tmp_path))
    assert (rerun.differs_at, rerun.summary()["moves"]) == (None, ["8H>N", "W>N", "end", "5C>E"])


def test_a_new_match_keeps_the_last_only_for_the_same_players(tmp_path):
    live = Live(Match(("Ann", "Bo")))
    live.sees(a_round().sightings)
    live.does(c.NewMatch(Match(("Ann", "Bo"))))
    rerun = rerun_report(live.report(tmp_path))
    assert (rerun.differs_at, len(rerun.log.announcements), len(rerun.game.match.entries)) == (None, 3, 3)
    live.does(c.NewMatch(Match(("Cy", "Di"))))
    assert b"Ann" not in gzip.decompress(live.session.journal.excerpt().lines)


def test_it_never_outgrows_its_cap_and_says_that_it_is_no_longer_whole(tmp_path):
    live, rng = Live(Match(("Ann", "Bo"))), random.Random(0)
    live.session.journal = Journal(most_bytes=40_000)
    live.does(c.NewMatch(Match(("Ann", "Bo"))))
    table = a_round("8H>N")
    live.sees(table.sightings)
    live.sees(replace(table.sightings[-1], t=table.t + n + rng.random()) for n in range(6000))
    assert len(live.session.journal.excerpt().lines) < 80_000  # the packer holds up to a block of its own
    summary = rerun_report(live.report(tmp_path)).summary()
    assert (summary["moves"], summary["report"]["whole"]) == (["8H>N"], False)


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members[JOURNAL] = gzip.compress(change(gzip.decompress(members[JOURNAL]).decode()).encode())
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.fixture
def report(tmp_path):
    live = Live(Match(("Ann", "Bo")))
    live.sees(a_round().sightings)
    return live.report(tmp_path)


def test_a_call_that_is_not_the_tables_is_pointed_out(report):
    rerun = rerun_report(rewritten(report, lambda text: text.replace('"W>N"', '"E>N"')))
    assert rerun.differs_at == round(rerun.log.announcements[1].t, 2)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text[:-30],
        lambda text: text.partition("\n")[2],
        lambda text: text + "7\n",
        lambda text: text + '{"t":1,"command":"Wipe"}\n',
        lambda text: text + '{"t":1,"command":"AddDraw"}\n',
        lambda text: text + '{"t":1,"command":"AddDraw","player":"x"}\n',
        lambda text: text.replace('"camera":true', '"camera":false'),
    ],
)
def test_a_damaged_journal_is_named(report, change):
    with pytest.raises(ReportError, match=r"report\.zip is damaged"):
        rerun_report(rewritten(report, change))


def test_other_files_are_named_for_what_they_are(report):
    report.write_bytes(report.read_bytes()[:-100])
    with pytest.raises(ReportError, match="is damaged"):
        rerun_report(report)
    zipfile.ZipFile(report, "w").close()
    with pytest.raises(ReportError, match="not a fault report"):
        rerun_report(report)
    with pytest.raises(ReportError, match="No such file"):
        rerun_report(report.with_name("gone.zip"))


def test_a_report_of_the_release_that_gave_no_spread_or_colours_is_called_alike():
    rerun = rerun_report(Path(__file__).with_name("report-1.zip"))
    assert (rerun.differs_at, rerun.summary()["moves"]) == (None, ["8H>N", "end", "W>N"])
