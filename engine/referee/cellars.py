"""Cards that were laid in a gap and covered at once, and come to light only later."""

from __future__ import annotations

from engine.cards import Card
from engine.events import Moved
from engine.match import Match
from engine.moves import Play
from engine.referee.fit import Fit
from engine.round import Pile

SHOWS = 0.85


def card_beneath(pile: Pile, fit: Fit) -> Card | None:
    """A card that shows on this spot, and on which the pile's supposed bottom card fits."""
    strays = fit.strays(pile) if pile else []
    return next((seen.card for seen in strays if seen.certainty >= SHOWS and pile[0].fits_on(seen.kind)), None)


def with_card_beneath(match: Match, bottom: Card, card: Card) -> Match:
    """The round with `card` played just before `bottom` was, if all that followed still holds."""
    for entry in reversed(match.moves):
        if isinstance(entry.move, Play) and entry.move.card.could_be(bottom):
            event = Moved(entry.player, Play(card, entry.move.to))
            mended = match.rewritten((*match.events[: entry.position], event, *match.events[entry.position :]))
            holds = len(mended.events) > len(match.events) and len(mended.fouls) == len(match.fouls)
            return mended if holds else match
    return match
