"""Which move the staged table makes, and from what position. It all follows from the seed."""

from dataclasses import dataclass
from random import Random

from engine.cards import DECK, KING, Card, Suit
from engine.events import Moved
from engine.fouls import Reason
from engine.hints.strategies import greedy
from engine.match import Match
from engine.moves import SIDES, SPOTS, EndTurn, Move, Play
from engine.record import read_record, write_record
from engine.round import Round
from vision.simulator import Director, Stage, StageError
from webui.classroom.ports import Order, Pick

# Not among them: a play after the win, and a move from an empty spot, where there is nothing to see.
FOULS = tuple(reason for reason in Reason if reason not in (Reason.ROUND_OVER, Reason.EMPTY_PILE))
SURPRISES = tuple(reason for reason in FOULS if reason not in (Reason.OUT_OF_TURN, Reason.CARD_ON_TABLE))
HANDS_TRIED = 30


@dataclass(frozen=True)
class Shot:
    match: Match
    player: int
    move: Move
    set_back: bool = False  # to the opening, since the table that was asked for allows no such move

    @property
    def table(self) -> Round:
        assert self.match.round is not None
        return self.match.round

    @property
    def afterwards(self) -> Match:
        """A foul is taken back."""
        legal = self.table.reason(self.move, self.player) is None
        return self.match.apply(Moved(self.player, self.move)) if legal else self.match


def opening(seed: int) -> Match:
    """One circle into a round, ready for every foul: a King on a side, a gap, and a pile that could split."""
    rng = Random(f"opening {seed}")
    red = rng.random() < 0.5
    ours, theirs = (rng.sample([suit for suit in Suit if suit.red == colour], 2) for colour in (red, not red))
    rank, sides = rng.randint(5, 10), rng.sample(SIDES, len(SIDES))
    long, twin, king, gap = sides
    dealt = (Card.of(rank, ours[0]), Card.of(rank, ours[1]), Card.of(KING, theirs[0]), Card.of(rank - 2, ours[0]))
    corner = rng.choice([spot for spot in SPOTS if spot.is_corner])
    return read_record(
        f"""players: Ann, Bo, Cy
        deal: {" ".join(f"{spot}={card}" for spot, card in zip((long, twin, king, gap), dealt, strict=True))}
        Ann: {Card.of(rank - 1, theirs[0])}>{long} {gap}>{long} end
        Bo: {Card.of(KING, ours[0])}>{corner} end
        Cy: {Card.of(KING - 1, theirs[1])}>{corner} end
        Ann: {Card.of(KING - 2, ours[1])}>{corner}"""
    )


def in_play(match: Match | None, seed: int) -> Match:
    """The table on which the next move is made: the opening, once a round is over."""
    return opening(seed) if match is None or match.round is None or match.round.over else match


def choose_shot(order: Order) -> Shot:
    match, wish = in_play(order.match, order.seed), order.wish
    assert match.round is not None
    if not isinstance(wish, Reason | Pick):
        return Shot(match, match.round.turn or 0 if order.player is None else order.player, wish)
    rng = Random(f"{order.seed} {order.number} {write_record(match)}")
    if wish is Pick.SURPRISE and rng.random() < 0.55:
        fouls = (_foul(match, reason, rng) for reason in rng.sample(SURPRISES, len(SURPRISES)))
        return next(filter(None, fouls), None) or _legal(match, rng)
    if isinstance(wish, Pick):
        return _legal(match, rng)
    if wish not in FOULS:
        raise StageError(f"a camera has nothing to see in the foul {wish}")
    start = opening(order.seed)
    # Only from the opening is it sure that the referee can have learned every seat.
    shot = None if wish is Reason.OUT_OF_TURN else _foul(match, wish, rng)
    shot = shot or _foul(start, wish, rng)
    assert shot is not None
    return Shot(shot.match, shot.player, shot.move, set_back=shot.match != match)


def _unseen(table: Round) -> list[Card]:
    return [card for card in DECK if not table.on_table(card)]


def _legal(match: Match, rng: Random) -> Shot:
    """A player with nothing to play ends their turn off camera."""
    for _ in range(HANDS_TRIED):
        table = match.round
        assert table is not None
        seat, unseen = table.turn or 0, _unseen(table)
        move = greedy(match, tuple(rng.sample(unseen, min(table.hands[seat], len(unseen)))), rng)[0]
        if not isinstance(move, EndTurn) and not (table.played_card and rng.random() < 0.5):
            break
        match = match.apply(Moved(seat, EndTurn()))
    return Shot(match, match.round.turn or 0 if match.round else seat, move)


def _foul(match: Match, reason: Reason, rng: Random) -> Shot | None:
    table = match.round
    assert table is not None
    if reason is Reason.CARD_ON_TABLE:
        plays = [Play(card, to) for card in table.table_cards() for to in SPOTS if to is not table.find(card)]
        fitting = [play for play in plays if (top := table.top(play.to)) and play.card.fits_on(top)]
        return Shot(match, table.turn or 0, rng.choice(fitting or plays))
    stage = Stage(match.players)
    stage.match = match
    for _ in range(HANDS_TRIED):
        options = Director(stage, seed=rng.getrandbits(32)).fouls().get(reason, [])
        if options := [option for option in options if _tempting(table, option[1], reason)]:
            cards = [option for option in options if isinstance(option[1], Play) and rng.random() < 0.8]
            return Shot(match, *rng.choice(cards or options))
    return None


def _tempting(table: Round, move: Move, reason: Reason) -> bool:
    """A 2 on a Queen is no test of a class."""
    if reason is not Reason.WRONG_RANK or not isinstance(move, Play):
        return True
    top = table.top(move.to)
    return top is not None and top.red != move.card.red and -1 <= top.rank - move.card.rank <= 2
