"""Keeps the Pi within a phone's reach: on a known network if it can be, and otherwise on its own."""

import logging
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from math import inf

from engine.errors import KingsCornerError
from firmware.system.network_manager import (
    HOTSPOT,
    ON_TRIAL,
    Network,
    NetworkManager,
    Profile,
    Security,
    is_network_name,
)
from firmware.system.programs import ProgramError, Run

log = logging.getLogger(__name__)

ANSWER_SECONDS = 1  # for the answer to a request to reach the phone
SETTLED_SECONDS = 20  # between readings while all is well, since each costs a run of nmcli
OFFLINE_SECONDS = 60  # with no address, after which it offers its own
LOOK_SECONDS = 120  # between looks for a known network, each of which takes the hotspot away for a moment
IDLE_SECONDS = 600  # for which the hotspot must have been unused before that: phones sleep between turns
TRIAL_SECONDS = 300  # in which a phone must reach the page on a new network
PAGE_PORT = 80
PASSWORD = re.compile(r"[^\0-\x1f\ud800-\udfff]{8,63}|[0-9a-fA-F]{64}")


class WifiError(KingsCornerError):
    """A request that cannot be carried out."""


@dataclass(frozen=True)
class Status:
    radio: bool = False
    cable: bool = False
    hotspot: bool = False
    network: str | None = None
    address: str | None = None
    known: tuple[str, ...] = ()
    nearby: tuple[Network, ...] = ()
    busy: str | None = None
    outcome: str | None = None  # of the last request
    problem: str | None = None


@dataclass(frozen=True)
class _Trial:
    profile: str
    network: str
    before: str | None  # the profile to go back to
    until: float


