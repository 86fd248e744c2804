"""Films through a phone's browser, in real time: the ending against `replay`'s, the traffic and the CPU. For Linux.

Each film is played twice through the browser: undisturbed, for the costs, and then with its page reloaded in the
longest pause and its network cut for three seconds during a play.
"""

import json
import statistics
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import click

from firmware.replay import Replay
from tests.benchmarks.evenings import films_named
from tests.benchmarks.fed_product import BEFOREHAND, FedProduct
from tests.benchmarks.reference_net import cpu_seconds, reference_pass
from tests.firmware.processes import Product
from tests.webui.phone_camera import Family, browser_filming, write_camera_film
from vision.video import Video

MOST_MBITS, MOST_PASSES, MOST_TAPS = 15, 0.2, 6
LEAD_IN, TAIL = int(BEFOREHAND), 8  # seconds
ENDING = ("moves", "illegal", "piles", "hands", "turn", "winner")
COUNT_BYTES = """() => {
  const send = window.fetch;
  window.sent = [];
  window.fetch = (path, options) => {
    const label = options?.headers?.Parcel;
    if (label) sent.push([performance.now() / 1000, options.body.size + label.length]);
    return send(path, options);
  };
}"""


@click.command()
@click.argument("measuring_set", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1)
def main(measuring_set, names):
    """MEASURING_SET holds evenings/ and families/. NAMES are the films to run; all, if there are none."""
    one_pass, met = reference_pass(), []
    for film in films_named(measuring_set, names, ("evenings", "families")):
        truth = json.loads(film.with_suffix(".json").read_text())
        with tempfile.TemporaryDirectory() as folder:
            replay, raw = Replay(truth["players"]), Path(folder, "film.y4m")
            write_camera_film(((replay.show(frame), frame)[1] for frame in Video(film)), raw, LEAD_IN, TAIL)
            units = [cpu_seconds(one_pass, 3)]
            ribbon = _fed(film, truth)
            units.append(cpu_seconds(one_pass, 3))
            calm, spent, sent, taps = _filmed(raw, truth, lambda *_: None)
            units.append(cpu_seconds(one_pass, 3))
            disturbed = _filmed(raw, truth, _disturb)[0]
        ribbon, phone = (each / truth["seconds"] / statistics.median(units) for each in (ribbon, spent))
        busiest = max(sum(size for at, size in sent if start <= at < start + 5) for start, _ in sent) * 8e-6 / 5
        mean = sum(size for _, size in sent) * 8e-6 / (sent[-1][0] - sent[0][0])
        same = [[key for key in ENDING if state[key] != replay.summary()[key]] for state in (calm, disturbed)]
        met.append(not any(same) and busiest < MOST_MBITS and phone - ribbon <= MOST_PASSES and taps <= MOST_TAPS)
        endings = ", and disturbed ".join(f"other {' '.join(keys)}" if keys else "as replay" for keys in same)
        print(
            f"{film.relative_to(measuring_set)}: {endings}; {taps} taps; {mean:.1f} Mbit/s, and {busiest:.1f} in the "
            f"busiest 5 s; {phone:.2f} passes a second against {ribbon:.2f}" + "  MISSED" * (not met[-1]),
            flush=True,
        )
    sys.exit(not all(met))


def _fed(film, truth):
    """CPU seconds with whole frames that are copied in, as a ribbon camera's are."""
    with FedProduct() as product:
        product.does("new-match", players=truth["players"])
        began, before, show = time.monotonic() + BEFOREHAND, [], product.show

        def counting(frame):
            before.extend([_spent(product.process.pid)] if frame.t >= BEFOREHAND and not before else [])
            show(frame)

        product.show = counting
        product.play(film, began)
        return _spent(product.process.pid) - before[0]


def _filmed(raw, truth, disturb):
    with (
        tempfile.TemporaryDirectory() as data,
        Product("run", "--data", data) as product,
        browser_filming(raw) as browser,
    ):
        family = Family(browser, product.port, product.secret)
        family.name(truth["players"])
        family.tap("Start", "Scan a code")
        family.scan()
        family.host.page.context.close()  # the other run has no page open either
        family.wait_until(LEAD_IN)
        family.phone.page.evaluate(COUNT_BYTES)
        before = _spent(product.process.pid)
        disturb(family, truth["events"])
        family.wait_until(LEAD_IN + truth["seconds"])
        spent, sent = _spent(product.process.pid) - before, family.phone.page.evaluate("window.sent")
        family.wait_until(LEAD_IN + truth["seconds"] + TAIL - 2)
        return product.state, spent, sent, family.taps


def _disturb(family, events):
    def reload(at):
        family.wait_until(at)
        family.phone.page.reload()

    pauses = sorted((after["start"] - before["clear"], LEAD_IN + before["clear"]) for before, after in pairwise(events))
    play = LEAD_IN + events[len(events) // 3]["start"]
    plan = {pauses[-1][1]: reload, play: lambda at: family.cut_network(at, at + 3)}
    for at, step in sorted(plan.items()):
        step(at)


def _spent(pid):
    """CPU seconds so far, of a process with all its threads and children."""
    tasks = list(Path(f"/proc/{pid}/task").iterdir())
    own = sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9
    return own + sum(_spent(child) for task in tasks for child in (task / "children").read_text().split())


if __name__ == "__main__":
    main()
