"""Whose deed a scan was, whose arm did it, and which turns have ended. Every player is proposed, at a price."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import exp, log
from typing import NamedTuple

from engine.events import Moved, Position
from engine.moves import EndTurn
from engine.referee.customs import cost_of
from engine.referee.hypothesis import Account
from engine.referee.observation.hands import stock_cost
from engine.referee.observation.model import Model
from engine.referee.observation.seats import Seats
from engine.referee.proposals import priors
from engine.referee.proposals.dealing import open_deal
from engine.referee.proposals.routes import VisitKind
from engine.referee.scans.scan import Cause, Scan
from engine.round import Round
from engine.rules import HouseRule

SAME_ENDING = 6.0  # seconds within which a draw and a press of the button end one turn


class Attribution(NamedTuple):
    cost: float
    player: int | None = None  # none where nothing was played or drawn
    ends_before: int = 0  # turns that ended before the moves
    ends_after: int = 0
    unseen: tuple[int, ...] = ()  # the players whose draw was due, and was not seen
    takes_turn: bool = False  # the player goes on as if it were their turn, and is let
    drew: bool = False  # the hand that was seen
    drawn_king: bool = False  # last of all comes a King, by the player who has just drawn
    fetched: bool = False  # the hand took a card from the stock straight to a pile
    arm: int | None = None  # whose it was

    def adding(self, cost: float, **fields: object) -> Attribution:
        return self._replace(cost=self.cost + cost, **fields)  # type: ignore[arg-type]

    def deed(self, kind: VisitKind) -> str:
        """As the observation model calls it."""
        idle = self.player is None and kind is VisitKind.NOTHING
        return "fetch" if self.fetched else "draw" if self.drew else "no draw, idle" if idle else "no draw, busy"


def attributions(
    account: Account, scan: Scan, model: Model, kind: VisitKind, arms: Sequence[float]
) -> list[Attribution]:
    """The likeliest comes first. `arms` has the density of the scan's arm for each player, if one was seen."""
    if scan.cause is Cause.BUTTON:
        repeats = account.owed is None and scan.t - account.ended_at < SAME_ENDING
        return [Attribution(0.0)] if repeats else [Attribution(0.0, ends_after=1), Attribution(priors.PRESSED_IN_ERROR)]
    if kind in (VisitKind.SLIDES, VisitKind.TURNS_UP):
        fetched = kind is VisitKind.TURNS_UP
        deeds = [
            Attribution(priors.MOVES + cost_of(account.match, HouseRule.KINGS_REPLACED) * fetched, fetched=fetched)
        ]
    elif scan.cause is Cause.GAP:
        return sorted(_unwatched(account.table, scan.unwatched, moves=kind.has_moves), key=_cost)
    else:
        deeds = list(_watched(account, scan, model, kind))
    too_soon = HouseRule.KINGS_REPLACED in account.table.rules and bool(open_deal(account.match).gaps)
    found, at_stock, owners = [], dict[str, float](), dict[object, list[tuple[int | None, float]]]()
    for each in deeds:
        cost = priors.LEAVES_THE_GAP * (too_soon and each.player is not None)
        if not (arms and scan.reach):
            found.append(each.adding(cost))
            continue
        if (deed := each.deed(kind)) not in at_stock:
            at_stock[deed] = stock_cost(scan.reach, deed, kind, model, draws_first=account.table.rules.draws_first)
        if (key := (each.player, each.drew)) not in owners:
            owners[key] = _owners(account.seats, each, arms, scan)
        cost += each.cost + at_stock[deed]
        found += (Attribution(cost - log(chance), *each[1:-1], owner) for owner, chance in owners[key])
    return sorted(found, key=_cost)


def drawn_king_at(account: Account, scan: Scan) -> int:
    """Its place among the events. Scans go by which arm left first, so it may belong before the next player's plays."""
    events, position = account.match.events, len(account.match.events)
    while scan.overlaps and isinstance(event := events[position - 1], Moved) and event.move != EndTurn():
        position -= 1
    return position


def _cost(attribution: Attribution) -> float:
    return attribution.cost


def _watched(account: Account, scan: Scan, model: Model, kind: VisitKind) -> Iterator[Attribution]:
    table, moves, seen = account.table, kind.has_moves, scan.arm is not None
    missed, first = model.cost("drawing hand", "missed"), table.rules.draws_first
    if not (account.seats.deeds or account.match.steps[-1].begun):
        missed = min(missed, priors.FIRST_DRAW_MISSED)
    else:
        missed = -log(exp(-missed) + priors.LAPSE_HIDES_A_DRAW * max(scan.lapse - priors.QUICKEST_DRAW, 0))
    if not moves:
        yield Attribution(priors.IDLES if seen else priors.IDLES_UNSEEN if scan.reach else 0.0)
    late = priors.LATE_DRAW if scan.t - account.ended_at < SAME_ENDING else priors.VERY_LATE_DRAW
    if seen and account.owed is not None and not (first or moves):
        yield Attribution(late, account.owed, drew=True)
    for player in (player for player in range(len(table.players)) if moves and player != table.turn):
        jump = priors.NEXT_JUMPS_IN if (player - 1) % len(table.players) == table.turn else priors.ANOTHER_JUMPS_IN
        yield Attribution(priors.MOVES + (priors.GOES_ON if player == account.jumper else jump), player)
    for turn, now in _turns(account, scan, missed, moves=moves):
        assert now.turn is not None
        owes = first and now.drawn and (account.owed is not None or turn.ends_before > 0 or turn.takes_turn)
        if moves:
            unseen = (now.turn,) * (owes and not now.moved)
            yield turn.adding(priors.MOVES + missed * len(unseen), unseen=turn.unseen + unseen)
        if seen and owes:
            yield turn.adding(priors.MOVES if moves else priors.OPENING_DRAW, drew=True)
        if now.stock and not first and (seen or moves):  # a hand that was missed may have drawn as well
            excused = not now.draws_at_end or (moves and now.rules.drawing is HouseRule.DRAW_ONLY_IF_STUCK)
            cost = priors.MOVES + priors.DRAWS_TOO * (not seen) if moves else priors.ACTS + _ending(account, now)
            yield turn.adding(cost + priors.NEEDLESS_DRAW * excused, ends_after=1, drew=seen)
        if kind in (VisitKind.KING, VisitKind.MOVES_AND_KING):
            yield from _drawn_kings(account, scan, turn, now, alone=kind is VisitKind.KING)


