"""What an explanation costs: roughly the negative log likelihood of its moves and of what it leaves unexplained."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.cards import Card
from engine.moves import Play, Shift, Spot
from engine.referee.explanation import Explanation
from engine.referee.fit import Fit
from engine.referee.habits import Habits, Room
from engine.referee.suits import shows_plainly
from engine.referee.visits import effort
from engine.referee.witness import Witness
from engine.round import Round

MOVE = 1.2
FOUL = 8.0  # more than any one index can weigh, so that no single reading makes a foul
UNSEEN = 0.4  # a card that was buried before it could be read
UNSEEN_IN_A_FAN = 3.0  # more, at a table whose fans show every card
NEVER_SHOWN = 4.0  # more, where the cards of that hand could be read as they were laid
NO_CHANCE = 10.0  # more again, where the arm had no time to lay it or the pile has no room for it
LEFT_OUT = 1.6  # a card that showed in a hand, and is not played
TWIN = 8.0  # the same, where it now lies on top and would otherwise pass for the other suit
STILL_THERE = 5.0  # more than any other stray, for a card that is said to be taken back


@dataclass(frozen=True)
class Chances:
    """What there was a chance to do without being seen."""

    effort: int  # for which the arms had time
    touches: int  # that their hands halted for; none if no arm was seen
    cards: int  # in the hand that played
    habits: Habits
    witness: Witness


class Costs:
    def __init__(self, fits: Mapping[Spot, Fit], chances: Chances) -> None:
        self._fits, self._chances = fits, chances

    def scored(self, new: Explanation) -> Explanation:
        plays = sum(isinstance(move, Play) for move in new.moves)
        too_many = max(effort(new.moves) - self._chances.effort, plays - self._chances.cards, 0)
        habits, witness = self._chances.habits, self._chances.witness
        laid = [move for move in new.moves if isinstance(move, Play) and witness.saw_laid(move)]
        assumed = [play for play in new.unseen if play not in laid]
        rooms = self._rooms(new, assumed) if assumed else []
        in_doubt = max(len(assumed) - rooms.count(Room.PLENTY), 0)  # a gap in a fan is a card that was not read
        too_late = sum(self._covered_at_once(play, new.moves) for play in assumed)
        cost = (
            new.start.cost
            + MOVE * (len(new.moves) - len(new.unseen) - len(new.fouls))
            + FOUL * len(new.fouls)
            + UNSEEN * len(new.unseen)
            + (UNSEEN_IN_A_FAN * habits.fanned + NEVER_SHOWN * witness.reads_cards) * in_doubt
            + NO_CHANCE * max(min(too_many, in_doubt), rooms.count(Room.NONE), too_late)
        )
        misfit = sum(fit.misfit(new.table.pile(spot)) for spot, fit in self._fits.items())
        misfit += LEFT_OUT * len(witness.plainly_brought - {play.card.kind for play in laid})
        misfit += TWIN * sum(self._twin_on_top(spot, card, new.table) for spot, card in witness.twins.items())
        if habits.bottoms_show:
            cost += NO_CHANCE * sum(self._hidden_bottom(move, new) for move in new.moves if move not in laid)
        if new.start.plays_undone:
            cost += NO_CHANCE * self._swapped_in_no_time(new)
            misfit += STILL_THERE * sum(self._still_there(card, spot, new) for card, spot in new.start.plays_undone)
        return Explanation(new.start, new.table, new.moves, new.fouls, new.unseen, cost, misfit)

    def _twin_on_top(self, spot: Spot, card: Card, table: Round) -> bool:
        on_top = [seen for seen in self._fits[spot].view.glimpses if seen.whole] if spot in self._fits else []
        return not table.on_table(card) and any(shows_plainly(seen, card) for seen in on_top)

    def _covered_at_once(self, play: Play, moves: Sequence[Play | Shift]) -> bool:
        later = moves[moves.index(play) + 1 :]
        return any(move.to is play.to and self._chances.witness.came_first(move) for move in later)

    def _rooms(self, new: Explanation, plays: Sequence[Play]) -> list[Room]:
        """For each of these cards that does not show."""
        rooms: list[Room] = []
        for spot, fit in self._fits.items():
            pile = new.table.pile(spot)
            if cards := [play.card for play in plays if play.to is spot]:
                played = [move.card for move in new.moves if isinstance(move, Play) and move.to is spot]
                hidden = {place for place, card in enumerate(pile) if card in played} - fit.pairs(pile).keys()
                rooms += [
                    self._chances.habits.room(fit, pile, place, hidden) for place in hidden if pile[place] in cards
                ]
        return rooms

    def _hidden_bottom(self, move: Play | Shift, new: Explanation) -> bool:
        """Whether it starts a pile with a card that would show, and nothing else speaks for that card."""
        pile = new.table.pile(move.to)
        if not isinstance(move, Play) or pile[:1] != (move.card,) or len(pile) == 1:
            return False
        fit = self._fits.get(move.to)
        if fit is None or not fit.view.flush or 0 in (shown := fit.pairs(pile)):
            return False
        # A card and then a pile on top of it take three touches. Cards from the hand alone are judged by time.
        pile_on_it = len(new.moves) == 2 and isinstance(new.moves[1], Shift)
        return pile_on_it and (len(shown) == 1 or 0 < self._chances.touches < 3)

    def _swapped_in_no_time(self, new: Explanation) -> bool:
        """Whether one card was taken back and another laid in its place, in a visit that was long enough for one."""
        plays = [move for move in new.moves if isinstance(move, Play)]
        swapped = any(play.to is spot and play.card != card for play in plays for card, spot in new.start.plays_undone)
        return swapped and self._chances.effort == 1

    def _still_there(self, card: Card, spot: Spot, new: Explanation) -> bool:
        strays = self._fits[spot].strays(new.table.pile(spot)) if spot in self._fits else []
        return any(stray.kind == card.kind for stray in strays)
