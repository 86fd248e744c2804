"""The guided first round: a class, or one learner, against Bo.

The words are scripted, and say "you", which suits both. Every table and ruling is the engine's.
"""

from functools import cache
from typing import NamedTuple

from engine.cards import Card, parse_cards
from engine.events import Deal, Fate, Moved
from engine.match import Match
from engine.moves import SPOTS, EndTurn, Move, Play, Shift, Spot, parse_move
from engine.round import Round
from engine.summary import summarise
from webui.classroom.ports import Json
from webui.classroom.rulings import ruling

CLASS = 0
DEAL, HAND, DRAW = "9S 4D JC 7C", "KS QD 10D 8H 5H 3S 2C", "9C"
CORNERS = tuple(spot for spot in SPOTS if spot.is_corner)


class Step(NamedTuple):
    title: str
    text: str
    moves: str = ""  # {any} is whichever corner the class picks, {ours} is its King's, and {bos} is another
    then: str = ""  # said once they are made


STEPS = (
    Step(
        "Kings in the Corner",
        "Everybody gets seven cards. Four more are turned up around the stock, which lies face down in the middle. "
        "The corners start empty. The first to play all their cards wins.",
    ),
    Step("One lower, the other colour", "That is how a card goes on a pile. What fits on the black 9?", "8H>N"),
    Step("The corner rule", "The corners are empty. May your 5 go there? Try it.", "5H>{any}", "So it comes back."),
    Step("Only a King starts a corner", "You hold one card that may go there. Which?", "KS>{any}"),
    # Before the Queen is down, since the Jack's pile would be a second right answer.
    Step("A whole pile can move", "Its bottom card must fit on another pile. Which one can move?", "W>N"),
    Step("A gap takes any card", "An empty side is not a corner. Put your 5 there.", "5H>W"),
    Step("Corners are piles too", "Cards run down from King to Ace. What fits on your black King?", "QD>{ours}"),
    Step("A turn ends with a draw", "You could play on, but no play is forced. Take a card from the stock.", "end"),
    Step(
        "Watch Bo",
        "Bo is the other player, and puts a black 6 on the black 7. Legal or foul?",
        "6S>N",
        "Bo takes it back.",
    ),
    Step("Bo tries a corner", "Bo moves the Jack to an empty corner. Legal or foul?", "S>{bos}", "Back it goes."),
    Step("Bo tries again", "Bo puts a red King in that corner, and draws. Legal or foul?", "KH>{bos} end"),
    Step("Your turn", "One pile can move, and leave you a gap. Which?", "S>{ours}"),
    Step("Can you go out?", "All four of your cards can go in this turn. Which pile takes the 10?", "10D>{ours}"),
    Step("Three to go", "Which pile takes your 9?", "9C>{ours}"),
    Step("Two to go", "And which takes the 3?", "3S>E"),
    Step("The last card", "The 2 fits on no pile. Where can it go?", "2C>S", "Your hand is empty. You win!"),
    Step(
        "Remember the corners",
        "Only a King from the hand starts a corner. No other card, no pile, and not even a King that was turned up "
        "in the deal.",
    ),
)


@cache
def first_rounds() -> dict[str, list[Json]]:
    """The round as it goes for each corner that the class may give its King."""
    return {corner.value: _pages(corner) for corner in CORNERS}


def _pages(ours: Spot) -> list[Json]:
    match, hand = Match(("The class", "Bo")).apply(Deal(parse_cards(DEAL))), list(parse_cards(HAND))
    bos = CORNERS[CORNERS.index(ours) - 1]
    pages: list[Json] = []
    for step in STEPS:
        table = match.round
        assert table is not None
        page: Json = {"title": step.title, "text": step.text, "before": _scene(match, hand), "move": None}
        pages.append(page)
        if not step.moves:
            continue
        turns = [step.moves.format(any=corner, ours=ours, bos=bos).split() for corner in (ours, *CORNERS)]
        outcomes = {words[0]: _played(match, hand, [parse_move(word) for word in words]) for words in turns}
        move = turns[0][0]
        page |= {"move": move, "then": step.then, "tries": None}
        page["answers"] = {
            answer: {"ruling": ruling(table, parse_move(answer)), **_scene(*after)}
            for answer, after in outcomes.items()
        }
        if table.turn == CLASS:
            page["tries"] = {str(each): ruling(table, each) for each in _moves(table, hand)}
        if table.judge(parse_move(move)) is None:
            match, hand = outcomes[move]
    return pages


def _played(match: Match, hand: list[Card], moves: list[Move]) -> tuple[Match, list[Card]]:
    assert match.round is not None
    seat = match.round.turn
    assert seat is not None
    left = [card for card in hand if not (isinstance(moves[0], Play) and moves[0].card == card)]
    left += [Card.parse(DRAW)] if seat == CLASS and EndTurn() in moves else []
    return match.apply(*(Moved(seat, move, Fate.LYING) for move in moves)), left


def _scene(match: Match, hand: list[Card]) -> Json:
    return {"table": summarise(match), "hand": [str(card) for card in hand]}


def _moves(table: Round, hand: list[Card]) -> list[Move]:
    """All that can be tried on the page."""
    plays = [Play(card, to) for card in hand for to in SPOTS]
    shifts = [Shift(source, to) for source in SPOTS for to in SPOTS if table.pile(source) and to is not source]
    return [*plays, *shifts, EndTurn()]
