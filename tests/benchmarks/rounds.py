"""Careless simulated rounds through pixels, at 1080p with no button, on deck art that the reader never trained on."""

import sys
import time

import click
import cv2

from engine.rules import Rules
from firmware.replay import Replay
from tests.benchmarks.scoring import Score, p95, score_round
from vision.reader import CardReader
from vision.simulator import DECKS, simulate_round
from vision.training.decks import held_out_decks

RULES = ("", "", "", "king-piles-to-corner", "draw-first", "", "draw-only-if-stuck", "split-piles")


@click.command()
@click.option("--rounds", default=20, show_default=True)
@click.option("--first-seed", default=5000, show_default=True)
@click.option("--drawn-decks", is_flag=True, help="Use only the simulator's own decks, so that no art is fetched.")
@click.option("--fps", default=10.0, show_default=True, help="Fewer stand for a machine that drops frames.")
@click.option("--untimed", is_flag=True, help="Print the speed, but do not hold it: it depends on the machine.")
def main(rounds, first_seed, drawn_decks, fps, untimed):
    cv2.setNumThreads(1)
    decks = dict(DECKS) if drawn_decks else {**held_out_decks(), **DECKS}
    reader, total, speeds = CardReader(), Score(), []
    for seed in range(first_seed, first_seed + rounds):
        rules = Rules.parse(RULES[seed % len(RULES)])
        stage = simulate_round(seed, careless=True, rules=rules, decks=list(decks.values()), fps=fps)
        replay, seconds = Replay(stage.players, rules, reader), 0.0
        for frame in stage.frames():
            began = time.thread_time()
            replay.show(frame)
            seconds += time.thread_time() - began
        truth, setting = stage.truth(), stage.setting
        score = score_round(truth, replay.summary())
        total += score
        speeds.append(truth["seconds"] / seconds)
        deck = next(name for name, deck in decks.items() if deck is setting.deck)
        outcome = "; ".join(f"{t:.0f} s {fault}" for t, fault in score.faults[:3]) or "perfect"
        print(f"{seed} ({setting.surface}, {deck}, {setting.fans[0]}, {rules}): {outcome}", flush=True)
    sys.exit(not _report(total, speeds, untimed))


def _report(total, speeds, untimed):
    counts, rounds = total.counts, total.counts["rounds"]
    figures = [
        (f"perfect rounds {counts['perfect']}/{rounds}", counts["perfect"] >= 0.95 * rounds),
        (f"fouls caught {counts['fouls right']}/{counts['fouls']}", counts["fouls right"] >= 0.99 * counts["fouls"]),
        (f"false alarms {counts['false alarms']}", not counts["false alarms"]),
        (f"questions a round {counts['questions'] / rounds:.2f}", counts["questions"] < rounds),
        (f"p95 delay of a play or turn end {p95(total.move_delays):.2f} s", p95(total.move_delays) <= 0.5),
        (f"p95 delay of a foul {p95(total.foul_delays):.2f} s", p95(total.foul_delays) <= 1.5),
        (f"slowest round {min(speeds):.1f} times real time", min(speeds) >= 8),
    ]
    print(f"plays and turn ends right {counts['moves right']}/{counts['moves']}, invented {counts['invented']}")
    for text, met in figures:
        print(text + ("" if met else "  MISSED"))
    return all(met for _, met in (figures[:-1] if untimed else figures))


if __name__ == "__main__":
    main()
