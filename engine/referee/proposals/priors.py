"""What people do at a card table. These are stated and not fitted, since the simulator's players are not people."""

from math import log


def _cost(chance: float) -> float:
    return -log(chance)


# What a visit of a hand is for.
IDLES, ACTS, MOVES, OPENING_DRAW = _cost(0.3), _cost(0.7), _cost(0.45), _cost(0.7)
IDLES_UNSEEN = _cost(0.05)  # somebody hides a pile, with no hand to be seen, and does nothing to it
GOES_ON, DRAWS_TOO = _cost(0.3), _cost(0.2)  # to another move under the same arm; or to the stock, unseen
OVER_A_FOUL = _cost(0.04)  # play goes on, though a foul has just been made

# From one turn to another.
ENDS_TURN, PASSES, PASSES_FIRST = _cost(0.36), _cost(0.36), _cost(0.15)  # after a play, with none, and in the first
NEXT_JUMPS_IN, ANOTHER_JUMPS_IN = _cost(0.0012), _cost(0.006)  # one particular player, out of turn
ANOTHER_STARTER, PRESSED_IN_ERROR = _cost(0.2), _cost(0.03)
FORGETS_TO_DRAW, DRAWS_MEANWHILE = 0.004, 0.08
FIRST_DRAW_MISSED = _cost(0.1)  # the stock has only just been put down, and the dealer's arms are about
QUICKEST_DRAW, LAPSE_HIDES_A_DRAW = 0.25, 0.3  # seconds of lost frames; and the chance for each second beyond
NEEDLESS_DRAW = _cost(0.02)  # where the rules give none
LATE_DRAW, VERY_LATE_DRAW = _cost(0.8), _cost(0.02)  # for a turn that has already been counted as over
CHANGED_SEATS = _cost(0.05)  # since the last round, or from what the host has said

# Another arm acts for a player, with no habit of helping: by the camera's mistake where two were in, or just once.
ARMS_CONFUSED, ANOTHER_DRAWS, ANOTHER_PLAYS = 0.015, 5e-4, 3e-5
ARM_UNSEEN = 0.06  # the same where frames were lost, and the nearest hand was taken for the doer
THE_ARM_BESIDE = 0.7  # the share of such mistakes that are for an arm which was seen over the same pile

# The end of a round.
MISCOUNTED, MISGUESSED = _cost(0.004), _cost(0.2)  # a hand is one out, and the same where counts were guessed
PLAYS_AFTER_THE_WIN, TIDIES_AFTER_THE_WIN = _cost(5e-4), _cost(0.1)  # a card that fits, and any other deed

# One particular move, among all that a hand might make.
CARD_ON_PILE, KING_IN_CORNER, CARD_IN_GAP = _cost(0.2), _cost(0.08), _cost(0.03)
PILE_ON_PILE, PART_ON_PILE = _cost(0.5), _cost(0.05)
WRONG_CARD, TEMPTING_PILE, WRONG_PILE = _cost(3e-4), _cost(1e-3), _cost(3e-5)
MENDS, MENDS_ALLOWED, TAKES_BACK = _cost(0.9), _cost(0.05), _cost(0.005)

# Kings that go to a corner by a family's rule.
TURNED_UP = _cost(1 / 26)  # one particular card from the stock
# Against KING_IN_CORNER: that the drawn card is that King, and is laid by the next visit or by the same one.
KING_AFTER_A_GLANCE, KING_FROM_THE_STOCK = _cost(0.3), _cost(0.2)
LEAVES_THE_GAP = _cost(0.005)  # play begins, though the rule has a card turned up for a King

# What the account itself may have got wrong.
UNSEEN_TOUCH = _cost(0.12)  # an earlier hand laid one more card than its halt suggested
MISREMEMBERED = _cost(1e-5)  # a card of which no legible looks are left
TURNS_ILLEGIBLE = _cost(0.15)  # a top card that has read well and stays, against a new one
UNEXPLAINED = _cost(3e-5)
UNEXPLAINED_SPOT, UNEXPLAINED_CARD = _cost(0.2), _cost(1 / 26)  # for each that it changes, or brings from nowhere

# At a table that is not watched.
PLAYS_ON, SECONDS_A_MOVE = 0.6, 5.0  # the other tables wait for the referee
TURN_MOVES_ON = 0.25
ONLY_A_PASS = 0.02  # for each turn: that play went on, and no card was laid in all that time
