"""Writing a proposal into an account, where the rulebook has the last word."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from math import inf

from engine.events import Event, Fate, Moved
from engine.moves import SPOTS, EndTurn, Move, Play, Shift
from engine.referee.hypothesis import Account
from engine.referee.kinds import card_of
from engine.referee.observation.seats import Seats
from engine.referee.proposals.amendments import amended
from engine.referee.proposals.dealing import redealt
from engine.referee.proposals.drawn_kings import drawer_of, with_drawn_king
from engine.referee.proposals.routes import Hop, Route
from engine.referee.proposals.turns import Agency
from engine.referee.scans.scan import Cause, Scan
from engine.referee.waivers import declined, without
from engine.rejudging import UNREAL
from engine.round import Round
from engine.rules import HouseRule


def entered(account: Account, route: Route, agency: Agency, scan: Scan, vouched: Set[Event]) -> Account | None:
    """None for what cannot be, such as a move after the winning card."""
    if route.dealt:
        return _with_deal(account, route, scan)
    match = account.match
    if route.amendment:
        if (other := amended(match, route.amendment, vouched)) is None:
            return None
        match = other
    for move in (hop.undoes for hop in route.hops if hop.undoes):
        match = match.settled(move.position, Fate.TAKEN_BACK) if move.foul else without(match, move.position)
    if match is not account.match:
        account = account.retold(match)
    before = account
    account = account.followed_by(*_ends(account.table, agency.ends_before))
    assumed = account.assumed | (account.claims - before.claims) if agency.unseen_draws else account.assumed
    hops = list(_in_order(route.moves, scan))
    king = hops.pop() if agency.at_once else None
    if king and king not in route.kings:
        return None
    for hop in hops:
        assert agency.player is not None
        if (after := _with_move(account, hop, agency.player, alone=len(route.moves) == 1)) is None:
            return None
        account = after
    if account.table.over and agency.ends_after:
        return None
    if scan.cause is Cause.GAP:
        assumed |= {claim for claim in account.claims - before.claims if claim.what == "play"}
    account = account.followed_by(*_ends(account.table, agency.ends_after))
    last = _with_king(account, king, agency.player, scan) if king and agency.player is not None else account
    if last is None or not _is_as_proposed(account := last, route, scan):
        return None
    if agency.player is None and scan.cause is not Cause.BUTTON:
        return account
    side = scan.reach.side if scan.reach else None
    seats = account.seats if side is None or agency.player is None else account.seats.learning(agency.player, side)
    owed, ended_at = _reckoning(before, account, agency, scan)
    return replace(account, seats=seats, owed=owed, ended_at=ended_at, assumed=assumed)


def _is_as_proposed(account: Account, route: Route, scan: Scan) -> bool:
    return all(account.piles[spot] == route.piles[spot] for spot in scan.after)


def _with_deal(account: Account, route: Route, scan: Scan) -> Account | None:
    """Anybody may see to the deal, so an arm that was taken for the first player's says nothing of the seats."""
    if (match := redealt(account.match, route.hops)) is None:
        return None
    after = replace(account.retold(match), seats=Seats.unknown(len(match.players)))
    return after if _is_as_proposed(after, route, scan) else None


def _with_king(account: Account, hop: Hop, player: int, scan: Scan) -> Account | None:
    """At a table that has said no to the rule, a drawn King is out of turn."""
    if declined(account.match, HouseRule.DRAWN_KING_AT_ONCE):
        return _with_move(account, hop, player, alone=True)
    match = with_drawn_king(account.match, scan, _move_of(hop, account.table))
    return account.retold(match) if match and drawer_of(account.match, scan) == player else None


def _in_order(hops: Sequence[Hop], scan: Scan) -> Iterator[Hop]:
    """As the hand's halts came, where the table leaves that open. A card goes last, since it may win."""
    waiting = list(hops)
    while waiting:
        free = [hop for n, hop in enumerate(waiting) if all(not _meet(hop, earlier) for earlier in waiting[:n])]
        one_card_left = sum(hop.source is None for hop in waiting) == 1
        hop = min(free, key=lambda hop: (one_card_left and hop.source is None, scan.hand.first_halt(hop.to)))
        waiting.remove(hop)
        yield hop


def _meet(one: Hop, other: Hop) -> bool:
    return bool({one.source, one.to} & {other.source, other.to} - {None})


def _with_move(account: Account, hop: Hop, player: int, *, alone: bool) -> Account | None:
    in_turn = player == account.table.turn
    if account.table.over or not (in_turn or (alone and not hop.foul)):
        return None
    if hop.source is None and not account.table.hands[player]:  # only a foul that lies has kept them from winning
        return None
    legal = in_turn and not hop.foul
    after = account.followed_by(Moved(player, _move_of(hop, account.table), Fate.TAKEN_BACK if legal else Fate.LYING))
    foul = after.match.steps[-1].foul
    return after if (foul is None) == legal and not (foul and foul.reason in UNREAL) else None


def _move_of(hop: Hop, table: Round) -> Move:
    assert hop.to is not None
    if hop.source is None:
        return Play(card_of(hop.cards[0]), SPOTS[hop.to])
    pile = table.piles[hop.source]
    return Shift(SPOTS[hop.source], SPOTS[hop.to], pile[-len(hop.cards)] if len(hop.cards) < len(pile) else None)


def _ends(table: Round, count: int) -> Iterator[Moved]:
    return (Moved(((table.turn or 0) + step) % len(table.players), EndTurn()) for step in range(count))


def _reckoning(before: Account, after: Account, agency: Agency, scan: Scan) -> tuple[int | None, float]:
    """Who now owes a draw, and since when a draw or a press of the button would only repeat the last turn's end."""
    ended, table = agency.ends_before + agency.ends_after > 0, after.table
    if not ended and agency.at_once and not agency.drew:
        return before.owed, before.ended_at
    if not ended:
        # Under draw-first, some players lay a card before they draw.
        still_owed = table.rules.draws_first and not agency.drew and scan.cause is not Cause.BUTTON
        keeps_time = table.rules.draws_first and before.owed is None
        return before.owed if still_owed else None, before.ended_at if keeps_time else -inf
    if agency.drew or table.turn is None or table.stock == before.table.stock:
        return None, -inf if scan.cause is Cause.BUTTON else scan.t
    return table.turn if table.rules.draws_first else (table.turn - 1) % len(table.players), scan.t
