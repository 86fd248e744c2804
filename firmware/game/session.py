"""All that a table holds: the game, the seats, the hands and the host's choices. Synchronous, like the game."""

import secrets
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from engine.events import Deal, Position
from engine.game import commands as c
from engine.game.card_mends import Misreading, misreading
from engine.game.core import AnyReferee, Game
from engine.game.history import History
from engine.game.move_mends import check_own_moment
from engine.game.refusals import Refusal, Stale, check_player
from engine.game.roles import Role, check_allowed
from engine.game.snapshot import Device, PictureNote, PublicCall, Snapshot
from engine.match import Match
from engine.moves import Spot
from engine.referee import Explanation, Question, Seats, Sighting, Verdict
from engine.referee.customs import dealing
from engine.referee.verdict import Call, calls_between
from engine.rules import MAX_PLAYERS
from firmware.game.announcing import (
    Announcer,
    correction_calls,
    fouls_that_appear,
    move_calls,
    question_calls,
    round_calls,
    taking_back_calls,
)
from firmware.game.choices import Choices
from firmware.game.coaching import Coach, Hands
from firmware.game.evidence import Crops, Evidence, Exhibit
from firmware.game.hands import EnteredHands
from firmware.game.journal import Journal
from firmware.game.seating import Seating
from firmware.panel import Cue
from firmware.store import Saved

MOST_DECLINED = 100
MOST_REMEMBERED = 20  # requests

Epoch = tuple[str | None, int]


@dataclass
class Effects:
    """What the changes since the last snapshot ask of the buzzer, the store and the camera."""

    ended: list[Saved] = field(default_factory=list)  # matches that have given way to the next
    cues: list[Cue] = field(default_factory=list)
    exhibits: list[Exhibit] = field(default_factory=list)
    misreadings: list[Misreading] = field(default_factory=list)
    look_again: list[Spot] = field(default_factory=list)


