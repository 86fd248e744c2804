"""Who may do what. A phone is a watcher until it is the host, or has a seat, or both."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.game import commands as c
from engine.game.refusals import Forbidden


@dataclass(frozen=True)
class Role:
    host: bool = False
    seat: int | None = None
    asking: bool = False  # to be the host

    @property
    def at_table(self) -> bool:
        return self.host or self.seat is not None


@dataclass(frozen=True)
class Roles:
    hosts: tuple[str, ...] = ()
    seats: Mapping[int, str] = field(default_factory=dict)
    invites: Mapping[int, str] = field(default_factory=dict)
    asking: frozenset[str] = frozenset()

    def of(self, phone: str) -> Role:
        seat = next((seat for seat, holder in self.seats.items() if holder == phone), None)
        return Role(phone in self.hosts, seat, phone in self.asking)


def check_allowed(role: Role, command: c.Command, turn: int | None) -> None:
    if isinstance(command, c.TakeSeat | c.AdmitHost | c.AskToHost):
        return
    if isinstance(command, c.SeatCommand):
        if role.seat is None:
            raise Forbidden("Only a phone with a seat has a hand. Ask the host for your seat's code.")
    elif isinstance(command, c.HostCommand | c.Invite):
        check_host(role)
    elif not role.at_table:
        raise Forbidden("This phone is only watching. Ask the host for a seat.")
    elif isinstance(command, c.MakeMove) and command.player is None and not role.host and role.seat != turn:
        raise Forbidden("It is not your turn.")


def check_host(role: Role) -> None:
    if not role.host:
        raise Forbidden("Only the host can do that.")
