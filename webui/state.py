"""A snapshot as JSON: the part for everybody, and the part for one phone."""

import json
import threading
from dataclasses import asdict
from typing import Any

from engine.events import Moved
from engine.game.roles import Role
from engine.game.snapshot import Device, PictureNote, Private, Snapshot, foul_subject, question_subject
from engine.game.words import event_words
from engine.hints.table import table_hints
from engine.match import Entry, Match
from engine.moves import SPOTS, EndTurn
from engine.referee.verdict import spots_of
from engine.rules import HouseRule
from engine.summary import summarise

Json = dict[str, Any]

NO_MATCH: Json = {
    "piles": {spot.value: [] for spot in SPOTS},
    "turn": None,
    "hands": {},
    "stock": 0,
    "winner": None,
    "moves": [],
    "illegal": [],
    "players": [],
    "phase": "set-up",
    "seats": [],
    "log": [],
}
HOUSE_RULES = {rule.value: rule.description for rule in HouseRule}


class StateEncoder:
    """Encodes each snapshot once, however many pages are open."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last: tuple[Snapshot, str] | None = None

    def public(self, snapshot: Snapshot) -> str:
        with self._lock:
            if self._last is None or self._last[0] is not snapshot:
                self._last = snapshot, _encode(public_state(snapshot))
            return self._last[1]

    def for_phone(self, snapshot: Snapshot, phone: str) -> str:
        return f'{self.public(snapshot)[:-1]},"you":{_encode(own_state(snapshot, snapshot.roles.of(phone)))}}}'


def public_state(snapshot: Snapshot) -> Json:
    """Never reads `snapshot.private`."""
    question = snapshot.question
    return {
        **(_match_state(snapshot, snapshot.match) if snapshot.match else NO_MATCH),
        "version": snapshot.version,
        "boot": snapshot.boot,
        "serial": snapshot.serial,
        "paused": snapshot.paused,
        "house_rules": HOUSE_RULES,
        "call": snapshot.announcement and asdict(snapshot.announcement),
        "question": question
        and {
            "text": question.text,
            "choices": question.choices,
            "spots": question.spots,
            "quiet": question.quiet,
            "picture": picture_state(snapshot.pictures.get(question_subject(question))),
        },
        **_device_state(snapshot.device),
    }


def own_state(snapshot: Snapshot, role: Role) -> Json:
    private = None if role.seat is None else snapshot.private.get(role.seat)
    return {**asdict(role), **(_private_state(private) if private else {})}


def picture_state(note: PictureNote | None) -> Json | None:
    if note is None:
        return None
    before = f"/api/pictures/{note.id}/before.jpg" if note.has_before else None
    return {"caption": note.caption, "before": before, "after": f"/api/pictures/{note.id}/after.jpg"}


def _match_state(snapshot: Snapshot, match: Match) -> Json:
    table = match.round
    return {
        **summarise(match),
        "match": snapshot.match_id,
        "phase": "deal" if table is None else "play" if not table.over else "finished" if match.over else "scoring",
        "seats": [
            {
                "side": snapshot.sides[seat],
                "chosen_side": snapshot.chosen_sides[seat],
                "hints": seat in snapshot.hinted,
                "phone": seat in snapshot.roles.seats,
                "invited": seat in snapshot.roles.invites,
            }
            for seat in range(len(match.players))
        ],
        "rules_on": list(match.rules_now),
        "target": match.target_points,
        "rounds": match.rounds,
        "draws": bool(table and table.draws_at_end),
        "can_undo": snapshot.can_undo,
        "can_redo": snapshot.can_redo,
        "foul": _foul_state(snapshot, match, (match.lying or match.fouls)[-1]) if match.fouls else None,
        "log": _log(snapshot, match),
        "offer": _offer(snapshot, match),
        "tips": _tips(match) if snapshot.turn in snapshot.hinted and not match.lying else None,
        "leftovers": {match.players[seat]: _texts(cards) for seat, cards in match.leftovers.items()},
        "played_out": match.played_out,
    }


def _foul_state(snapshot: Snapshot, match: Match, entry: Entry) -> Json:
    assert entry.foul
    return {
        "player": match.players[entry.player],
        "move": str(entry.move),
        "reason": entry.foul.reason,
        "sentence": entry.foul.sentence,
        "fate": entry.fate,
        "rule": entry.foul.allowed_by,
        "spots": spots_of(entry.move),
        "picture": picture_state(snapshot.pictures.get(foul_subject(match, entry))),
    }


def _log(snapshot: Snapshot, match: Match) -> list[Json]:
    entries = {entry.position: entry for entry in match.entries}
    lines: list[Json] = []
    for position, event in enumerate(match.events[match.round_start :], match.round_start):
        if isinstance(event, Moved):
            entry = entries[position]
            foul = _foul_state(snapshot, match, entry) if entry.foul else None
            lines.append({"player": match.players[entry.player], "move": str(entry.move), "foul": foul})
        else:
            lines.append({"words": event_words(match, position)})
    return lines


def _offer(snapshot: Snapshot, match: Match) -> Json | None:
    table = match.round
    if table is None or table.over:
        return None
    offers: list[Json] = []
    if uncounted := (earlier := match.before_this_round).undeclared:
        assert earlier.round
        held = [{"player": seat, "cards": earlier.round.hands[seat]} for seat in uncounted]
        offers.append(
            {"kind": "count", "id": f"count {earlier.round_number}", "round": earlier.round_number, "held": held}
        )
    if table.circles_passed:
        offers.append({"kind": "end-round", "id": f"passes {match.round_number} {table.circles_passed}"})
    dealt = match.steps[match.round_start + 1].round
    kings = [spot for spot in table_hints(table).stuck_kings if dealt and dealt.pile(spot)[:1] == table.pile(spot)[:1]]
    first_circle = sum(isinstance(entry.move, EndTurn) for entry in match.moves) < len(match.players)
    if kings and first_circle:
        offers.append({"kind": "king", "id": "king", "spot": kings[0], "rule": HouseRule.KING_PILES_TO_CORNER})
    return next((offer for offer in offers if offer["id"] not in snapshot.declined), None)


def _tips(match: Match) -> Json:
    hints = table_hints(match.round)
    return {
        "shifts": [{"move": str(shift.move), "sentence": shift.sentence} for shift in hints.shifts],
        "fits": {fit.spot.value: fit.text for fit in hints.fits},
    }


def _device_state(device: Device) -> Json:
    camera = device.camera
    return {
        "camera": camera and {**asdict(camera), "hidden": [spot for spot in SPOTS if spot in camera.hidden]},
        "panel": device.panel,
        "health": device.health,
        "problems": device.problems,
        "simulated": device.simulated,
    }


def _private_state(private: Private) -> Json:
    hint, review = private.hint, private.review
    return {
        "hand": _texts(private.cards),
        "missing": private.missing,
        "conflict": private.conflict,
        "turns_rated": review and review.rated,
        "thinking": private.thinking,
        "trouble": private.trouble,
        "can_review": private.can_review,
        "hint": hint
        and {
            "moves": _texts(hint.moves),
            "reasons": hint.reasons,
            "nudge": hint.nudge,
            "nudge_reason": hint.nudge_reason,
            "reason": hint.reason,
            "chance": hint.chance,
        },
        "review": None
        if review is None
        else [
            {
                "turn": lesson.turn,
                "hand": _texts(lesson.hand),
                "played": _texts(lesson.played),
                "better": _texts(lesson.better),
                "chance_played": lesson.chance_played,
                "chance_better": lesson.chance_better,
                "reason": lesson.reason,
            }
            for lesson in review.lessons
        ],
    }


def _texts(things: tuple[object, ...]) -> list[str]:
    return [str(thing) for thing in things]


def _encode(state: Json) -> str:
    return json.dumps(state, separators=(",", ":"))