class WifiKeeper:
    """Any thread may make a request. A later `tick` carries it out, so its answer leaves before the link goes."""

    def __init__(self, run: Run, clock: Callable[[], float]) -> None:
        self.status = Status()
        self._run, self._clock = run, clock
        self._manager = NetworkManager(run)
        self._lock = threading.Lock()  # over changes of the status and the request
        self._request: Callable[[], str] | None = None
        self._profiles: list[Profile] | None = None
        self._active: str | None = None
        self._trial: _Trial | None = None
        self._left: set[str | None] = set()  # profiles that connected and gave no address, since it last had one
        self._online_at = self._looked_at = clock()
        self._used_at = self._asked_at = self._read_at = -inf

    def scan(self) -> None:
        self._ask("Looking for networks…", self._scan_for_a_person)

    def join(self, name: str, password: str) -> None:
        if not is_network_name(name):
            raise WifiError("A network's name is one line of 1 to 32 bytes.")
        seen = next((network for network in self.status.nearby if network.name == name), None)
        security = seen.security if seen else Security.WPA2 if password else Security.OPEN
        if security is Security.UNSUPPORTED:
            raise WifiError("That network needs a user name, or uses WEP. The referee can join neither kind.")
        if security is not Security.OPEN and not PASSWORD.fullmatch(password):
            raise WifiError("A Wi-Fi password has 8 to 63 characters.")
        self._ask(f"Joining “{name}”…", lambda: self._join(name, password, security, hidden=seen is None))

    def forget(self, name: str) -> None:
        if name not in self.status.known:
            raise WifiError("The referee does not know that network.")
        self._ask(f"Forgetting “{name}”…", lambda: self._forget(name))

    def tick(self) -> None:
        """Call it every few seconds, from one thread."""
        request = self._request if self._clock() >= self._asked_at + ANSWER_SECONDS else None
        settled = self._online() and not (request or self._trial or self.status.hotspot)
        if settled and self._clock() < self._read_at + SETTLED_SECONDS:
            return
        try:
            self._read()
            if request:
                self._carry_out(request)
                self._read(changed=True)
            self._keep_in_reach()
            self._show(problem=None)
        except ProgramError as error:
            if (problem := f"Wi-Fi cannot be managed: {error}") != self.status.problem:
                log.error("%s", problem)
            self._show(problem=problem)
        finally:
            if request:
                with self._lock:
                    self._request, self.status = None, replace(self.status, busy=None)

    def _ask(self, words: str, request: Callable[[], str]) -> None:
        with self._lock:
            if self.status.busy:
                raise WifiError(f"Wait a moment. {self.status.busy}")
            if not self.status.radio:
                raise WifiError(self.status.problem or "The Wi-Fi radio is off. It needs its country to be set.")
            self._asked_at = self._clock()
            self._request, self.status = request, replace(self.status, busy=words)

    def _carry_out(self, request: Callable[[], str]) -> None:
        try:
            self._show(outcome=request())
        except ProgramError as error:
            self._show(outcome=f"That was not done: {error}")

    def _show(self, **changes: object) -> None:
        with self._lock:
            self.status = replace(self.status, **changes)  # type: ignore[arg-type]

    def _read(self, *, changed: bool = False) -> None:
        links, self._read_at = self._manager.links(), self._clock()
        if self._profiles is None:  # a power cut may have interrupted a trial
            for profile in self._manager.profiles():
                if profile.title == ON_TRIAL:
                    self._manager.delete(profile.uuid)
        if self._profiles is None or changed or links.profile != self._active:
            self._profiles, self._active = self._manager.profiles(), links.profile
            active = next((profile for profile in self._profiles if profile.uuid == links.profile), None)
            self._show(
                hotspot=bool(active and active.title == HOTSPOT),
                network=active and active.network,
                known=tuple(sorted({profile.network for profile in self._known()})),
            )
        # The address can come after the link, and can change while the link stays.
        self._show(radio=links.radio, cable=links.cable, address=links.profile and self._manager.address())

    def _online(self) -> bool:
        return bool(self.status.address or self.status.cable)

    def _known(self) -> list[Profile]:
        return [profile for profile in self._profiles or () if profile.title not in (HOTSPOT, ON_TRIAL)]

    def _hotspot(self) -> Profile:
        for profile in self._profiles or ():
            if profile.title == HOTSPOT:
                return profile
        raise ProgramError("the referee's own network is not set up. Run the installer again.")

    def _keep_in_reach(self) -> None:
        status, now = self.status, self._clock()
        if self._online():
            self._online_at = now
            self._left.clear()
        if self._trial:
            self._judge(self._trial)
        elif status.hotspot:
            if self._connected_to(status.address):
                self._used_at = now
            due = now - self._used_at >= IDLE_SECONDS and now - self._looked_at >= LOOK_SECONDS
            if due and self._known() and not self._hotspot().automatic:  # which `hotspot on` makes it
                self._manager.down(self._hotspot().uuid)
                self._find_a_network()
        elif status.radio and now - self._online_at >= OFFLINE_SECONDS:
            self._online_at = now  # if nothing works, not even the hotspot, it waits before it tries again
            self._left.add(self._active)
            self._find_a_network()

    def _connected_to(self, address: str | None) -> bool:
        return bool(address and self._run("ss", "--no-header", "--tcp", "state", "established", "src", address).strip())

    def _find_a_network(self) -> None:
        """NetworkManager gives a network up after a few failures, so each that is in range is tried here."""
        choices = [each for each in self._known() if each.automatic and each.uuid not in self._left]
        with suppress(ProgramError):  # a radio that is still changing its mode will not scan, so all are tried
            heard = self._scan()
            choices = [each for each in choices if each.hidden or each.network in heard]
        self._connect(*(profile.uuid for profile in choices))

    def _connect(self, *choices: str | None) -> None:
        """By the first profile that works, or else the hotspot."""
        for profile in filter(None, choices):
            with suppress(ProgramError):
                self._manager.up(profile)
                break
        else:
            self._manager.up(self._hotspot().uuid)
        self._looked_at = self._online_at = self._clock()  # its address has a minute to come
        self._read(changed=True)

    def _scan(self) -> set[str]:
        self._show(nearby=tuple(self._manager.scan()))
        return {network.name for network in self.status.nearby}

    def _scan_for_a_person(self) -> str:
        serving = self.status.hotspot
        if serving:  # one radio cannot listen while it serves
            self._manager.down(self._hotspot().uuid)
        try:
            return f"Networks in range: {len(self._scan())}."
        finally:
            if serving:
                self._used_at = self._clock()
                self._connect()

    def _join(self, name: str, password: str, security: Security, *, hidden: bool) -> str:
        earlier, self._trial = self._trial, None
        if earlier:
            self._manager.delete(earlier.profile)
        before = earlier.before if earlier else self._active
        profile = self._manager.add_on_trial(name, password, security, hidden=hidden)
        try:
            self._manager.up(profile)
        except ProgramError as error:
            self._give_up(profile, before)
            return f"“{name}” was not joined. {_cause(str(error), None if hidden else security)}"
        self._trial = _Trial(profile, name, before, self._clock() + TRIAL_SECONDS)
        return f"Joined “{name}”."

    def _judge(self, trial: _Trial) -> None:
        """A guest network lets the Pi in and keeps phones from it, so a network is kept only once one has come."""
        address = self.status.address if self._active == trial.profile else None
        if self._clock() >= trial.until or not address:  # first, so that no failure below can hold it here
            self._trial = None
            trouble = (
                f"no phone reached it there, so it has come back. Try again, and open http://{address}/ on that "
                "network. A guest network may keep phones apart."
                if address
                else "lost it again, so it has come back. Try it nearer to the router."
            )
            self._show(outcome=f"It joined “{trial.network}”, but {trouble}")
            self._give_up(trial.profile, trial.before)
        elif self.status.cable or self._connected_to(f"{address}:{PAGE_PORT}"):
            self._manager.keep(trial.profile)
            self._trial = None
            self._forget(trial.network)  # as it was known before, perhaps with an old password
            for profile in self._profiles or ():
                if profile.title == HOTSPOT and profile.automatic:
                    self._manager.stop_joining(profile.uuid)
            self._read(changed=True)

    def _give_up(self, profile: str, before: str | None) -> None:
        self._used_at = self._clock()  # somebody is waiting to hear why
        try:
            self._manager.delete(profile)
        finally:
            self._connect(before)

    def _forget(self, name: str) -> str:
        for profile in self._known():
            if profile.network == name:
                self._manager.delete(profile.uuid)
        return f"“{name}” is forgotten."


def _cause(error: str, security: Security | None) -> str:
    """`security` is None for a network that no scan has shown. A failure of WPA3 looks like any other."""
    if "IP configuration" in error:
        return "Its router gave the referee no address. Restart the router, and try again."
    if security in (Security.WPA3, Security.MIXED):
        return "It uses WPA3, which a Pi cannot always join, even with the right password. Set the router to WPA2."
    if "could not be found" in error:
        return "It is not in range. Check its name."
    if "Secrets were required" not in error:
        return f"Check that it is in range. ({error})"
    if security is None:
        return "Either the password is wrong, or it uses WPA3, which a Pi cannot always join."
    return "The password seems to be wrong."