def _turns(account: Account, scan: Scan, missed: float, *, moves: bool) -> Iterator[tuple[Attribution, Round]]:
    """Whose turn it may be by now, and the table as it then is."""
    table, match, count = account.table, account.match, len(account.table.players)
    if (jumper := account.jumper) is not None and not moves:
        yield Attribution(priors.GOES_ON, jumper, takes_turn=True), table.with_turn(jumper)
    # With no seat known from before, the starter is whoever is seen first.
    if account.seats.deeds == account.first_seats.deeds and account.first_seats.bearings and not match.steps[-1].begun:
        guessed = isinstance(match.events[-1], Position)
        for player in (player for player in range(count) if player != table.turn):
            cost = 0.0 if guessed else priors.ANOTHER_STARTER + log(count - 1)
            yield Attribution(cost, player, takes_turn=True), table.with_turn(player)
    turn, owed = Attribution(0.0, table.turn), account.owed
    for ends in range(1, count + table.rules.draws_first + 1):
        yield turn, table
        assert table.turn is not None
        due = table.draws_at_end or (owed == table.turn and table.drawn and not table.moved)
        # Those who have played may forget to draw, and an arm that is still in may be drawing now.
        meanwhile = priors.DRAWS_MEANWHILE * (scan.accompanied and moves and ends == 1)
        cost = _ending(account, table) - due * log(exp(-missed) + priors.FORGETS_TO_DRAW * table.moved + meanwhile)
        unseen, table = turn.unseen + (table.turn,) * (due and not meanwhile), table.force(EndTurn())
        turn, owed = turn.adding(cost, player=table.turn, ends_before=ends, unseen=unseen), table.turn


def _ending(account: Account, table: Round) -> float:
    opens_round = not account.match.steps[-1].begun
    return priors.ENDS_TURN if table.moved else priors.PASSES_FIRST if opens_round else priors.PASSES


def _drawn_kings(account: Account, scan: Scan, turn: Attribution, now: Round, *, alone: bool) -> Iterator[Attribution]:
    king = turn.adding(cost_of(account.match, HouseRule.DRAWN_KING_AT_ONCE), drawn_king=True)
    fetched = king.adding(priors.KING_FROM_THE_STOCK, drew=True, fetched=True)
    before = now if turn.ends_before else account.match.steps[drawn_king_at(account, scan)].round
    if alone and before and before.just_drew is not None and not turn.takes_turn:
        yield king.adding(priors.KING_AFTER_A_GLANCE, player=before.just_drew)
        if scan.arm and before.just_drew == account.owed:  # the button, or the next player's card, has ended the turn
            yield fetched.adding(priors.LATE_DRAW, player=account.owed)
    if scan.arm and now.draws_at_end:
        yield fetched.adding(priors.ACTS + _ending(account, now), ends_after=1)


def _owners(seats: Seats, deed: Attribution, arms: Sequence[float], scan: Scan) -> list[tuple[int | None, float]]:
    """The player's own arm and the likeliest helpers', each with the chance of the arm that was seen."""
    if (player := deed.player) is None:
        return [(None, 1.0)]
    mistaken = priors.ARMS_CONFUSED if scan.crowded else priors.ANOTHER_DRAWS if deed.drew else priors.ANOTHER_PLAYS
    if scan.reach and scan.reach.lapsed:
        mistaken = priors.ARM_UNSEEN
    if scan.beside:
        mistaken *= 1 + priors.THE_ARM_BESIDE * (seats.densities(scan.beside)[player] - 1)
    others = (other for other in range(len(arms)) if other != player)
    chances = {helper: mistaken + seats.chance_of_help(helper, player, draws=deed.drew) for helper in others}
    helpers = [(helper, chance * arms[helper]) for helper, chance in chances.items()]
    best = max(chance for _, chance in helpers)
    own = max(1 - sum(chances.values()), 0.05) * arms[player]
    return [(player, own), *(each for each in helpers if each[1] > best / 2)]


def _unwatched(table: Round, seconds: float, *, moves: bool) -> Iterator[Attribution]:
    """Any number of turns may have gone by, before the moves and after them."""
    assert table.turn is not None
    count, busy = len(table.players), priors.PLAYS_ON * (1 - exp(-max(seconds, 0.1) / priors.SECONDS_A_MOVE))

    def turns(ends: int) -> float:
        return -log(busy * priors.TURN_MOVES_ON / (count - 1) if ends else 1 - busy * priors.TURN_MOVES_ON)

    for after in range(count):
        if not moves:
            yield Attribution(-log(busy * priors.ONLY_A_PASS**after if after else 1 - busy), ends_after=after)
        for before in range(count if moves else 0):
            yield Attribution(turns(before) + turns(after) - log(busy), (table.turn + before) % count, before, after)
