"""Seeded rounds played at a SightedTable, by players who hurry, fidget and make mistakes."""

import random
from collections import Counter

from engine.cards import DECK, KING
from engine.moves import SPOTS, EndTurn, Play, Shift
from engine.referee import Kind
from engine.round import Round
from engine.rules import HouseRule
from tests.engine.referee.sighted_table import SightedTable

PATIENCE = 10  # visits, about a minute
RULES = ("", "", "", "", *(rule.value for rule in HouseRule))


def play_noisy_round(seed, wrong=0.02, missing=0.05):
    """Counts of what was staged and what the referee made of it."""
    rng = random.Random(seed)
    names = ["Ann", "Bo", "Cy", "Di", "Ed"][: rng.randint(2, 5)]
    fan, rules = rng.choice(["open", "open", "ends", "squared"]), rng.choice(RULES)
    table = SightedTable(" ".join(names), rules, fan=fan, wrong=wrong, missing=missing, seed=seed, can_ask=False)
    stock = rng.sample(DECK, len(DECK))
    true = Round.deal(names, [stock.pop() for _ in range(4)], table.match.rules)
    table.deal(" ".join(str(pile[0]) for pile in true.piles[:4]))
    table.look(seconds=1.5)
    hands, staged = [[] for _ in names], []
    if true.drawn:
        table.play("end", names[0])
    while not true.over:
        hand, name, pause = hands[true.turn], names[true.turn], rng.uniform(0.8, 2.2)
        hand += [stock.pop() for _ in range(true.hands[true.turn] - len(hand))]
        luck = rng.random()
        if luck < 0.08:
            table.visit({rng.choice(SPOTS)}, rng.choice(names), pause=pause, seconds=rng.uniform(0.5, 3))
        elif luck < 0.15 and len(hand) > 1:
            staged += _foul(table, true, hand, rng)
        else:
            true = _visit(table, true, hand, name, pause, rng)
    table.look(seconds=3)
    for _ in range(PATIENCE):  # nobody answers, so it has to come round to the table by itself
        if table.referee.question or Kind.UNSURE in table.verdicts[-2:] or _is_behind(table.round, true):
            table.visit(set(), pause=6)
    called = [(call.player, _plain(call.move)) for _, call in table.calls if call.foul]
    piles = [[card.kind for card in pile] for pile in true.piles]
    seen = [[card.kind for card in pile] for pile in table.round.piles]
    behind = _is_behind(table.round, true)
    return Counter(
        rounds=1,
        fouls=len(staged),
        caught=(Counter(staged) & Counter(called)).total(),
        false_alarms=(Counter(called) - Counter(staged)).total(),
        questions=len(table.questions),
        early_wins=behind and table.round.over,
        stuck=behind and not table.round.over,
        exact=seen == piles and (table.round.hands, table.round.winner) == (true.hands, true.winner),
    )


def _is_behind(known, true):
    tops = ([[card.kind for card in pile[-1:]] for pile in each.piles] for each in (known, true))
    return next(tops) != next(tops)


def _visit(table, true, hand, name, pause, rng):
    moves, seat = [], true.turn
    while not moves or (true.turn == seat and rng.random() < 0.35):
        move = _choose(true, hand, rng)
        if isinstance(move, EndTurn) and (true.rules.draws_first or not true.draws_at_end):
            if moves:
                break
            after = true.play(move)
            if after.stock < true.stock:
                table.play("end", true.players[after.turn], pause=pause)
            return after
        if isinstance(move, Play):
            hand.remove(move.card)
        moves.append(move)
        true = true.play(move)
    table.play(moves, name, pause=pause)
    return true


def _choose(true, hand, rng):
    plays = true.legal_plays(hand)
    kings = [play for play in plays if play.card.rank == KING and play.to.is_corner]
    shifts = [shift for shift in true.legal_shifts() if shift.from_card is None]
    return rng.choice(kings or shifts or [play for play in plays if true.pile(play.to)] or plays or [EndTurn()])


def _foul(table, true, hand, rng):
    source, to = rng.sample(SPOTS, 2)
    moves_pile = rng.random() < 0.3 and true.pile(source) and not true.moved
    move = Shift(source, to) if moves_pile else Play(rng.choice(hand), to)
    if true.reason(move) is None:
        return []
    name = true.players[true.turn]
    table.play([move], name, pause=rng.uniform(3, 5))
    table.lift(to, len(true.pile(source)) if moves_pile else 1, source if moves_pile else None, by=name, pause=1.5)
    return [(true.turn, _plain(move))]


def _plain(move):
    """A suit that was never seen does not make it another foul."""
    return (move.card.kind, move.to) if isinstance(move, Play) else move
