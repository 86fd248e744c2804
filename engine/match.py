"""A match: its settings, its list of events, and all that follows from replaying them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from engine.cards import Card
from engine.events import AdoptRule, Deal, DropRule, Event, Fate, Leftovers, Moved, Position, SetPoints
from engine.fouls import Foul, ImpossibleError, Reason
from engine.moves import Move
from engine.players import check_players
from engine.rejudging import rejudged
from engine.round import Round
from engine.rules import DRAW_RULES, STANDARD, HouseRule, Rules, Scoring
from engine.steps import Step

MAX_LIMIT = 9999


@dataclass(frozen=True, slots=True)
class Entry:
    """A move of the current round, legal or not. `position` is its place in `Match.events`."""

    position: int
    player: int
    move: Move
    foul: Foul | None
    fate: Fate
    named: bool

    @property
    def stands(self) -> bool:
        """Whether it changed the table."""
        return self.foul is None or self.fate is not Fate.TAKEN_BACK


@dataclass(frozen=True)
class Match:
    """Immutable: every change gives a new match. Events go in through `apply` or `rewritten`."""

    players: tuple[str, ...]
    rules: Rules = STANDARD  # as the match began; see `rules_now`
    scoring: Scoring = Scoring.CARDS
    target: int | None = None  # see `target_points`
    rounds: int | None = None  # a set number of rounds
    events: tuple[Event, ...] = field(default=(), init=False)
    steps: tuple[Step, ...] = field(default=(), init=False, repr=False, compare=False)  # steps[n] follows n events

    def __post_init__(self) -> None:
        object.__setattr__(self, "players", check_players(self.players))
        object.__setattr__(self, "steps", (Step(self.players, self.scoring, self.rules),))
        for what, limit in (("target", self.target), ("number of rounds", self.rounds)):
            if limit is not None and not 1 <= limit <= MAX_LIMIT:
                raise ImpossibleError(f"the {what} cannot be {limit}; expected 1 to {MAX_LIMIT}")

    def apply(self, *events: Event) -> Match:
        """The match after these events. One that makes no sense here raises ImpossibleError."""
        return self.extended(events)

    def extended(self, events: Iterable[Event]) -> Match:
        added, steps = [], [self.steps[-1]]
        for event in events:
            steps.append(steps[-1].after(event))
            added.append(event)
        return self._holding((*self.events, *added), (*self.steps, *steps[1:]))

    def rewritten(self, events: Iterable[Event]) -> Match:
        """The match with another list of events. Those that the change has made impossible are left out."""
        wanted = tuple(events)
        shared = shared_start(self.events, wanted)
        kept, steps = list(self.events[:shared]), list(self.steps[: shared + 1])
        for event in wanted[shared:]:
            with suppress(ImpossibleError):
                steps.append(steps[-1].after(event))
                kept.append(event)
        return self._holding(tuple(kept), tuple(steps))

    def mended(self, start: int, stop: int, *events: Event, later: Sequence[Event] | None = None) -> Match:
        """With these events in place of those from `start` to `stop`. Later fouls clear or appear.

        `later` replaces the events from `stop` on, one for one, where they name a card that has been corrected.
        """
        return self._spliced(start, stop, *events, accuse=True, later=later)

    def dealing(self, start: Deal | Position) -> Match:
        """With a new deal. A round with no legal move was a misdeal, and does not count."""
        if self.round is None or self.round.over or self.moves:
            return self.apply(start)
        kept = (event for event in self.events[self.round_start :] if not isinstance(event, Moved))
        return self.rewound(self.round_start).apply(*kept, start)

    def rewound(self, count: int) -> Match:
        """The match as it was after its first `count` events."""
        events = self.events[:count]
        return self._holding(events, self.steps[: len(events) + 1])

    def settled(self, position: int, fate: Fate) -> Match:
        """Decide the foul at `position`. Later legal plays that needed it the other way go, and accuse nobody."""
        event = self.events[position] if 0 <= position < len(self.events) else None
        if not isinstance(event, Moved) or self.steps[position + 1].foul is None:
            raise ImpossibleError("that is not a foul any more")
        return self._spliced(position, position + 1, replace(event, fate=fate))

    def without(self, position: int) -> Match:
        """The match as if one event had not happened, nor the later legal plays that needed it."""
        return self._spliced(position, position + 1)

    def adopting(self, rule: HouseRule) -> Match:
        """Take up a house rule. If it allows a foul that is lying on the table, it dates from before that foul."""
        excused = (entry.position for entry in self.lying if entry.foul and entry.foul.allowed_by is rule)
        position = next(excused, len(self.events))
        return self if rule in self.rules_now else self._spliced(position, position, AdoptRule(rule))

    def drawing(self, rule: HouseRule) -> Match:
        """With this way of drawing from now on, and no other."""
        others = (DropRule(other) for other in DRAW_RULES if other in self.rules_now and other is not rule)
        return self.extended(others).adopting(rule)

    @property
    def round(self) -> Round | None:
        return self.steps[-1].round

    @property
    def rules_now(self) -> Rules:
        return self.steps[-1].rules

    def __getstate__(self) -> dict[str, object]:
        """A copy, since another thread may fill a cached property while this one is being pickled."""
        return vars(self).copy()

    @property
    def round_number(self) -> int:
        """From 1; 0 before the first deal."""
        return self.steps[-1].number

    @cached_property
    def round_start(self) -> int:
        """The position of the current round's Deal or Position (0 if there is none)."""
        positions = reversed(range(len(self.events)))
        return next((n for n in positions if isinstance(self.events[n], Deal | Position)), 0)

    def before_round(self, number: int) -> Match:
        """As the round before that one ended."""
        first = next(n for n, step in enumerate(self.steps) if step.number == number)
        return self.rewound(max(first - 1, 0))

    @cached_property
    def entries(self) -> tuple[Entry, ...]:
        """Every move of the current round in order, fouls included."""
        entries = []
        for position in range(self.round_start, len(self.events)):
            event, before = self.events[position], self.steps[position].round
            if isinstance(event, Moved) and before:
                foul = self.steps[position + 1].foul
                move = before.canonical(event.move)
                if foul and not event.named and foul.reason is Reason.OUT_OF_TURN:
                    foul = replace(foul, sentence="Somebody has played out of turn.")
                entries.append(Entry(position, event.player, move, foul, event.fate, event.named or not foul))
        return tuple(entries)

    @property
    def moves(self) -> tuple[Entry, ...]:
        """The legal moves of the current round."""
        return tuple(entry for entry in self.entries if entry.foul is None)

    @property
    def fouls(self) -> tuple[Entry, ...]:
        return tuple(entry for entry in self.entries if entry.foul)

    @property
    def lying(self) -> tuple[Entry, ...]:
        """The fouls that are still on the table, undecided."""
        return tuple(entry for entry in self.entries if entry.foul and entry.fate is Fate.LYING)

    @cached_property
    def round_ends(self) -> tuple[Step, ...]:
        """The last step of each round that was played to its end."""
        last_steps = {step.number: step for step in self.steps}
        return tuple(step for step in last_steps.values() if step.round and step.round.over)

    @cached_property
    def round_scores(self) -> tuple[tuple[int, ...], ...]:
        return tuple(points for step in self.round_ends if (points := step.scores))

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(sum(points[seat] for points in self.round_scores) for seat in range(len(self.players)))

    @property
    def pot(self) -> int | None:
        """The chips that this round is played for, so far."""
        return self.steps[-1].pot if self.scoring is Scoring.CHIPS else None

    @property
    def undeclared(self) -> tuple[int, ...]:
        """The players whose left-over cards of this round the scoring still needs."""
        return self.steps[-1].undeclared

    @property
    def uncounted(self) -> tuple[tuple[int, int], ...]:
        """Each round and player whose points are still a guess."""
        return tuple((step.number, seat) for step in self.round_ends for seat in step.undeclared)

    @property
    def leftovers(self) -> dict[int, tuple[Card, ...]]:
        """The left-over cards by which players are scored in this round."""
        said = {e.player: e for e in self.events[self.round_start :] if isinstance(e, Leftovers | SetPoints)}
        counted = self.steps[-1].points
        return {seat: e.cards for seat, e in said.items() if isinstance(e, Leftovers) and counted[seat] is not None}

    @property
    def target_points(self) -> int | None:
        """The total that ends the match. A set number of rounds replaces the default one."""
        return self.target or (None if self.rounds else self.scoring.default_target)

    @property
    def played_out(self) -> bool:
        """Whether no further round is due, though cards may remain to be counted."""
        reached = self.target_points is not None and max(self.scores) >= self.target_points
        played = self.rounds is not None and len(self.round_scores) >= self.rounds
        return reached or played

    @property
    def over(self) -> bool:
        """A round that is in play is played to its end, and no winner rests on a guess."""
        return self.played_out and bool(self.round and self.round.over) and not self.uncounted

    @property
    def winners(self) -> tuple[int, ...]:
        """Those with the best total, once the match is over."""
        best = self.scoring.best(self.scores)
        return tuple(seat for seat, score in enumerate(self.scores) if score == best) if self.over else ()

    def _holding(self, events: tuple[Event, ...], steps: tuple[Step, ...]) -> Match:
        match = object.__new__(Match)  # the settings have been checked once already
        settings = {name: getattr(self, name) for name in ("players", "rules", "scoring", "target", "rounds")}
        vars(match).update(settings, events=events, steps=steps)
        return match

    def _spliced(
        self, start: int, stop: int, *events: Event, accuse: bool = False, later: Sequence[Event] | None = None
    ) -> Match:
        head = self.rewound(start).extended(events)
        tail = rejudged(head.steps[-1], later or self.events[stop:], self.steps[stop:], accuse=accuse)
        return self._holding((*head.events, *(each[0] for each in tail)), (*head.steps, *(each[1] for each in tail)))


def shared_start(old: Sequence[object], new: Sequence[object]) -> int:
    """How many items the two begin with in common."""
    pairs = enumerate(zip(old, new, strict=False))
    return next((n for n, (was, now) in pairs if was is not now and was != now), min(len(old), len(new)))
