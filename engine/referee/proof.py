"""What it takes to accuse somebody, beyond a foul being the cheapest account of the table."""

from __future__ import annotations

from collections.abc import Sequence

from engine.cards import KING
from engine.fouls import Reason
from engine.moves import Play, Shift, Spot
from engine.referee.explanation import Explanation, spots_of
from engine.referee.fit import SURE
from engine.referee.gathered import Gathered, round_of
from engine.referee.visits import effort
from engine.round import Round, is_run

FOUL_LOOKS = 3
MOST_MOVES = 3  # under one arm; after more, a legal route may just not have been found
OPEN = 0.5  # the share of buried cards that show, from which fans count as open
SHUFFLE = 3  # spare moves in which a pile could have been moved off and rebuilt


def beyond_doubt(seen: Gathered, part: Explanation, accused: Sequence[Play | Shift], known: Round) -> bool:
    """An arm was seen there, it left nothing else unexplained, and the piles were surely read before and after."""
    visits = seen.visits
    concerned = {spot for move in accused for spot in spots_of(move)}
    if visits.unwatched or not concerned | part.spots <= visits.touched or not seen.visited_in_view(concerned):
        return False
    stops = concerned.union(*(visit.reach.stops for visit in visits.at(concerned)))
    if not stops <= seen.fits.keys() or stops & seen.puzzling(part.table):
        return False
    if stops & seen.shaky or any(seen.confirmed.get(spot) != known.pile(spot) for spot in concerned):
        return False
    # A card laid on a pile that had already changed may not lie on what is thought to be there.
    if any(seen.streaks.changed_twice(spot, part.table.pile(spot)) for spot in concerned):
        return False
    if len(part.moves) > MOST_MOVES:
        return False
    hides_cards = seen.habits.fanned < OPEN and not all(_shows_all(seen, move.to, part.table) for move in accused)
    if hides_cards and (len(part.moves) > 2 or any(_could_be_a_run(seen, move, known) for move in accused)):
        return False
    cards = [*(known.top(move.to) for move in accused), *(move.card for move in accused if isinstance(move, Play))]
    if not seen.guessed.isdisjoint(cards):
        return False
    if any(_could_be_uncovered(seen, move, known) or _could_be_in_order(seen, move.to, part.table) for move in accused):
        return False
    if not all(_surely_lifted(seen, move, part.table, known) for move in accused if isinstance(move, Shift)):
        return False
    if not all(seen.fits[spot].confirms(part.table.pile(spot)) for spot in concerned):
        return False
    rebuilt = stops > part.spots and seen.visits.time_for(concerned) - effort(part.moves) >= SHUFFLE
    return all(_surely_read(seen, move, part.table, known, rebuilt) for move in accused)


def play_pending(seen: Gathered, part: Explanation) -> bool:
    """Whether an earlier arm has changed another pile, which may have moved the turn on."""
    first = seen.visits.at(part.spots)[:1]
    return any(seen.visits.owing_before(visit, seen.misfitting(round_of(part.start.match))) for visit in first)


def _could_be_in_order(seen: Gathered, spot: Spot, table: Round) -> bool:
    """Whether the cards make a run in another order, and are not fanned in this one."""
    pile = table.pile(spot)
    reordered = tuple(sorted(pile, key=lambda card: -card.rank))
    return reordered != pile and is_run(reordered) and not seen.fits[spot].in_order(pile)


def _shows_all(seen: Gathered, spot: Spot, table: Round) -> bool:
    """Whether this pile is an open fan, whatever the others are."""
    pile = table.pile(spot)
    return len(seen.fits[spot].pairs(pile)) == len(pile) > 3


def _could_be_a_run(seen: Gathered, move: Play | Shift, known: Round) -> bool:
    """Whether there was time for cards between, whatever the counts and the cards that are thought to be out."""
    top = known.top(move.to)
    lowest = move.card if isinstance(move, Play) else next(iter(known.pile(move.source)), None)
    if lowest is None or (isinstance(move, Shift) and move.from_card):
        return False
    spots, squared = {*spots_of(move)}, not seen.habits.bottoms_show
    spare = 0 if seen.witness(known, spots).came_first(move) else seen.visits.time_for(spots) - effort([move])
    if top is None:  # a gap takes any one card
        return squared and not move.to.is_corner and lowest.rank < KING and spare > 0
    between = top.rank - lowest.rank - 1
    cellar = squared and isinstance(move, Shift) and seen.began_in_a_gap(known.pile(move.source))
    return between > 0 and (cellar or between <= spare) and (top.red != lowest.red) == (between % 2 == 0)


def _could_be_uncovered(seen: Gathered, move: Play | Shift, known: Round) -> bool:
    """Whether the card may have lain unseen beneath a lone one, which has now been lifted."""
    alone = len(known.pile(move.to)) == 1
    return alone and not seen.habits.bottoms_show and seen.cellars_under(known, [move.to]) > 1


def _surely_lifted(seen: Gathered, shift: Shift, after: Round, known: Round) -> bool:
    """The pile was known, an arm was at it, and its cards have plainly gone."""
    source = shift.source
    visited = any(source in visit.unexplained for visit in seen.visits.all)
    whatever_it_holds = not shift.from_card and (source.is_corner or known.reason(shift) is Reason.GAP_FROM_HAND)
    fit, pile = seen.fits[shift.to], after.pile(shift.to)
    bottom_shows = len(known.pile(shift.to)) in fit.pairs(pile) and fit.in_order(pile)
    fanned = bottom_shows and len(known.pile(source)) > 1 and not shift.from_card
    known_well = whatever_it_holds or fanned or seen.knows_bottom(source, known.pile(source))
    return visited and known_well and seen.fits[source].agrees(after.pile(source))


def _surely_read(seen: Gathered, move: Play | Shift, after: Round, known: Round, maybe_rebuilt: bool) -> bool:
    pile = after.pile(move.to)
    shown = seen.fits[move.to].pairs(pile)
    old_pile_must_show = maybe_rebuilt or seen.habits.would_show(move.to, known.pile(move.to))
    if old_pile_must_show and 0 < len(known.pile(move.to)) <= min(shown):
        return False  # nothing shows that the old pile is still beneath it
    card = move.card if isinstance(move, Play) else pile[-1]
    return any(
        pile[place] == card and glimpse.presence * glimpse.chance(card) >= SURE and glimpse.looks >= FOUL_LOOKS
        for place, glimpse in shown.items()
    )
