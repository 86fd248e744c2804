"""Each route and command, on a usual case and on one ten times its size. Routes are timed without a network."""

import itertools
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import click
import cv2

from engine.game.commands import Pace
from engine.hints.dealer import Dealer, shuffled
from engine.hints.strategies import careful
from engine.match import Match
from engine.practice.game import PracticeGame
from engine.record import write_record
from firmware.observation_files import saving_observations
from firmware.practice.notes import DealerNote
from firmware.practice.session import saved_game
from firmware.store import Saved, Store
from tests.engine.referee.noisy_rounds import NoisyRound
from tests.firmware.running import Table
from tests.vision.reader.pictures import rows
from tests.webui.test_upkeep import restore

ROUNDS, PAST_MATCHES = 3, 500  # the usual
STEEPEST, WHILE_PLAYING = 15, 0.05  # times as long for ten times the size; and seconds, for what a move waits on


@click.command()
def main():
    usual, large = (_timed(size) for size in (1, 10))
    missed = False
    for name, seconds in usual.items():
        slow = large[name] > STEEPEST * seconds or (name.startswith("play") and large[name] > WHILE_PLAYING)
        print(f"{name:24}{seconds * 1000:8.1f} ms{large[name] * 1000:10.1f} ms" + "  MISSED" * slow)
        missed |= slow
    sys.exit(missed)


def _timed(size):
    with tempfile.TemporaryDirectory() as scratch:
        folder, dealer, past = Path(scratch), _dealt(ROUNDS * size), _dealt(ROUNDS + 1).match
        with closing(Store(folder)) as store:
            for number in range(PAST_MATCHES * size):
                store.save(Saved(f"past{number}", past))
            store.save(Saved("now", dealer.match))
        return _routes(folder, dealer) | _commands(folder, dealer, size)


def _dealt(rounds):
    """At the deal of the last of so many rounds, which the first player starts."""
    rng, dealer = random.Random(rounds), None
    match = Match(("Ann", "Bo", "Cy"), target=9999)
    while (dealer := Dealer.deal(match, shuffled(rng))).match.round_number < rounds:
        while (seat := dealer.table.turn) is not None:
            for move in careful(dealer.match, dealer.hands[seat], rng):
                dealer = dealer.after(seat, move)
        match = dealer.match
    return dealer


def _routes(folder, dealer):
    with Table(folder) as table:
        host, seat, store = table.host(), dealer.table.turn, table.store
        note = DealerNote.of(PracticeGame(dealer.match.rewound(0), (None,) * 3, Pace.STEADY, dealer), 0)
        phones = dict.fromkeys(range(3), "friend") | {seat: table.appliance.writer.snapshots.latest.roles.hosts[-1]}
        store.save_practice("practice", saved_game("practice", dealer.match, note, phones))
        move = next(str(move) for move in dealer.legal_moves(seat))

        def get(path):
            return lambda: _succeeded(host.client.get(f"/api/{path}"))

        def there_and_back(prefix, **command):
            def send():
                version = host.client.get(f"/api/{prefix}view").json["version"]
                _succeeded(host.post(f"{prefix}commands", version=version, **next(commands)))

            commands = itertools.cycle([command, {"type": "undo"}])
            return send

        backup = get("upkeep/backup.zip")().data
        works = {
            "play: view": get("view"),
            "play: move, undo": there_and_back("", type="move", move=move),
            "play: mend, undo": there_and_back("", type="missed-draw", player=1),
            "play: practice view": get("practice/view"),
            "play: practice move": there_and_back("practice/", type="move", move=move),
            "past games": get("matches"),
            "a past game": get("matches/past0"),
            "the record": get("matches/current/record"),
            "checks": get("upkeep/checks"),
            "fault report": get("upkeep/report.zip"),
            "backup": get("upkeep/backup.zip"),
        }
        times = {name: statistics.median(_seconds(work) for _ in range(4)) for name, work in works.items()}
        return times | {"restore": _seconds(lambda: _succeeded(restore(host, backup)))}


def _commands(folder, dealer, size):
    (record := folder / "record.txt").write_text(write_record(dealer.match))
    picture = rows("8D 9H 9S KC")
    scale = (1.2e6 * size / picture[..., 0].size) ** 0.5
    cv2.imwrite(str(photo := folder / "hand.jpg"), cv2.resize(picture, None, fx=scale, fy=scale))
    (played := NoisyRound(1)).play()
    sightings = played.table.sightings
    with saving_observations(observations := folder / "round.jsonl") as save:
        for tick in range(len(sightings) * size):  # the table then lies as it is
            last = sightings[min(tick, len(sightings) - 1)]
            save(replace(last, t=last.t + 0.35 * max(tick - len(sightings), 0)))
    commands = {
        "check": ["check", record],
        "hint": ["hint", record, "--hand", " ".join(map(str, dealer.hands[dealer.table.turn]))],
        "read": ["read", photo, "--data", folder],
        "replay": ["replay", observations, "--players", ",".join(played.table.match.players)],
        "arena": ["arena", "careful", "greedy", "--rounds", 50 * size],
    }
    return {name: _cpu_of(arguments) for name, arguments in commands.items()}


def _succeeded(response):
    assert response.status_code == 200, response.text
    return response


def _seconds(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def _cpu_of(arguments):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run([sys.executable, "-m", "firmware", *map(str, arguments)], capture_output=True, check=False)
    assert done.returncode in (0, 1), done.stderr
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


if __name__ == "__main__":
    main()
