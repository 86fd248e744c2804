"""The memory of all the product's processes over a long evening, with a camera, hints and ten pages. For Linux.

The three whole films of the measuring set are shown again and again, each as a new match, as fast as they are taken.
"""

import json
import random
import re
import sys
import threading
import time
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from urllib.error import HTTPError

import click

from engine.cards import DECK, Card
from tests.benchmarks.fed_product import FedProduct
from tests.firmware.processes import Client
from vision.frames import Frame
from vision.video import Video

PAGES, PAUSE, HINT_EVERY = 10, 5.0, 15.0  # and seconds: between two matches, and of play
MOST_MEGABYTES, MOST_GROWTH = 450, 15


@click.command()
@click.argument("measuring_set", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--hours", default=3.0, show_default=True)
def main(measuring_set, hours):
    if not (films := sorted(measuring_set.glob("evenings/whole/*.mp4"))):
        raise click.UsageError(f"{measuring_set} has no films in evenings/whole")
    samples, t, moves, hints = [], 0.0, 0, 0
    with FedProduct(keep_all=True) as product:
        for _ in range(PAGES):
            threading.Thread(target=_keep_open, args=(product,), daemon=True).start()
        for film in cycle(films):
            phones, began, asked = _new_match(product, film), t + PAUSE, t
            for frame in Video(film):
                product.show(Frame(t := began + frame.t, frame.pixels))
                if t - asked >= HINT_EVERY:
                    asked, hints = t, hints + _asks_for_a_hint(product.state, phones)
                    samples.append(sum(each := _megabytes(product.process.pid)))
            moves += len(product.state["moves"])
            parts = " + ".join(f"{part:.0f}" for part in each)
            print(f"{t / 60:.0f} min: {parts} = {samples[-1]:.0f} MB, {moves} moves, {hints} hints", flush=True)
            if t >= hours * 3600:
                break
    thirds = [max(samples[n * len(samples) // 3 : (n + 1) * len(samples) // 3]) for n in range(3)]
    print(f"the most in each third: {', '.join(f'{each:.0f}' for each in thirds)} MB")
    sys.exit(max(thirds) >= MOST_MEGABYTES or thirds[2] - thirds[1] > MOST_GROWTH or not (moves and hints))


def _new_match(product, film):
    players = json.loads(film.with_suffix(".json").read_text())["players"]
    product.does("new-match", players=players)
    product.does("allow-hints", players=list(range(len(players))))
    phones = {name: Client(product.link, None) for name in players}
    for seat, phone in enumerate(phones.values()):
        link = json.loads(product.fetch("invites", {"player": seat}))["link"]
        phone.fetch("seat", {"code": link.partition("#seat=")[2]})
    return phones


def _asks_for_a_hint(state, phones):
    """With any hand that the table allows. Gives whether one came."""
    if (name := state["turn"]) is None:
        return False
    laid = {Card.parse(card).kind for pile in state["piles"].values() for card in pile}
    spare = [str(card) for card in DECK if card.kind not in laid]
    random.Random(len(state["moves"])).shuffle(spare)
    with suppress(HTTPError):  # play has gone on meanwhile, or a foul lies
        phones[name].does("enter-hand", cards=spare[: state["hands"][name]])
        phones[name].does("ask-hint")
        for _ in range(50):
            if json.loads(phones[name].fetch("view"))["you"].get("hint"):
                return True
            time.sleep(0.1)
    return False


def _keep_open(product):
    with suppress(OSError):
        while True:
            Client(product.link, None).fetch("stream")


def _megabytes(pid):
    """Of a process and each of its descendants. A page that several of them share counts once."""
    kilobytes = re.search(r"^Pss:\s*(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.MULTILINE)[1]
    children = []
    for task in Path(f"/proc/{pid}/task").iterdir():
        with suppress(FileNotFoundError, ProcessLookupError):  # the server's threads come and go
            children += (task / "children").read_text().split()
    return [int(kilobytes) * 1024 / 1e6, *(part for child in sorted(children, key=int) for part in _megabytes(child))]


if __name__ == "__main__":
    main()
