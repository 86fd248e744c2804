"""Following a house rule that nobody has set. A waiver adopts it for one event, and drops it again."""

from __future__ import annotations

from engine.events import AdoptRule, Deal, DropRule, Event, Position
from engine.match import Match
from engine.rules import HouseRule, Rules


def under(rule: HouseRule, rules: Rules, event: Event) -> tuple[Event, ...]:
    """An event that needs a rule, with a waiver round it unless that is among the `rules`."""
    return (event,) if rule in rules else (AdoptRule(rule), event, DropRule(rule))


def dealing(match: Match, start: Deal | Position) -> Match:
    """As `Match.dealing`, with a waiver for any Kings that were dealt to corners."""
    rule = HouseRule.KINGS_REPLACED
    if isinstance(start, Deal) and start.corners and rule not in match.rules_now:
        return match.apply(AdoptRule(rule)).dealing(start).apply(DropRule(rule))
    return match.dealing(start)


def waived(match: Match, rule: HouseRule, start: int = 0) -> list[int]:
    """The positions, from `start` on, of the events that stand by a waiver."""
    return [position for position in range(start, len(match.events)) if waiver_at(match, position) is rule]


def declined(match: Match, rule: HouseRule) -> bool:
    """Whether somebody has said no to the rule, or switched it off."""
    drops = (n for n, event in enumerate(match.events) if isinstance(event, DropRule) and event.rule is rule)
    return rule not in match.rules_now and any(waiver_at(match, n - 1) is not rule for n in drops)


def accepting(match: Match, rule: HouseRule) -> Match:
    """With the rule in force from this round's first waiver on."""
    positions = waived(match, rule, match.round_start)
    spare = {position + 1 for position in positions} | {position - 1 for position in positions[1:]}
    return match.rewritten(event for n, event in enumerate(match.events) if n not in spare).adopting(rule)


def declining(match: Match, rule: HouseRule) -> Match:
    """What was waived stands. The answer goes into the match, so that it outlasts a restart and can be undone."""
    return match.apply(DropRule(rule))


def without(match: Match, position: int) -> Match:
    """As `Match.without`, and a waiver goes with its event."""
    if waiver_at(match, position) is None:
        return match.without(position)
    return match.without(position).without(position).without(position - 1)


def waiver_at(match: Match, position: int) -> HouseRule | None:
    if not 0 < position < len(match.events) - 1:
        return None
    before, after = match.events[position - 1], match.events[position + 1]
    return before.rule if isinstance(before, AdoptRule) and after == DropRule(before.rule) else None
