"""`kings-corner arena`: strategies play each other."""

from __future__ import annotations

import json
import random
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from rich.console import Console
from rich.progress import track
from rich.table import Table
from rich.text import Text

from engine.cards import quoted
from engine.players import check_players, name_key
from engine.rules import MAX_PLAYERS, MIN_PLAYERS, Rules
from firmware.cli import report
from firmware.hint_worker import use_one_core

if TYPE_CHECKING:
    from engine.hints.arena import Entrant

_FORFEITS_SHOWN = 5  # for each strategy; --json lists them all
_NAME_LENGTH = 40


@click.command()
@click.argument("strategies", metavar="STRATEGY...", nargs=-1, required=True)
@click.option("--rounds", type=click.IntRange(min=1), default=200, show_default=True, help="Rounds to play.")
@click.option("--players", type=click.IntRange(MIN_PLAYERS, MAX_PLAYERS), help="Fill up with the last STRATEGY.")
@click.option("--rules", default="standard", show_default=True, help="House rules, with commas between them.")
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same deals.")
@click.option(
    "--time-limit",
    type=click.FloatRange(0.01, 3600),
    default=5.0,
    show_default=True,
    help="Seconds that a strategy file may take over one move.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
def command(
    strategies: tuple[str, ...],
    rounds: int,
    players: int | None,
    rules: str,
    seed: int,
    time_limit: float,
    as_json: bool,
) -> None:
    """Play seeded rounds between strategies, with the seats rotated.

    A STRATEGY is hint, fitful, careful, greedy, beginner, hoarder, random, or a Python file with a function
    choose_move(view) that returns one of view.legal_moves.

    For example: kings-corner arena hint greedy --players 4
    """
    use_one_core()
    from engine.hints.arena import play_rounds, wilson_interval

    house = Rules.parse(rules)
    words = [word for given in strategies for word in ([given] if Path(given).exists() else given.split(",")) if word]
    if players and len(words) > players:
        raise click.UsageError(f"{len(words)} strategies do not fit on {players} seats")
    random.seed(seed)  # for strategy files that use the random module
    entrants = _entrants(words + words[-1:] * ((players or 0) - len(words)), time_limit)
    wins: Counter[str | None] = Counter()
    forfeits: dict[str, list[dict[str, Any]]] = {entrant.name: [] for entrant in entrants}
    outcomes = play_rounds(entrants, rounds, seed, house)
    progress = track(
        outcomes, "Playing", rounds, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    )
    for number, outcome in enumerate(progress, start=1):
        wins[outcome.winner] += 1
        for name, why in outcome.forfeits.items():
            forfeits[name].append({"round": number, "why": why})
            if len(forfeits[name]) <= _FORFEITS_SHOWN:
                report(f"{name} forfeits round {number}: {why}")
    results = [
        {
            "strategy": name,
            "wins": wins[name],
            "win_rate": wins[name] / rounds,
            "interval": [round(end, 4) for end in wilson_interval(wins[name], rounds)],
            "forfeits": lost,
        }
        for name, lost in forfeits.items()
    ]
    if as_json:
        header = {"rounds": rounds, "seed": seed, "rules": str(house), "no_winner": wins[None]}
        click.echo(json.dumps(header | {"results": results}))
    else:
        _print(results)
        click.echo(f"{rounds} rounds ({house}), seed {seed}. A fair share is {1 / len(entrants):.0%}.")
        if wins[None]:
            click.echo(f"{wins[None]} of them had no winner.")


def _entrants(words: Sequence[str], time_limit: float) -> list[Entrant]:
    from engine.hints.arena import Entrant, StrategyError
    from engine.hints.strategies import STRATEGIES
    from firmware.strategy_files import load_strategy

    check_players(map(str, range(len(words))))  # before any file is run
    entrants: list[Entrant] = []
    for word in words:
        if word.lower() in STRATEGIES:
            base, strategy = word.lower(), STRATEGIES[word.lower()]
        elif word.lower().endswith(".py") or Path(word).is_file():
            base = " ".join("".join(c if c.isprintable() else "?" for c in Path(word).name).split())[-_NAME_LENGTH:]
            strategy = load_strategy(Path(word), time_limit)
        else:
            raise StrategyError(f"{quoted(word)} is not a strategy; expected {', '.join(STRATEGIES)} or a .py file")
        taken = {name_key(entrant.name) for entrant in entrants}
        names = (base, *(f"{base} ({copy})" for copy in range(2, MAX_PLAYERS + 1)))
        entrants.append(Entrant(next(name for name in names if name_key(name) not in taken), strategy))
    return entrants


def _print(results: list[dict[str, Any]]) -> None:
    table = Table("Strategy", box=None)
    for heading in ("Wins", "Win rate", "95% interval", "Forfeits"):
        table.add_column(heading, justify="right")
    for result in results:
        interval = "{:.1%} to {:.1%}".format(*result["interval"])
        numbers = str(result["wins"]), f"{result['win_rate']:.1%}", interval, str(len(result["forfeits"]))
        table.add_row(Text(result["strategy"]), *numbers)
    Console().print(table)
