"""What `run`, `demo` and `practice` share: the order of opening things, printing links, and stopping cleanly."""

from __future__ import annotations

import logging
import signal
import threading
import webbrowser
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from engine.match import Match
from engine.players import name_key
from firmware.heap import tune_heap
from firmware.hint_worker import use_one_core

if TYPE_CHECKING:
    from firmware.appliance import Hardware
    from firmware.settings import Settings

port_option = click.option(
    "--port", type=click.IntRange(0, 65535), default=8080, show_default=True, help="0 takes any free port."
)


def _greet_table(page: str, secret: str) -> None:
    click.echo(f"To play, open the host's link (keep it private): {page}#host={secret}")
    click.echo(f"To watch: {page}")
    click.echo(f"To practise against the computer: {page}practice")
    click.echo(f"To teach a class (as the host): {page}classroom#host={secret}")


def _is_in_play(match: Match | None, players: tuple[str, ...]) -> bool:
    return bool(
        match and match.round and not match.over and {*map(name_key, match.players)} == {*map(name_key, players)}
    )


def serve(
    host: str,
    port: int,
    data_dir: Path,
    open_hardware: Callable[[Settings], Hardware],
    new_match: Match | None,
    greeting: Callable[[str, str], None] = _greet_table,
    *,
    resumes: bool = False,
    opens: bool = False,
) -> None:
    """Everything that can be refused is tried before the stored match is touched.

    `greeting` is given the page's link and the host's secret. If it `resumes`, the same players' match goes on.
    If it `opens`, the host's page comes up in this computer's browser.
    """
    use_one_core()
    from engine.game.commands import NewMatch, Request
    from firmware import links
    from firmware.appliance import Appliance
    from firmware.server import listen
    from firmware.settings import load_settings
    from firmware.store import FolderLock, Store
    from firmware.upkeep.backup_file import finish_restore
    from firmware.upkeep.log_file import keeping_log

    tune_heap()
    logging.basicConfig(format="kings-corner: %(message)s")
    with ExitStack() as opened:
        listener = opened.enter_context(listen(host, port))
        opened.enter_context(closing(FolderLock(data_dir)))
        opened.enter_context(keeping_log(data_dir))
        finish_restore(data_dir)
        settings = load_settings(data_dir)
        store = opened.enter_context(closing(Store(data_dir)))
        hardware = open_hardware(settings)
        appliance = opened.enter_context(closing(Appliance(data_dir, store, settings, hardware)))
        if new_match and resumes and _is_in_play(store.loaded.match, new_match.players):
            click.echo("These players are in the middle of a match, so that goes on. --new starts another.")
        elif new_match:
            appliance.writer.handle(Request(NewMatch(new_match)))
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: appliance.stop())

        def greet() -> None:
            address, port = listener.getsockname()[:2]
            public = links.public_link(address, port)
            here = links.page_link("127.0.0.1" if address in links.EVERY_INTERFACE else address, port)
            greeting(public or here, appliance.host_secret)
            if opens:  # on a thread, since some browsers do not return until they are closed
                threading.Thread(
                    target=webbrowser.open, args=(f"{here}#host={appliance.host_secret}",), daemon=True
                ).start()
            if not public and address not in links.EVERY_INTERFACE:
                click.echo("Only this computer can open these. For phones, start again with --host 0.0.0.0")
            click.echo("Ctrl-C stops it.")

        appliance.serve(listener, greet)
