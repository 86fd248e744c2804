"""Offering a house rule that the family is seen to play by."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from engine.events import Moved
from engine.match import Match
from engine.referee.decisions import weights
from engine.referee.hypothesis import Hypothesis
from engine.referee.questions import Questions
from engine.referee.waivers import accepting, declined, declining, waived
from engine.rules import HouseRule

SEEN = {
    HouseRule.KINGS_REPLACED: "A King in the deal went to a corner, and another card took its place.",
    HouseRule.DRAWN_KING_AT_ONCE: "{name} laid a King straight after drawing.",
}
OFFER, YES, NO = "Do you play that way?", "Yes, from now on", "No, only this once"
# No later look tells more about a deal. A King after a missed draw looks like a drawn one until the next arm comes.
SURE = {HouseRule.KINGS_REPLACED: 0.5, HouseRule.DRAWN_KING_AT_ONCE: 0.99}
OPEN_FOR = 120.0  # seconds


class Offers:
    """For one round, in which each rule is offered at most once. Play is followed whatever the answer."""

    def __init__(self, questions: Questions) -> None:
        self._questions = questions
        self._made: set[HouseRule] = set()

    def review(self, hypotheses: Sequence[Hypothesis], shown: Match, t: float) -> None:
        self.withdraw_moot(shown)
        for rule in (rule for rule in SEEN if rule not in self._made and _is_due(shown, rule)):
            matches = (hypothesis.account.match for hypothesis in hypotheses)
            chances = zip(matches, weights(hypotheses), strict=True)
            if sum(chance for match, chance in chances if waived(match, rule, match.round_start)) >= SURE[rule]:
                self._offer(shown, rule, t)

    def withdraw_moot(self, shown: Match) -> None:
        for rule in [rule for rule in self._made if not _is_due(shown, rule)]:
            self._questions.drop(rule)
            self._made.remove(rule)

    def _offer(self, shown: Match, rule: HouseRule, t: float) -> None:
        event = shown.events[waived(shown, rule, shown.round_start)[-1]]
        seen = SEEN[rule].format(name=shown.players[event.player] if isinstance(event, Moved) else None)
        choices = {YES: partial(accepting, rule=rule), NO: partial(declining, rule=rule)}
        self._questions.ask(rule, f"{seen} {OFFER}", choices, until=t + OPEN_FOR, rule=rule)
        self._made.add(rule)


def _is_due(match: Match, rule: HouseRule) -> bool:
    return rule not in match.rules_now and bool(waived(match, rule, match.round_start)) and not declined(match, rule)
