"""The staged table: one move, drawn and put through a watcher, referee and panel of its own.

Each take starts afresh from its position, as a referee does after a restart. So a take depends on nothing but its
order, any move can be filmed again with other dials, and the match on the real table is never touched.
"""

from dataclasses import asdict, dataclass, replace
from functools import cache

from engine.events import Moved
from engine.game.core import Game
from engine.game.snapshot import Snapshot
from engine.match import Match
from engine.moves import SPOTS
from engine.record import write_record
from engine.referee import Kind, Referee, Seats, Verdict
from engine.referee.observation.seats import Deed
from engine.summary import summarise
from firmware.classroom.staging import Shot, choose_shot, in_play, opening
from firmware.classroom.takes import describe
from firmware.classroom.tracing import Trace, Tracer
from firmware.game.announcing import cues_of, move_calls, question_calls
from firmware.game.writer import panel_view
from firmware.panel import Panel, mock_pins
from firmware.settings import Settings
from vision.frames import Frame
from vision.reader import CardReader
from vision.simulator import DEMO_SETTING, Dials, Setting, Stage, StageError, Unsteadiness
from vision.table.watcher import TableWatcher
from webui.classroom.ports import Json, Order
from webui.classroom.rulings import ruling

ADJUSTING = 1.5  # seconds between turning the dials and the move
PATIENCE = 6.0  # seconds after the move, in which a referee in doubt has asked its question
MOST_TILT, MOST_SWAY = 50.0, 20.0  # degrees and mm
DEEDS_ALONE = 6


@dataclass(frozen=True)
class TakeJob:
    order: Order

    def run(self) -> Json:
        turned = dict(self.order.dials)
        setting = _mounted(turned.pop("tilt", 0), turned.pop("sway", 0))
        dials, shot = Dials(**turned), choose_shot(self.order)
        following = in_play(shot.afterwards, self.order.seed)
        staged = {
            "record": write_record(shot.match),
            "player": shot.player,
            "move": str(shot.move),
            "before": summarise(shot.match),
            "ruling": ruling(shot.table, shot.move, shot.player),
            "set_back": shot.set_back,
            "ends_round": following != shot.afterwards,
            "next_record": write_record(following),
            "next_table": summarise(following),
        }
        return describe(film(shot, setting, dials, self.order.seed)) | {"staged": staged}


class _Bench:
    """The referee gets the match as it stood, and sides as a host gives them. From then on it gets only pixels."""

    def __init__(self, match: Match, sides: tuple[float, ...]) -> None:
        self.watcher, self.referee = TableWatcher(_reader()), Referee(explains=True)
        # As after an earlier round, it knows that nobody here plays for another.
        alone = tuple(Deed(player, player, drew=False) for player in range(len(sides))) * DEEDS_ALONE
        self.referee.earlier_seats = replace(Seats.unknown(len(sides)), given=sides, deeds=alone)
        self.game = Game(match, self.referee)

    def show(self, frame: Frame) -> Verdict | None:
        sighting = self.watcher.watch(frame)
        return self.game.see(sighting) if sighting else None


def film(shot: Shot, setting: Setting, dials: Dials, seed: int) -> Trace:
    # A referee calls a play out of turn only once it has learned every seat, so for that it watches the whole opening.
    lead_in = shot.player != shot.table.turn and shot.match == opening(seed)
    start = shot.match.rewound(1) if lead_in else shot.match
    stage = _stage(start, setting, seed)
    bench = _Bench(start, stage.seats)
    for event in shot.match.events[len(start.events) :]:
        assert isinstance(event, Moved)
        stage.play([event.move])
    for frame in stage.frames():
        bench.show(frame)
    stage.dials = dials
    stage.wait(0 if dials == Dials() else ADJUSTING)
    for frame in stage.frames():
        bench.show(frame)

    tracer, stale, verdict = Tracer(), bench.referee.weighed, Verdict(Kind.NOTHING, bench.game.match)
    stage.play([shot.move], by=shot.player)
    clear = stage.truth()["events"][-1]["clear"]
    stage.wait(PATIENCE)
    for frame in stage.frames():
        newest = bench.show(frame)
        tracer.follow(frame, bench.watcher)
        verdict = newest if newest and not verdict.calls else verdict
        if frame.t >= clear and (verdict.calls or (verdict.question and frame.t >= clear + ADJUSTING)):
            break
    weighed = () if bench.referee.weighed is stale else bench.referee.weighed
    with Panel(Settings(), mock_pins(), lambda _: None, clock=lambda: 0.0) as panel:
        panel.show(panel_view(Snapshot("", 0, "", match=verdict.match, question=verdict.question)))
        for cue in cues_of(move_calls(verdict.match, verdict.calls) + question_calls(verdict.question, None)):
            panel.sound(cue)
        pins = panel.pins()
    return tracer.cut(frame, bench.watcher, weighed, verdict, asdict(pins), sounded=pins.soundings > 0)


def _mounted(tilt: float, sway: float) -> Setting:
    """Unlike the other dials, these two hold from the first frame, as a camera's mount does."""
    for name, value, most in ("tilt", tilt, MOST_TILT), ("sway", sway, MOST_SWAY):
        if not 0 <= value <= most:
            raise StageError(f"the {name} dial cannot be {value}; expected 0 to {most:g}")
    camera = replace(DEMO_SETTING.camera, tilt=-1j * tilt, unsteadiness=Unsteadiness(sway=sway) if sway else None)
    return replace(DEMO_SETTING, camera=camera)


def _stage(match: Match, setting: Setting, seed: int) -> Stage:
    table = match.round
    assert table is not None
    stage = Stage(match.players, match.rules_now, setting, seed=seed)
    piles = {spot.value: " ".join(map(str, table.pile(spot))) for spot in SPOTS if table.pile(spot)}
    stage.join(piles, table.hands, turn=table.turn or 0, stock=table.stock)
    return stage


@cache
def _reader() -> CardReader:
    return CardReader()
