"""The questions that are waiting for a person, and what each answer does."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from math import inf
from typing import TypeAlias

from engine.events import SetHand, SetStock, SetTurn
from engine.fouls import ImpossibleError
from engine.match import Match
from engine.moves import Spot
from engine.referee.verdict import Question
from engine.rules import HouseRule

Effect: TypeAlias = Callable[[Match], Match]
MOST_CARDS_OFFERED = 14
QUIET_FOR = 30.0  # seconds for which a quiet question stays open


def unchanged(match: Match) -> Match:
    return match


@dataclass(frozen=True)
class _Asked:
    question: Question
    effects: tuple[Effect, ...]
    until: float


class Questions:
    """One is open at a time. A later question on the same topic replaces the earlier one."""

    def __init__(self) -> None:
        self._asked: dict[str, _Asked] = {}

    @property
    def open(self) -> Question | None:
        return self._asked[topic].question if (topic := self._first()) else None

    def ask(
        self,
        topic: str,
        text: str,
        choices: Mapping[str, Effect],
        *,
        spots: tuple[Spot, ...] = (),
        until: float = inf,
        rule: HouseRule | None = None,
    ) -> None:
        """A question that lapses at `until` is a quiet one."""
        question = Question(text, tuple(choices), spots, quiet=until < inf, rule=rule)
        self._asked[topic] = _Asked(question, tuple(choices.values()), until)

    def drop(self, topic: str) -> None:
        self._asked.pop(topic, None)

    def hush(self, t: float) -> None:
        """A turn has ended with nobody answering, so whose it was is moot, and the counts can wait."""
        self.drop("turn")
        for topic, asked in self._asked.items():
            if topic.startswith("hand") and not asked.question.quiet:
                self._asked[topic] = _Asked(replace(asked.question, quiet=True), asked.effects, t + 4 * QUIET_FOR)

    def lapse(self, t: float) -> None:
        for topic in [topic for topic, asked in self._asked.items() if asked.until < t]:
            del self._asked[topic]

    def answer(self, match: Match, choice: int) -> Match:
        topic = self._first()
        if topic is None or not 0 <= choice < len(self._asked[topic].effects):
            raise ImpossibleError("that question is no longer open, or has no such answer")
        return self._asked.pop(topic).effects[choice](match)

    def ask_whose_turn(self, match: Match, why: str) -> None:
        choices = {name: _turn_of(player) for player, name in enumerate(match.players)}
        self.ask("turn", f"{why} Whose turn is it?", choices)

    def ask_hand_count(self, match: Match, player: int) -> None:
        choices = {str(count): holding(player, count) for count in range(1, MOST_CARDS_OFFERED + 1)}
        self.ask(f"hand {player}", f"How many cards does {match.players[player]} hold?", choices)

    def ask_draw(self, match: Match, player: int, t: float) -> None:
        choices = {"Yes": unchanged, "No": _without_draw(player)}
        self.ask(f"draw {player}", f"Did {match.players[player]} draw?", choices, until=t + QUIET_FOR)

    def _first(self) -> str | None:
        """Quiet ones wait for the others, and an offer, which stays long, for all."""
        ranks = {topic: (each.question.quiet, bool(each.question.rule)) for topic, each in self._asked.items()}
        return min(ranks, key=ranks.__getitem__, default=None)


def holding(player: int, count: int) -> Effect:
    """Set a hand count, and let the stock make up the difference."""

    def effect(match: Match) -> Match:
        if match.round is None:
            return match
        stock = max(match.round.stock + match.round.hands[player] - count, 0)
        return match.apply(SetHand(player, count), SetStock(stock))

    return effect


def _turn_of(player: int) -> Effect:
    return lambda match: match if match.round and match.round.turn == player else match.apply(SetTurn(player))


def _without_draw(player: int) -> Effect:
    def effect(match: Match) -> Match:
        held = match.round.hands[player] if match.round else 0
        return holding(player, held - 1)(match) if held else match

    return effect
