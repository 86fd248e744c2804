"""One-line reasons. The net chooses the moves; each sentence here states a fact that was checked on the table."""

from __future__ import annotations

from collections.abc import Sequence

from engine.cards import KING, Card
from engine.hints.lines import Line
from engine.hints.openings import Openings, is_out_there
from engine.hints.table import shift_sentence
from engine.moves import Play, Shift
from engine.naming import landing, pile_name
from engine.rules import HouseRule


def nudge(start: Line, line: Line) -> tuple[str, str]:
    """A push in the right direction that does not give the move away, and its reason."""
    if not line.hand:
        return "You can go out this turn!", "In the right order, every card in your hand has a place."
    if not line.moves:
        if start.legal_moves():
            return "You could play, but it is better to wait.", "A card or pile that you move can help the others too."
        return "There is nothing to play.", _nothing_fits(start)
    move, table = line.moves[0], start.table
    if isinstance(move, Shift):
        if move.from_card:
            return "Part of a pile can move.", "A card inside one pile fits on the top card of another."
        if table.pile(move.to):
            return "A pile can move.", "The bottom card of one pile fits on the top card of another."
        return "A pile can move.", "By your house rule, a King's pile may go to an empty corner."
    if table.pile(move.to):
        return "One of your cards fits on a pile.", f"Look at what goes {landing(table.piles, move.to)}."
    if move.to.is_corner:
        return "You can start a corner.", "An empty corner takes a King from your hand."
    return "There is a gap to fill.", "A gap takes any card from your hand."


def move_reasons(start: Line, line: Line) -> tuple[str, ...]:
    """One for each move, and one for ending the turn unless the hand is empty."""
    reasons, now = [], start
    for number, move in enumerate(line.moves, start=1):
        if isinstance(move, Shift):
            reasons.append(shift_sentence(now.table, move))
        else:
            reasons.append(_play_reason(now, move, line.moves[number:], line.hand))
        now = now.then(move)
    return (*reasons, _stop_reason(line)) if line.hand else tuple(reasons)


def turn_reason(start: Line, line: Line) -> str:
    played = len(start.hand) - len(line.hand)
    if not line.hand:
        return "This plays your last card, and wins the round."
    if played and not line.legal_moves():
        return f"This plays {played} of your {len(start.hand)} cards, and then nothing else fits."
    return _stop_reason(line)


def _play_reason(now: Line, move: Play, later: Sequence[Play | Shift], left: Sequence[Card]) -> str:
    card, top = move.card, now.table.top(move.to)
    if top:
        fact = f"The {card.name} fits on the {top.name}"
    elif move.to.is_corner:
        fact = f"The {card.name} can start a corner"
    else:
        fact = f"The {card.name} can fill {pile_name(now.table.piles, move.to)}"
    if len(now.hand) == 1:
        return f"{fact}, and it is your last card."
    if follower := _laid_on(now.then(move), card, later):
        return f"{fact}, and makes a place for {follower}."
    if not top and not move.to.is_corner:
        if card.rank == KING and HouseRule.KING_PILES_TO_CORNER not in now.table.rules:
            return f"{fact}, and then nobody can ever free that spot."
        if not any(play.to.is_corner or now.table.pile(play.to) for play in now.table.legal_plays([card])):
            return f"{fact}, and it fits nowhere else."
    if card.takes is None:
        return f"{fact}, and nobody can play on an Ace."
    if any(kept.fits_on(card) for kept in left):
        return f"{fact}, and you hold a {card.takes.name} that fits on it."
    if card.rank == KING and HouseRule.FORCED_KINGS in now.table.rules:
        return f"{fact}, and by your house rule a King must be played."
    return f"{fact}, and leaves you one card fewer."


def _laid_on(now: Line, card: Card, later: Sequence[Play | Shift]) -> str | None:
    """What the rest of the turn puts on this card, if anything."""
    for move in later:
        if now.table.top(move.to) == card:
            return f"your {move.card.name}" if isinstance(move, Play) else pile_name(now.table.piles, move.source)
        now = now.then(move)
    return None


def _stop_reason(line: Line) -> str:
    table = line.table
    placed = [play for play in table.legal_plays(line.hand) if table.pile(play.to) or play.to.is_corner]
    kept, now = list(dict.fromkeys(play.card for play in placed)), Openings.after(line)
    for play in placed:
        card, then = play.card, Openings.after(line.then(play))
        if freed := [shift.source for shift in then.movable if shift.to == play.to and shift not in now.movable]:
            return f"Keep the {card.name}: {pile_name(table.piles, freed[0])} could move onto it, and leave a gap."
        if card.takes and card.takes in then.places - now.places:
            if any(other.fits_on(card) for other in line.hand):
                return f"Keep the {card.name}: somebody else could take the place that your {card.takes.name} needs."
            return f"Keep the {card.name}: it would open a place for a {card.takes.name}, which you do not hold."
    if now.movable:
        return f"Leave {pile_name(table.piles, now.movable[0].source)} for now: its gap would take anybody's card."
    if kept:
        card = kept[0]
        if card.rank == KING:
            return f"Keep the {card.name} for later: there is a corner free for it."
        if not is_out_there(line, card.kind):
            return f"Keep the {card.name} for later: nobody else holds a {card.kind.name} to take its place."
        return f"Keep the {card.name} for later: playing it now would not raise your chance of winning."
    if table.legal_plays(line.hand):
        return "Leave the gap: filling it would not raise your chance of winning."
    return _nothing_fits(line)


def _nothing_fits(line: Line) -> str:
    return f"No card in your hand fits, so end your turn{' and draw' if line.table.draws_at_end else ''}."
