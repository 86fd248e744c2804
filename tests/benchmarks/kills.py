"""Kills the product at random moments of play, and counts the moves lost: python -m tests.benchmarks.kills [KILLS]

One phone taps moves in as fast as they are taken, and a second only watches the stream. After each SIGKILL the
product starts again, and must hold every move that either of them had been shown.
"""

import http.client
import json
import random
import sys
import tempfile
import threading
import time
from contextlib import closing, suppress

from engine.cards import DECK
from engine.moves import SPOTS
from tests.firmware.processes import Product

GONE = (OSError, http.client.HTTPException, ValueError)


def next_command(state, rng):
    if state["turn"] is None or len(state["log"]) > 60:
        return "deal", {"cards": [str(card) for card in rng.sample(DECK, 4)]}
    if state["foul"] and state["foul"]["fate"] == "lying":
        return "settle-foul", {"answer": rng.choice(["allow", "take-back"])}
    on_table = {card for pile in state["piles"].values() for card in pile}
    card = rng.choice([card for card in DECK if str(card) not in on_table])
    return "move", {"move": "end" if rng.random() < 0.4 or len(on_table) > 40 else f"{card}>{rng.choice(SPOTS)}"}


def watch(port, shown):
    with suppress(*GONE), closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", "/api/stream")
        for line in connection.getresponse():
            if line.startswith(b'data: {"'):
                shown.append(json.loads(line[6:]))


def play_until_killed(product, rng):
    """The newest state that a phone was shown, and the number of commands carried out."""
    product.become_host()
    state, count = product.state, 0
    shown = [state]
    watcher = threading.Thread(target=watch, args=(product.port, shown))
    watcher.start()
    began, spared = time.monotonic(), rng.randint(1, 15)
    with suppress(*GONE):
        while True:
            if count == spared:  # then at any moment of the next three commands, however fast this machine is
                threading.Timer(rng.uniform(0, 3) * (time.monotonic() - began) / count, product.process.kill).start()
            command, fields = next_command(state, rng)
            state, count = product.does(command, state["version"], **fields), count + 1
    watcher.join()
    return max([*shown, state], key=lambda state: state["serial"]), count


def holds(resumed, shown):
    """A command that was stored but not yet shown may have added a move, settled a foul, or dealt."""
    if resumed["round"] != shown["round"]:
        return resumed["round"] == shown["round"] + 1
    pairs = zip(shown["log"], resumed["log"], strict=False)
    undecided = lambda line: line.get("foul") and line["foul"]["fate"] == "lying"  # noqa: E731
    same = all(old == new or (undecided(old) and old["move"] == new["move"]) for old, new in pairs)
    return same and len(resumed["log"]) >= len(shown["log"])


def main(kills=200):
    rng, shown, commands, losses = random.Random(0), None, 0, 0
    with tempfile.TemporaryDirectory() as folder:
        for kill in range(kills + 1):
            new_match = () if kill else ("--players", "Ann,Bo,Cy")
            with Product("run", "--camera", "none", "--data", folder, *new_match) as product:
                resumed = product.state
                losses += bool(resumed["problems"]) or (shown is not None and not holds(resumed, shown))
                if kill < kills:
                    shown, count = play_until_killed(product, rng)
                    commands += count
    print(f"{kills} kills during {commands} commands: {losses} restarts had lost something or found damage")
    return int(losses > 0 or commands < kills)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
