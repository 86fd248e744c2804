"""What the value net is shown: the outlook, which a turn cannot change, and the way that the turn ends."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.hints.beliefs import Tells, expected_cards, guessed_hands
from engine.hints.packed import (
    KINGS,
    NEXT_RANK,
    ONES,
    RANKS,
    Bools,
    Floats,
    Ints,
    Positions,
    counts,
    present,
    surplus,
    total,
)
from engine.hints.styles import SHOWS_ITSELF_AFTER, Style, feared_styles, likely_styles
from engine.moves import SIDES
from engine.rules import MAX_PLAYERS

OPPONENTS = MAX_PLAYERS - 1
OUTLOOK_WIDTH, ENDING_WIDTH = 143, 210
_BELIEFS = 4
_MAY_BE_SHREWD = 0.03


class Outlook(NamedTuple):
    """All that a player knows in their turn. Nothing here depends on a card that they cannot see."""

    start: Positions
    stock: Ints
    must_play_kings: Bools
    must_play_a_card: Bools
    draws_only_if_stuck: Bools
    beliefs: Floats  # by chain and rank: held by the next player, by the rest, by those nearly out; drawn next
    guesses: Ints  # at the next player's hand, and at a later one's
    inputs: Floats  # by chain
    wary_inputs: Floats  # what a turn is chosen by: the same, with the styles that are most to be feared
    has_played: Bools  # a hint may be asked for in the middle of a turn

    @classmethod
    def of(
        cls,
        start: Positions,
        unseen: Ints,
        stock: Ints,
        sizes: Ints,
        tells: Tells,
        silence: Ints,
        forced: Bools,
        if_stuck: Bools,
    ) -> Outlook:
        """`sizes` and `tells` are those of four opponents, clockwise, with no cards for an empty seat.

        `silence` is the player's own.
        """
        seated = sizes > 0
        styles = likely_styles(tells.evidence, seated)
        held, drawn = expected_cards(unseen, sizes, tells, styles)
        nearness = seated / np.maximum(sizes, 1)
        urgent = (held * nearness[:, :, None]).sum(axis=1)
        planes = np.stack([held[:, 0], held[:, 1:].sum(axis=1), 3 * urgent, 8 * drawn], axis=2)
        beliefs = planes.reshape(-1, 2, RANKS, _BELIEFS).astype(np.float32)
        left = counts(unseen).reshape(-1, 2, RANKS)
        habits = (np.minimum(tells.surprises, 2) / 2, np.minimum(tells.played, 8) / 8, np.minimum(tells.turns, 6) / 6)
        draws_left = stock / (1 + seated.sum(axis=1))
        shared = np.column_stack(
            [
                *(seated, sizes / 10, 2 * nearness, *(habit * seated for habit in habits), 2 * nearness.max(axis=1)),
                *(draws_left / 10, np.minimum(draws_left, 3) / 3, stock == 0, start.kings_move, forced, if_stuck),
                (tells.surprises * seated).any(axis=1),
            ]
        )
        parts = [beliefs.reshape(len(stock), 2, -1), left > 0, left > 1, _for_both_chains(shared)]
        inputs, wary_inputs = (
            np.concatenate([*parts, _players(believed, silence)], axis=2, dtype=np.float32)
            for believed in (styles, feared_styles(styles))
        )
        guesses = guessed_hands(unseen, held, sizes)
        overdue = (silence >= SHOWS_ITSELF_AFTER) & (styles[:, :, Style.SHREWD].max(axis=1) > _MAY_BE_SHREWD)
        must_play, has_played = overdue | (stock == 0), np.zeros(len(stock), dtype=bool)
        return cls(start, stock, forced, must_play, if_stuck, beliefs, guesses, inputs, wary_inputs, has_played)

    def plays_a_card(self, rows: Ints, endings: Positions) -> Bools:
        return np.asarray(self.has_played[rows] | (endings.hand != self.start.hand[rows]))

    def draws(self, rows: Ints, endings: Positions) -> Bools:
        excused = self.draws_only_if_stuck[rows] & self.plays_a_card(rows, endings)
        return np.asarray((self.stock[rows] > 0) & ~excused)


def ending_inputs(endings: Positions, beliefs: Floats, guesses: Ints, draws: Bools) -> Floats:
    hand, wanted, homeless, places = endings.hand, endings.wanted(), endings.homeless(), endings.places()
    has_place = present(surplus(places, hand + endings.bottoms)) | KINGS
    gives_home = present(homeless) << NEXT_RANK & ONES
    frees_gap = present(endings.bottoms) << NEXT_RANK & ONES
    sets = [cards | (cards >> 1 & ONES) for cards in (hand, endings.tops, endings.bottoms, homeless)]
    planes = _by_chain([*sets, endings.reachable() | has_place << 1])
    # How much of each kind of card that matters is expected in each place.
    telling = [wanted | KINGS, has_place & gives_home, ONES & ~(has_place | gives_home), frees_gap, gives_home]
    masks = _by_chain([*telling, present(hand) & wanted]).reshape(len(hand), 2, -1, 32)[..., : 2 * RANKS : 2]
    stakes = (masks.astype(np.float32) @ beliefs).reshape(len(hand), 2, -1) / 2
    spots_needed, size, gaps = total(homeless), total(hand), endings.gaps()
    shared = np.column_stack(
        [
            spots_needed[:, None] > np.arange(2, 9),
            *(endings.gap_in_reach(), endings.can_go_out(), gaps > 0, gaps > 1),
            present(endings.movable()) & (wanted | KINGS) != 0,
            *(size / 10, 1 / np.maximum(size, 1), total(surplus(hand, places | 2 * KINGS)) / 4, draws),
            _threats(endings, guesses),
        ]
    )
    return np.concatenate([planes, stakes, _for_both_chains(shared)], axis=2, dtype=np.float32)


def _players(styles: Floats, silence: Ints) -> Floats:
    usual = styles.sum(axis=1) / styles.sum(axis=(1, 2))[:, None]
    waited = silence[:, None] >= np.arange(SHOWS_ITSELF_AFTER + 1)
    return _for_both_chains(np.column_stack([styles.reshape(len(styles), -1), usual, waited]))


def _threats(endings: Positions, guesses: Ints) -> Floats:
    """How near the guessed hands would be to going out on each table that is left to them."""
    theirs = Positions(guesses.transpose(2, 1, 0).copy(), *endings[1:])
    spots_needed, has_a_start = total(theirs.homeless()), theirs.has_a_start()
    room = spots_needed <= len(SIDES)
    signs = [room & has_a_start, room, has_a_start, (spots_needed <= len(SIDES) + 1) & has_a_start, spots_needed / 8]
    return np.concatenate([sign.mean(axis=0, dtype=np.float32) for sign in signs]).T


def _by_chain(words: list[Ints]) -> NDArray[np.uint8]:
    halves = np.stack(words, axis=1).astype("<i8", copy=False).view("<i4").reshape(len(words[0]), len(words), 2)
    return np.unpackbits(halves.transpose(0, 2, 1).copy().view(np.uint8), axis=-1, bitorder="little")


def _for_both_chains(shared: NDArray[np.float64]) -> Floats:
    return np.broadcast_to(shared.astype(np.float32)[:, None], (len(shared), 2, shared.shape[1]))
