"""Which phone is the host, and which has each seat."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from engine.game.refusals import Forbidden
from engine.game.roles import Roles
from engine.players import name_key

ASKING_SECONDS = 60
MOST_HOSTS = 20
MOST_ASKING = 100


class Seating:
    def __init__(self, note: Mapping[str, Any], clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._asked: dict[str, float] = {}
        self._roles = Roles(
            tuple(note.get("hosts", ())),
            {int(seat): phone for seat, phone in note.get("seats", {}).items()},
            {int(seat): token for seat, token in note.get("invites", {}).items()},
        )

    @property
    def roles(self) -> Roles:
        lately = self._clock() - ASKING_SECONDS
        return replace(self._roles, asking=frozenset(phone for phone, when in self._asked.items() if when > lately))

    def note(self) -> dict[str, Any]:
        return {"hosts": self._roles.hosts, "seats": self._roles.seats, "invites": self._roles.invites}

    def admit_host(self, phone: str) -> None:
        others = [host for host in self._roles.hosts if host != phone]
        self._roles = replace(self._roles, hosts=(*others, phone)[-MOST_HOSTS:])

    def ask_to_host(self, phone: str) -> None:
        self._asked = {**dict(list(self._asked.items())[-MOST_ASKING:]), phone: self._clock()}

    def vouch(self) -> bool:
        """The button cannot say which phone it means, so with two asking, neither gets in."""
        asking, self._asked = self.roles.asking, {}
        if len(asking) == 1:
            self.admit_host(*asking)
        return len(asking) == 1

    def invite(self, seat: int, token: str) -> None:
        self._roles = replace(self._roles, invites={**self._roles.invites, seat: token})

    def take_seat(self, phone: str, token: str) -> set[int]:
        """Gives the seats that changed hands, whose cards must be forgotten."""
        seat = next((seat for seat, offered in self._roles.invites.items() if offered == token), None)
        if seat is None:
            raise Forbidden("That seat has been taken, or has a newer code.")
        old = self._roles.of(phone).seat
        left = {seat} if old is None else {seat, old}
        for freed in left:
            self.free(freed)
        self._roles = replace(self._roles, seats={**self._roles.seats, seat: phone})
        return set() if old == seat else left

    def free(self, seat: int) -> None:
        self._roles = replace(
            self._roles,
            seats={other: phone for other, phone in self._roles.seats.items() if other != seat},
            invites={other: token for other, token in self._roles.invites.items() if other != seat},
        )

    def regroup(self, old: Sequence[str], new: Sequence[str]) -> None:
        """In a new match, phones follow their players' names."""
        phones = {name_key(old[seat]): phone for seat, phone in self._roles.seats.items() if seat < len(old)}
        seats = {seat: phones[key] for seat, key in enumerate(map(name_key, new)) if key in phones}
        self._roles = replace(self._roles, seats=seats, invites={})
