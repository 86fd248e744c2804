"""Simulated rounds that each mix five or more everyday conditions, through pixels, at 1080p with no button."""

import sys
from collections import Counter

import click
import cv2

from engine.moves import SPOTS, parse_move
from firmware.replay import Replay
from tests.benchmarks.scoring import Score, score_round
from vision.reader import CardReader
from vision.simulator import DECKS, simulate_round
from vision.training.decks import held_out_decks

LEAST_SHARE, LONGEST_SILENCE = 0.98, 5.0  # of plays; and seconds


@click.command()
@click.option("--rounds", default=20, show_default=True)
@click.option("--first-seed", default=9000, show_default=True)
@click.option("--drawn-decks", is_flag=True, help="Use only the simulator's own decks, so that no art is fetched.")
def main(rounds, first_seed, drawn_decks):
    cv2.setNumThreads(1)
    decks = list((DECKS if drawn_decks else {**held_out_decks(), **DECKS}).values())
    reader, total, plays, longest = CardReader(), Score(), Counter(), 0.0
    for seed in range(first_seed, first_seed + rounds):
        stage = simulate_round(seed, mixed=True, decks=decks)
        replay = Replay(stage.players, reader=reader)
        silence = longest_silent_blindness(stage, replay)
        truth, said = stage.truth(), replay.summary()
        score, own = score_round(truth, said), score_round(_plays_of(truth), _plays_of(said)).counts
        total += score
        plays, longest = plays + own, max(longest, silence)
        outcome = "; ".join(f"{t:.0f} s {fault}" for t, fault in score.faults[:3]) or "perfect"
        print(f"{seed} ({' '.join(truth['conditions'])}): plays {own['moves right']}/{own['moves']}", end=", ")
        print(f"silent {silence:.1f} s, {outcome}", flush=True)
    counts = total.counts
    print(f"plays {plays['moves right']}/{plays['moves']}, with turn ends {counts['moves right']}/{counts['moves']}")
    print(f"invented {counts['invented']}, fouls {counts['fouls right']}/{counts['fouls']}", end=", ")
    print(
        f"false alarms {counts['false alarms']}, questions {counts['questions']}, perfect {counts['perfect']}/{rounds}"
    )
    print(f"longest time blind without saying so {longest:.1f} s")
    sys.exit(plays["moves right"] < LEAST_SHARE * plays["moves"] or longest > LONGEST_SILENCE)


def longest_silent_blindness(stage, replay):
    """Shows the whole round. It is blind while it has under half of the true top cards in view."""
    events = [event for event in stage.truth()["events"] if not event["illegal"] and event["move"] != "end"]
    table = next(step.round for step in stage.match.steps if step.round)
    longest, fine_at = 0.0, stage.truth()["events"][0]["start"]
    for frame in stage.frames():
        replay.show(frame)
        while events and events[0]["clear"] <= frame.t:
            table = table.force(parse_move(events.pop(0)["move"]))
        watcher, tops = replay.watcher, {spot: top.kind for spot in SPOTS if (top := table.top(spot))}
        in_view = (spot for spot in tops if spot not in watcher.status.hidden)
        seen = sum(any(index.card.kind == tops[spot] for index in watcher.indices(spot)) for spot in in_view)
        if watcher.status.advice or 2 * seen >= len(tops):
            fine_at = max(fine_at, frame.t)
        longest = max(longest, frame.t - fine_at)
    return longest


def _plays_of(summary):
    return summary | {"events": [each for each in summary["events"] if each["move"] != "end" and not each["illegal"]]}


if __name__ == "__main__":
    main()
