"""A person's changes to a match. Each changes the event that it is about, and the later ones are judged again."""

from engine.cards import DECK, first_repeat
from engine.events import Deal, DropRule, Event, Fate, Leftovers, Moved, Position, SetHand, SetPoints
from engine.game.card_mends import with_card_corrected, with_foul_misread
from engine.game.commands import (
    AddDraw,
    CorrectCard,
    FoulAnswer,
    MakeMove,
    Mend,
    Played,
    Record,
    SetRule,
    SettleFoul,
    TakeWinBack,
)
from engine.game.move_mends import with_foul_in_turn, with_missed_draw, with_missed_play, with_move, with_play
from engine.game.refusals import Refusal, check_player, table_of
from engine.match import Match
from engine.rejudging import cards_astray, counts_given
from engine.rules import DRAW_RULES


def mended(match: Match, command: Mend) -> Match:
    """Raises a Refusal, or ImpossibleError. Only a count that is set outright can leave the deck incomplete."""
    after = _carried_out(match, command)
    was, now = match.round, after.round
    if was and now and not isinstance(command, Record):
        if (repeat := first_repeat(now.table_cards())) and not first_repeat(was.table_cards()):
            raise Refusal(f"That would put the {repeat.name} on the table twice.")
        if cards_astray(now) and not cards_astray(was):
            raise Refusal("The cards would no longer add up to a deck. Undo back to the mistake instead.")
    return after


def _carried_out(match: Match, command: Mend) -> Match:
    match command:
        case Record(event, round_number):
            return _with_event(match, event, round_number)
        case Played(move, player):
            return with_move(match, move) if player is None else with_play(match, player, move)
        case TakeWinBack():
            return _with_a_card_left(match)
        case MakeMove(move, player):
            return with_move(match, move) if player is None else with_missed_play(match, player, move)
        case AddDraw(player):
            return with_missed_draw(match, player)
        case CorrectCard(spot, place, card):
            return with_card_corrected(match, spot, place, card)
        case SettleFoul(answer, card):
            if not match.lying:
                raise Refusal("No foul is waiting for an answer.")
            if answer is FoulAnswer.MISREAD:
                return with_foul_misread(match, match.lying[-1], card)
            if answer is FoulAnswer.IN_TURN:
                return with_foul_in_turn(match, match.lying[-1])
            fate = Fate.ALLOWED if answer is FoulAnswer.ALLOW else Fate.TAKEN_BACK
            return match.settled(match.lying[-1].position, fate)
        case SetRule(rule, on):
            if on:
                return match.drawing(rule) if rule in DRAW_RULES else match.adopting(rule)
            return match.apply(DropRule(rule)) if rule in match.rules_now else match


def _with_event(match: Match, event: Event, round_number: int | None) -> Match:
    if round_number not in (None, match.round_number):
        if not (round_number and 0 < round_number < match.round_number and isinstance(event, Leftovers | SetPoints)):
            raise Refusal(f"Round {round_number} has no points that could be changed.")
        ended = match.before_round(round_number + 1)
        return _with_event(ended, event, None).extended(match.events[len(ended.events) :])
    if isinstance(event, Deal | Position):
        if match.played_out and match.uncounted and table_of(match).over:
            raise Refusal("That was the last round. Count the cards that are left, to see who has won the match.")
        return match.dealing(event)
    if isinstance(event, SetHand):
        return _with_count(match, event)
    if isinstance(event, Leftovers):
        _check_leftovers(match, event)
    if isinstance(event, SetPoints):
        _check_points(match, event)
    return match.apply(event)


def _with_count(match: Match, event: SetHand) -> Match:
    """It replaces a count that was set a moment ago, or that ended the round, so the turn stays where it was."""
    for position in reversed(range(match.round_start, len(match.events))):
        earlier = match.events[position]
        if isinstance(earlier, Moved):
            break
        if isinstance(earlier, SetHand) and earlier.player == event.player:
            if earlier.count == 0 or position == len(match.events) - 1:
                match = match.rewritten(match.events[:position] + match.events[position + 1 :])
            break
    changed = match.apply(event)
    return match if changed.round == match.round else changed


def _with_a_card_left(match: Match) -> Match:
    """Unless a card was missing anyway, it is one that the stock, or else the fullest hand, had too many."""
    winner = table_of(match).winner
    if winner is None:
        raise Refusal("Nobody has gone out.")
    match = _with_count(match, SetHand(winner, 1))
    table = table_of(match)
    return match.extended(counts_given(table, winner, table.hands[winner], laid=int(cards_astray(table) > 0)))


def _check_points(match: Match, event: SetPoints) -> None:
    match.apply(event)  # for its own refusals, which come first
    held, scoring = table_of(match).hands[event.player], match.scoring
    points = sorted(scoring.penalty([card]) for card in DECK)
    least, most = sum(points[:held]), sum(points[::-1][:held])
    if scoring.needs_cards and not least <= event.points <= most:
        cards = f"{held} card{' scores' if held == 1 else 's score'}"
        raise Refusal(f"{cards} {least} to {most}, not {event.points}. If that count is wrong, correct it first.")


def _check_leftovers(match: Match, event: Leftovers) -> None:
    check_player(match, event.player)
    table, name = table_of(match), match.players[event.player]
    match.apply(event)  # for its own refusals, which come first
    if len(event.cards) != (held := table.hands[event.player]):
        cards = f"{held} card{'' if held == 1 else 's'}"
        raise Refusal(f"{name} has {cards} left, not {len(event.cards)}. If that count is wrong, correct it first.")
    others = {seat: cards for seat, cards in match.leftovers.items() if seat != event.player}
    for seat, theirs in others.items():
        if repeat := first_repeat((*theirs, *event.cards)):
            raise Refusal(f"The {repeat.name} has been counted for {match.players[seat]} already.")
