"""A snapshot as JSON: the part for everybody, and the part for one phone."""

import json
import threading
from dataclasses import asdict

from engine.game.roles import Role
from engine.game.snapshot import Device, Private, Snapshot
from engine.game.words import table_words
from engine.match import Match
from engine.moves import SPOTS
from engine.rules import DRAW_RULES, PRESETS, HouseRule, Scoring
from engine.summary import summarise
from webui.log_state import RoundLog, picture_state
from webui.move_state import Json, hint_state, places_state, texts, tips_state
from webui.offers import offer_state
from webui.review_state import review_state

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
    "places": places_state(None),
    "reading": [],
}
WAYS_TO_PLAY: Json = {
    "house_rules": {rule.value: rule.description for rule in HouseRule},
    "draw_rules": DRAW_RULES,
    "scorings": {way.value: {"words": way.description, "target": way.default_target} for way in Scoring},
    "presets": [{"title": one.title, "rules": list(one.rules), "scoring": one.scoring} for one in PRESETS.values()],
}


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

    def for_phone(self, snapshot: Snapshot, phone: str, **more: object) -> str:
        own = _encode({"you": own_state(snapshot, snapshot.roles.of(phone)), **more})
        return f"{self.public(snapshot)[:-1]},{own[1:]}"


def public_state(snapshot: Snapshot) -> Json:
    """Never reads `snapshot.private`."""
    question = snapshot.question
    return {
        **(_match_state(snapshot, snapshot.match) if snapshot.match else NO_MATCH),
        "version": snapshot.version,
        "boot": snapshot.boot,
        "serial": snapshot.serial,
        "paused": snapshot.paused,
        **WAYS_TO_PLAY,
        "call": snapshot.announcement and asdict(snapshot.announcement),
        "question": question
        and {
            "text": question.text,
            "choices": question.choices,
            "spots": question.spots,
            "quiet": question.quiet,
            "notice": question.notice,
            "picture": picture_state(snapshot.pictures.get(question.subject)),
        },
        **_device_state(snapshot.device),
    }


def own_state(snapshot: Snapshot, role: Role) -> Json:
    if role.seat is None or snapshot.match is None or (private := snapshot.private.get(role.seat)) is None:
        return asdict(role)
    return {**asdict(role), **_private_state(snapshot.match, private), **review_state(private, role.seat)}


def _match_state(snapshot: Snapshot, match: Match) -> Json:
    table, log = match.round, RoundLog(match, snapshot.gentle, snapshot.pictures)
    return {
        **summarise(match),
        "match": snapshot.match_id,
        "phase": "deal" if table is None else "play" if not table.over else "finished" if match.over else "scoring",
        "seats": [
            {
                "side": snapshot.sides[seat],
                "chosen_side": snapshot.chosen_sides[seat],
                "hints": seat in snapshot.hinted,
                "gentle": seat in snapshot.gentle,
                "phone": seat in snapshot.roles.seats,
                "invited": seat in snapshot.roles.invites,
            }
            for seat in range(len(match.players))
        ],
        "turn_guessed": snapshot.turn_guessed,
        "rules_on": list(match.rules_now),
        "target": match.target_points,
        "rounds": match.rounds,
        "draws": bool(table and table.draws_at_end),
        "drawn_king": next(filter(table.may_lay_king, range(len(match.players))), None) if table else None,
        "places": places_state(table),
        "reading": table_words(table) if table else [],
        "can_undo": snapshot.can_undo,
        "can_redo": snapshot.can_redo,
        "foul": log.foul((match.lying or match.fouls)[-1]) if match.fouls else None,
        "log": log.lines(),
        "offer": offer_state(match, snapshot.declined),
        "tips": tips_state(table) if table and snapshot.turn in snapshot.hinted and not match.lying else None,
        "leftovers": {match.players[seat]: texts(cards) for seat, cards in match.leftovers.items()},
        "left_in_hand": {step.number: step.round.hands for step in match.round_ends if step.round},
        "played_out": match.played_out,
    }


def _device_state(device: Device) -> Json:
    camera = device.camera
    return {
        "camera": camera and {**asdict(camera), "hidden": [spot for spot in SPOTS if spot in camera.hidden]},
        "camera_kind": device.camera_kind,
        "panel": device.panel,
        "health": device.health,
        "problems": device.problems,
        "simulated": device.simulated,
    }


def _private_state(match: Match, private: Private) -> Json:
    hint = private.hint
    return {
        "hand": texts(private.cards),
        "missing": private.missing,
        "conflict": private.conflict,
        "thinking": private.thinking,
        "trouble": private.trouble,
        "hint": hint and match.round and hint_state(match.round, hint),
    }


def _encode(state: Json) -> str:
    return json.dumps(state, separators=(",", ":"))
