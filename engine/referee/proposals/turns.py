"""Whose hand it was, and which turns have ended, seen or unseen."""

from __future__ import annotations

from collections.abc import Iterator
from math import exp, inf, log
from typing import NamedTuple

from engine.match import Match
from engine.moves import EndTurn
from engine.referee.hypothesis import Account
from engine.referee.observation.hands import draw_grade, is_plain
from engine.referee.observation.model import Factor, Model
from engine.referee.proposals import priors
from engine.referee.proposals.dealing import open_deal
from engine.referee.proposals.drawn_kings import drawer_of
from engine.referee.proposals.routes import Errand
from engine.referee.scans.scan import Cause, Scan
from engine.referee.sighting import Reach
from engine.referee.waivers import declined, waived
from engine.round import Round
from engine.rules import HouseRule

KINGS_REPLACED, DRAWN_KING = HouseRule.KINGS_REPLACED, HouseRule.DRAWN_KING_AT_ONCE
SAME_ENDING = 6.0  # seconds within which a draw and a press of the button end one turn
SAME_PLAYER = 0.75  # the chance that what was played in a gap is by whoever had the turn


class Agency(NamedTuple):
    cost: float
    player: int | None = None  # none where nothing was played or drawn
    ends_before: int = 0  # turns that ended before the moves
    ends_after: int = 0
    drew: bool = False  # the hand that was seen
    unseen_draws: int = 0
    at_once: bool = False  # last of all comes a King, by the player who has just drawn
    fetched: bool = False  # the hand took a card from the stock straight to a pile


def agencies(account: Account, scan: Scan, model: Model, errand: Errand) -> list[Agency]:
    """The likeliest comes first."""
    moves = errand is not Errand.NOTHING
    if account.table.turn is None:
        return [] if moves else [Agency(0.0)]
    if scan.cause is Cause.BUTTON:
        repeats = account.owed is None and scan.t - account.ended_at < SAME_ENDING
        return [Agency(0.0, ends_after=0 if repeats else 1)]
    if errand in (Errand.SLIDES, Errand.TURNS_UP):
        fetched = errand is Errand.TURNS_UP
        options = [Agency(priors.MOVES + _custom(account.match, KINGS_REPLACED) * fetched, fetched=fetched)]
    elif scan.cause is Cause.GAP:
        return list(_unwatched(account, scan.unwatched, moves=moves))
    else:
        options = list(_watched(account, scan, model, errand))
    reach, found = scan.reach, []
    too_soon = KINGS_REPLACED in account.table.rules and bool(open_deal(account.match).gaps)
    for agency in options:
        cost = agency.cost + priors.LEAVES_THE_GAP * (too_soon and agency.player is not None)
        density = scan.side_density
        if reach and reach.side is not None:
            if agency.player is not None:
                density = account.seats.density(agency.player, reach.side, model, plain=is_plain(reach))
            cost += model.total(_at_the_stock(account, reach, agency, errand)) - log(density)
        found.append(Agency(cost, *agency[1:]))
    return sorted(found)


def agency_factors(account: Account, scan: Scan, agency: Agency, errand: Errand) -> Iterator[Factor]:
    yield from [Factor("drawing hand", "missed")] * agency.unseen_draws
    if scan.reach and scan.reach.side is not None:
        yield from _at_the_stock(account, scan.reach, agency, errand)
        yield from [Factor("drawing hand", "seen")] * agency.drew
        if agency.player is not None:
            yield from filter(None, [account.seats.factor(agency.player, scan.reach.side, plain=is_plain(scan.reach))])


def _at_the_stock(account: Account, reach: Reach, agency: Agency, errand: Errand) -> Iterator[Factor]:
    idle = agency.player is None and errand is Errand.NOTHING
    deed = "fetch" if agency.fetched else "draw" if agency.drew else "no draw, idle" if idle else "no draw, busy"
    yield Factor(deed, draw_grade(reach))
    if reach.draw and errand is not Errand.NOTHING and not (agency.drew and account.table.rules.draws_first):
        trips = sum(halt.from_stock for halt in reach.halts)
        yield Factor(f"{deed}, goes on", "to a pile" if trips else "away")
        # Only a dealer has a reason to go back for more.
        again = "fetch, goes on" if errand is Errand.TURNS_UP else "draw, goes on"
        yield from [Factor(again, "to a pile")] * (trips - 1)


def _custom(match: Match, rule: HouseRule) -> float:
    """The cost of this family's playing by a rule."""
    if rule in match.rules_now:
        return 0.0
    if declined(match, rule):
        return priors.RULE_DECLINED
    return priors.RULE_SEEN_BEFORE if waived(match, rule) else priors.RULE_NOT_SET


