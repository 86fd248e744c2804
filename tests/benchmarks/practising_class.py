"""What a class that practises costs the product: CPU and memory, with each pupil against two computers. For Linux."""

import json
import os
import random
import re
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from tests.firmware.processes import Client, Product

THINKING_SECONDS = 3.0  # of a pupil, over each move


@click.command()
@click.option("--pupils", default=30, show_default=True)
@click.option("--seconds", default=180, show_default=True)
def main(pupils, seconds):
    with tempfile.TemporaryDirectory() as folder, Product("practice", "--data", folder, "--seed", 0) as product:
        pid = product.process.pid
        _practise(product.link, 0, 15)  # starts the hint process, which a real table with hints has too
        before = _usage(pid)
        with ThreadPoolExecutor(pupils) as pool:
            moves = sum(pool.map(lambda number: _practise(product.link, number, seconds), range(pupils)))
        print(f"{pupils} pupils made {moves} moves in {seconds} s")
        for process, (cpu, megabytes) in _usage(pid).items():
            share, growth = (cpu - before[process][0]) / seconds, megabytes - before[process][1]
            print(f"{'the product' if process == pid else 'a child'}: {share:.1%} of a core, {growth:+.1f} MB")


def _practise(link, number, seconds):
    """Asks as often as the page does, and for a hint at every third move."""
    phone, rng, end, moves = Client(link, None), random.Random(number), time.monotonic() + seconds, 0

    def does(command, version, **fields):
        return json.loads(phone.fetch("practice/commands", {"type": command, "version": version, **fields}))

    time.sleep(rng.random() * THINKING_SECONDS)
    levels = [None, *rng.choices(["easy", "medium", "hard"], k=2)]
    state = does("new-match", "none", players=["Ann", "Bo", "Cy"], levels=levels)
    while time.monotonic() < end:
        legal, version = state["practice"]["moves"], state["version"]
        if state["you"]["thinking"] or not (legal or state["round_over"]):
            time.sleep(state["practice"]["wait"])
            state = json.loads(phone.fetch("practice/view"))
        elif legal and moves % 3 == 0 and not state["you"]["hint"]:
            state = does("ask-hint", version)
        else:
            time.sleep(THINKING_SECONDS)
            state, moves = does("move", version, move=legal[0]) if legal else does("deal-again", version), moves + 1
    return moves


def _usage(pid):
    """CPU seconds and resident megabytes, of the process and each of its children."""
    children = (word for path in Path(f"/proc/{pid}/task").glob("*/children") for word in path.read_text().split())
    usage = {}
    for process in (pid, *map(int, children)):
        ticks = sum(map(int, Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11:13]))
        resident = re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{process}/status").read_text())
        usage[process] = ticks / os.sysconf("SC_CLK_TCK"), int(resident[1]) / 1000
    return usage


if __name__ == "__main__":
    main()