class Session:
    def __init__(
        self,
        saved: Saved,
        pictures: Iterable[PictureNote],
        coach: Coach,
        new_referee: Callable[[], AnyReferee | None],
        wipe_store: Callable[[], None],
    ) -> None:
        self.choices = Choices.from_note(saved.notes.get("choices", {}))
        self._seating = Seating(saved.notes.get("roles", {}))
        self.verdict: Verdict | None = None  # on the last sighting
        self.journal = Journal()
        self._entered, self._coach = EnteredHands(saved.notes.get("hands", {})), coach
        self._new_referee = new_referee
        self._wipe_store = wipe_store
        self._boot = secrets.token_hex(4)
        self._changes = 0
        self._looked_away = False
        self._announcer = Announcer()
        self._effects = Effects()
        self._carried_out = deque[str](saved.notes.get("requests", ()), MOST_REMEMBERED)
        self._game: Game | None = None
        self._open(saved.match_id, saved.match, saved.history, pictures)

    @property
    def match(self) -> Match | None:
        return self._game.match if self._game else None

    @property
    def weighed(self) -> tuple[Explanation, ...]:
        return self._game.referee.weighed if self._game and self._game.referee else ()

    @property
    def version(self) -> str:
        """A command must name the version that its sender was looking at."""
        return f"{self._boot}.{self._changes}"

    @property
    def epoch(self) -> Epoch:
        """Changes whenever a person overrules the camera. A frame taken before that says nothing about now."""
        return self._match_id, self._game.overrulings if self._game else 0

    @property
    def _hands(self) -> Hands:
        return self._entered

    def see(self, sighting: Sighting, crops: Crops, epoch: Epoch | None) -> None:
        """`epoch` is the one in which the frame was taken, or None if that has passed."""
        game = self._game
        if game is None or game.paused or epoch != self.epoch:
            self._looked_away = True
            return
        if self._looked_away:
            sighting, self._looked_away = replace(sighting, after_gap=True), False
        before, asked = game.match, game.question
        self.journal.seeing(sighting)
        self.verdict = game.see(sighting)
        self.journal.saw(game, sighting)
        calls = self.verdict.calls
        self._effects.look_again += self.verdict.look_again
        self._effects.exhibits += self._evidence.saw(crops, game.match, calls, game.question, sighting.t)
        self._changes += game.match != before or game.question != asked
        self._announce(before, asked, calls, self.verdict.withdrawn)

    def handle(self, request: c.Request, t: float) -> None:
        """Carries out a command at camera time `t`. A refused one changes nothing, and nor does one sent again."""
        if self.has_done(request):
            return
        role = self._seating.roles.of(request.phone or "")
        if request.phone is not None:
            self._check_allowed(role, request.command)
        if request.version not in (None, self.version):
            raise Stale
        self._carry_out(request.command, request.phone or "", role.seat, t)
        self._carried_out.extend([_key(request)] if request.id else [])

    def has_done(self, request: c.Request) -> bool:
        return bool(request.id) and _key(request) in self._carried_out

    def vouch(self) -> None:
        self._effects.cues.append(Cue.READY if self._seating.vouch() else Cue.UNSURE)

    def keep_reports(self, on: bool) -> None:
        if on != self.choices.reports:
            self.choices = replace(self.choices, reports=on)
            self.journal.open(self._game if on else None, fresh=False)

    def finish(self) -> tuple[Saved, Effects]:
        """Ends a step: what to store, and what else to do before publishing."""
        if self.match:
            self._entered.follow(self.match)
            self._coach.follow(self._hands, self.match, self._hinted())
        notes: dict[str, object] = {
            "choices": self.choices.note(),
            "roles": self._seating.note(),
            "hands": self._entered.note(),
        }
        notes |= {"requests": list(self._carried_out)}
        effects, self._effects = self._effects, Effects()
        return Saved(self._match_id, self.match, notes, self._game.history if self._game else None), effects

    def snapshot(self, serial: int, device: Device) -> Snapshot:
        empty = Snapshot(self._boot, serial, self.version, roles=self._seating.roles, device=device)
        empty = replace(empty, calls=self._announcer.calls, calls_made=self._announcer.made)
        if self._game is None:
            return empty
        game, players = self._game, len(self._game.match.players)
        seats = game.referee.seats if game.referee else None
        return replace(
            empty,
            match_id=self._match_id,
            match=game.match,
            sides=self.choices.shown_sides(players, seats.bearings if seats else {}),
            chosen_sides=self.choices.chosen_sides(players),
            hinted=self._hinted(),
            gentle=self.choices.gentle,
            declined=self.choices.declined,
            paused=game.paused,
            turn_guessed=bool(game.referee and game.referee.guesses_the_turn),
            can_undo=bool(game.history.done),
            can_redo=bool(game.history.undone),
            question=game.question,
            announcement=self._announcer.latest,
            pictures=dict(self._evidence.notes),
            private=self._coach.private(self._hands, game.match),
        )

    def _check_allowed(self, role: Role, command: c.Command) -> None:
        check_allowed(role, command, self.match.round.turn if self.match and self.match.round else None)

    def _carry_out(self, command: c.Command, phone: str, seat: int | None, t: float) -> None:
        if isinstance(command, c.AccessCommand):
            self._admit(command, phone)
        elif isinstance(command, c.SeatCommand):
            assert seat is not None
            self._coach_seat(command, seat)
        elif isinstance(command, c.PracticeCommand):
            raise Refusal("That is for a practice game.")
        else:
            if isinstance(command, c.Played) and command.player is None and seat is not None:
                check_own_moment(self._playing().match, seat, command.move)
                command = replace(command, player=seat)
            if isinstance(command, c.TableCommand):
                self._play(command, t)
            else:
                self._arrange(command)
            self._changes += 1  # even if nothing changed, so that the same command cannot count twice

    def _open(
        self,
        match_id: str | None,
        match: Match | None,
        history: History | None = None,
        pictures: Iterable[PictureNote] = (),
    ) -> None:
        last, self._match_id = self._game, match_id
        self._game = game = Game(match, self._new_referee(), history) if match else None
        if game:
            game.paused = self.choices.paused
        if game and game.referee:
            players = game.match.players
            seats = last.referee.seats if last and last.referee and last.match.players == players else None
            given = self.choices.bearings(len(players))
            game.referee.earlier_seats = replace(seats or Seats.unknown(len(players)), given=given)
        self.journal.open(self._game if self.choices.reports else None)
        self._evidence = Evidence(match_id or "", pictures)

    def _rematch_if_due(self, before: Match, after: Match) -> tuple[Match, Match]:
        """Cards dealt after the last round begin another match. Gives the one that is on, before and after."""
        if after.round_number > before.round_number and (ended := after.before_round(after.round_number)).played_out:
            start = after.events[after.round_start]
            assert isinstance(start, Deal | Position)
            self._effects.ended.append(Saved(self._match_id, ended))
            match = dealing(replace(ended, rules=ended.rules_now), start)
            self._arrange(c.NewMatch(match, self.choices.sides))
            return match.rewound(0), match
        return before, after

    def _playing(self) -> Game:
        if self._game is None:
            raise Refusal("No match has been set up yet.")
        return self._game

    def _play(self, command: c.TableCommand, t: float) -> None:
        game = self._playing()
        before, asked = game.match, game.question
        verdict = game.do(command, t)
        self.journal.did(game, command, t)
        if game.match.players != before.players:  # an answer has put them in the order of play
            self._regroup(before.players, game.match.players, ())
        self.choices = replace(self.choices, paused=game.paused)
        if misread := misreading(before, command):
            self._effects.misreadings.append(misread)
        self._effects.exhibits += self._evidence.asked(game.match, game.question, t)
        if isinstance(command, c.Undo | c.Redo):
            self._effects.cues.append(Cue.UNDO)
            self._say(replace(call, quiet=True) for call in round_calls(before, game.match))
        elif verdict:
            self._announce(before, asked, verdict.calls, verdict.withdrawn)
        elif isinstance(command, c.MakeMove | c.Played) or command == c.SettleFoul(c.FoulAnswer.IN_TURN):
            self._announce(before, asked, *calls_between(before, game.match))
        elif isinstance(command, c.CorrectCard | c.SettleFoul):
            self._announce(before, asked, fouls_that_appear(before, game.match), ())
        else:
            self._announce(before, asked, (), ())

    def _arrange(self, command: c.HostCommand | c.Decline) -> None:
        match command:
            case c.NewMatch(match, sides, stored_as):
                if stored_as and stored_as == self._match_id:
                    raise Refusal("That match is on the table already.")
                self._regroup(self.match.players if self.match else (), match.players, sides)
                # The camera would take whatever lies on the table now for that round's next moves.
                in_play = bool(stored_as and match.round and not match.round.over)
                self.choices = replace(self.choices, paused=in_play and self._new_referee() is not None)
                self._open(stored_as or secrets.token_hex(4), match)
            case c.Wipe():
                self._wipe_store()
                self._regroup((), (), ())
                self._open(None, None)
                self._announcer.forget()
            case c.AllowHints(players):
                everybody = frozenset(range(len(self._playing().match.players)))
                self.choices = replace(self.choices, unhinted=everybody - self._checked(players))
            case c.BeGentle(players):
                self.choices = replace(self.choices, gentle=self._checked(players))
            case c.Mute(on):
                self.choices = replace(self.choices, muted=on)
            case c.FreeSeat(player):
                check_player(self._playing().match, player)
                self._seating.free(player)
                self._forget_hands(player)
            case c.Decline(offer):
                kept = sorted(self.choices.declined)[-MOST_DECLINED:]
                self.choices = replace(self.choices, declined=frozenset([*kept, offer[:40]]))

    def _checked(self, players: frozenset[int]) -> frozenset[int]:
        match = self._playing().match
        for player in players:
            check_player(match, player)
        return players

    def _regroup(self, old: tuple[str, ...], players: tuple[str, ...], sides: tuple[Spot | None, ...]) -> None:
        self.choices = self.choices.for_new_match(old, players, sides)
        self._seating.regroup(old, players)
        self._forget_hands(*range(MAX_PLAYERS))

    def _admit(self, command: c.AccessCommand, phone: str) -> None:
        match command:
            case c.Invite(player, token):
                check_player(self._playing().match, player)
                self._seating.invite(player, token)
            case c.TakeSeat(token):
                self._forget_hands(*self._seating.take_seat(phone, token))
            case c.AdmitHost():
                self._seating.admit_host(phone)
            case c.AskToHost():
                self._seating.ask_to_host(phone)

    def _coach_seat(self, command: c.SeatCommand, seat: int) -> None:
        match = self._playing().match
        if isinstance(command, c.EnterHand):
            self._entered.enter(match, seat, command.cards)
            self._coach.drop(seat)
        elif isinstance(command, c.AskReview):
            self._coach.ask_review(self._hands, match, seat)
        elif isinstance(command, c.TryTurn):
            self._coach.try_turn(seat, command.turn, command.moves)
        elif seat in self._hinted():
            self._coach.ask_hint(self._hands, match, seat)
        else:
            raise Refusal("The host has switched hints off for your seat.")

    def _forget_hands(self, *seats: int) -> None:
        self._entered.forget(*seats)
        self._coach.drop(*seats)

    def _hinted(self) -> frozenset[int]:
        return frozenset(range(len(self.match.players) if self.match else 0)) - self.choices.unhinted

    def _announce(
        self, before: Match, asked: Question | None, calls: Sequence[Call], withdrawn: Sequence[Call]
    ) -> None:
        """Last in a step, since a deal may begin a new match."""
        game, gentle = self._playing(), self.choices.gentle
        made = taking_back_calls(before, game.match) + correction_calls(before, game.match, calls, withdrawn, gentle)
        made += move_calls(game.match, calls, gentle)
        made += round_calls(*self._rematch_if_due(before, game.match), made)
        self._say(made + question_calls(self._playing().question, asked))

    def _say(self, calls: Iterable[PublicCall]) -> None:
        self._effects.cues += self._announcer.announce(list(calls))


def _key(request: c.Request) -> str:
    return f"{(request.phone or '')[:16]} {request.id}"