def _watched(account: Account, scan: Scan, model: Model, errand: Errand) -> Iterator[Agency]:
    table, first, moves = account.table, account.table.rules.draws_first, errand is not Errand.NOTHING
    assert table.turn is not None
    count, may_draw = len(table.players), scan.reach is not None and scan.reach.side is not None
    unseen = model.cost("drawing hand", "missed")
    forgetful = unseen + log(exp(-unseen) + priors.FORGETS_TO_DRAW * table.moved)  # those who have played may forget
    doing, drawing = (priors.MOVES, priors.MOVES + priors.DRAWS_TOO) if moves else (inf, priors.ENDS_TURN)
    if not moves:
        yield Agency(priors.IDLES if may_draw else priors.IDLES_UNSEEN if scan.reach else 0.0)
    if may_draw and account.owed is not None and (first or not moves):
        soon = first or scan.t - account.ended_at < SAME_ENDING
        yield Agency(doing if moves else priors.LATE_DRAW if soon else priors.VERY_LATE_DRAW, account.owed, drew=True)
    drawer = drawer_of(account.match, scan) if errand is Errand.KING else None
    draws = 0
    unheard_of = unseen * (first and account.owed is not None and not table.moved)  # the turn's own draw
    for ends in range(count + first):
        assert table.turn is not None
        waited = priors.ENDS_TURN * ends + unseen * draws - forgetful * (draws > 0) + unheard_of * (ends > 0)
        if moves and ends < count:
            yield Agency(waited + doing, table.turn, ends, unseen_draws=draws)
            if ends > 1 and draws and None not in account.seats.bearings and table.turn != drawer:
                yield Agency(priors.OUT_OF_TURN + doing, table.turn)
            if not (may_draw or first) and table.stock:  # the hand that was missed may have drawn as well
                yield Agency(waited + drawing, table.turn, ends, 1, unseen_draws=draws)
        if errand in (Errand.KING, Errand.MOVES_AND_KING) and ends < count:
            for agency in _at_once(account, table, table.just_drew if ends else drawer, errand, may_draw=may_draw):
                yield agency._replace(cost=waited + agency.cost, ends_before=ends, unseen_draws=draws)
        if may_draw and first and ends and table.drawn:
            yield Agency(
                waited - unseen + forgetful * (draws == 1) - priors.ENDS_TURN + drawing,
                table.turn,
                ends,
                0,
                True,
                draws - 1,
            )
        elif may_draw and not first and table.stock:
            needless = 0.0 if table.draws_at_end else priors.NEEDLESS_DRAW
            yield Agency(waited + drawing + needless, table.turn, ends, 1, True, draws)
        stock, table = table.stock, table.force(EndTurn())
        draws += stock - table.stock


def _at_once(account: Account, table: Round, drawer: int | None, errand: Errand, *, may_draw: bool) -> Iterator[Agency]:
    """The ways in which a King may have been a drawn one, at this table."""
    custom = _custom(account.match, DRAWN_KING)
    from_the_stock = Agency(custom + priors.KING_FROM_THE_STOCK, drew=True, at_once=True, fetched=True)
    if drawer is not None and errand is Errand.KING:
        yield Agency(custom + priors.KING_AFTER_A_GLANCE, drawer, at_once=True)
        if may_draw and drawer == account.owed:  # the button, or the next player's card, has ended the turn already
            yield from_the_stock._replace(cost=from_the_stock.cost + priors.LATE_DRAW, player=drawer)
    if may_draw and table.draws_at_end:
        yield from_the_stock._replace(cost=from_the_stock.cost + priors.ENDS_TURN, player=table.turn, ends_after=1)


def _unwatched(account: Account, seconds: float, *, moves: bool) -> Iterator[Agency]:
    """Any number of turns may have gone by, before the moves and after them."""
    table = account.table
    assert table.turn is not None
    count, busy = len(table.players), priors.PLAYS_ON * (1 - exp(-max(seconds, 0.1) / priors.SECONDS_A_MOVE))

    def turns(ends: int) -> float:
        return -log(busy * (1 - SAME_PLAYER) / (count - 1) if ends else 1 - busy * (1 - SAME_PLAYER))

    for after in range(count):
        if not moves:
            yield Agency(-log(busy * priors.ONLY_A_PASS**after if after else 1 - busy), ends_after=after)
        for before in range(count if moves else 0):
            yield Agency(turns(before) + turns(after) - log(busy), (table.turn + before) % count, before, after)
