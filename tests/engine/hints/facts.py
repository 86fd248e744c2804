"""Reads a review's reason back, and checks each sentence with the rulebook alone."""

import re
from collections import Counter

from engine.cards import DECK, KING
from engine.hints.lines import Line, all_lines
from engine.moves import CORNERS, SIDES, Play
from engine.naming import landing, pile_name

NAMED = {card.name: card for each in DECK for card in (each, each.kind)}
CARD = "|".join(NAMED)
PARTS = {
    "CARDS": rf"((?:{CARD})(?: (?:or|and|and the) (?:{CARD}))?)",
    "CARD": f"({CARD})",
    "PILE": r"(the .+?'s? pile)",
    "WHO": r"(\w+)",
    "WHERE": r"(on the .+?)",
    "NUMBER": r"(\d+|none)",
    "OTHER": "(?:[Tt]he better turn|[Tt]his try)",
}
CHECKS = {}


def checked(reason, start, played, better):
    """The template of each sentence, and whether it is true. One that is not known here is not."""
    return [_checked(sentence, Turns(start, played, better)) for sentence in re.split(r"(?<=\.) ", reason)]


def _checked(sentence, turns):
    for template, check in CHECKS.items():
        if found := re.fullmatch(re.sub("|".join(PARTS), lambda part: PARTS[part[0]], template), sentence):
            return template, bool(check(turns, *found.groups()))
    return sentence, False


def says(template):
    return lambda check: CHECKS.setdefault(template, check)


def cards(text):
    return [NAMED[name] for name in re.findall(CARD, text)]


def unseen(line):
    return set(DECK) - {*line.hand, *line.table.table_cards()}


def on_piles(line, held):
    return {play.card for play in line.table.legal_plays(list(held)) if line.table.pile(play.to)}


def gaps(line):
    return sum(not line.table.pile(side) for side in SIDES)


def can_lay(line, card):
    """After any moves of whole piles."""
    return any(not end.hand for end in all_lines(Line(line.table, (card,)), 500))


def moves_of(line, pile):
    shifts = line.table.legal_shifts()
    return [one for one in shifts if one.source in SIDES and pile_name(line.table.piles, one.source) == pile]


class Turns:
    def __init__(self, start, played, better):
        self.start, self.played, self.better = start, played, better
        self.following = start.table.players[(start.table.turn + 1) % len(start.table.players)]

    def only_better_keeps(self, card):
        return card in self.better.hand and card not in self.played.hand

    def only_better_plays(self, card):
        return card in self.played.hand and card not in self.better.hand

    def in_a_gap(self, line, card):
        now = self.start
        for move in line.moves:
            if isinstance(move, Play) and move.card == card:
                return move.to in SIDES and not now.table.pile(move.to)
            now = now.then(move)
        return False

    @says("You could have gone out in this turn.")
    def way_out(self):
        return self.played.hand and not self.better.hand

    @says("You left WHO a gap, which takes any card.")
    def gap(self, who):
        return who == self.following and gaps(self.played) and not gaps(self.better)

    @says("You left WHO more gaps than OTHER does, and each takes any card.")
    def more_gaps(self, who):
        return who == self.following and gaps(self.played) > gaps(self.better)

    @says("You left PILE ready to move, so WHO could open a gap.")
    def movable(self, pile, who):
        whole = [one for one in self.better.table.legal_shifts() if one.source in SIDES and not one.from_card]
        return who == self.following and moves_of(self.played, pile) and not whole and not gaps(self.better)

    @says("Your CARD lets PILE move onto it, so WHO could open a gap.")
    def made_movable(self, card, pile, who):
        onto = [self.played.table.top(shift.to) for shift in moves_of(self.played, pile)]
        return self.movable(pile, who) and NAMED[card] in onto and self.only_better_keeps(NAMED[card])

    @says("You missed that PILE could go WHERE, and left that move to WHO.")
    def overlooked(self, pile, where, who):
        shifts = [one for one in moves_of(self.played, pile) if landing(self.played.table.piles, one.to) == where]
        return self.movable(pile, who) and set(shifts) & set(self.start.legal_moves())

    @says("You left WHO a place for any CARDS, and OTHER does not.")
    def place(self, who, kinds):
        fitting = {card.kind for card in on_piles(self.played, unseen(self.played))}
        closed = not any(can_lay(self.better, card) for card in unseen(self.better) if card.kind in cards(kinds))
        return who == self.following and fitting >= set(cards(kinds)) and closed

    @says("With WHO down to NUMBER cards?, you left a place for any CARDS, and OTHER does not.")
    def place_for_the_leader(self, who, count, kinds):
        seat, table = self.start.table.players.index(who), self.start.table
        return seat != table.turn and table.hands[seat] == int(count) and self.place(self.following, kinds)

    @says("Your CARD opened a corner for any CARD, and a King can always wait.")
    def corner(self, king, kind):
        king, table = NAMED[king], self.played.table
        laid = king.rank == KING and king in map(table.top, CORNERS) and NAMED[kind].fits_on(king)
        return laid and self.only_better_keeps(king) and can_lay(self.better, king) and self.place(self.following, kind)

    @says("You left a place for NUMBER of the cards that you could not see, and OTHER for NUMBER.")
    def places(self, yours, its):
        counts = [len(on_piles(line, unseen(line))) for line in (self.played, self.better)]
        return counts == [int(yours), 0 if its == "none" else int(its)] and not gaps(self.better)

    @says("The CARDS could wait, with a place still open.")
    def could_wait(self, held):
        return all(self.only_better_keeps(card) and on_piles(self.better, [card]) for card in cards(held))

    @says("The CARD was safe to keep: nobody else can have a CARD to take its place.")
    def safe(self, card, kind):
        rivals = [other for other in unseen(self.better) if other.kind == NAMED[kind]]
        return self.could_wait(card) and NAMED[card].kind == NAMED[kind] and not rivals

    @says("OTHER keeps the CARD and the CARD, which can go down together later.")
    def run(self, first, second):
        return self.could_wait(first) and NAMED[second] in self.better.hand and NAMED[second].fits_on(NAMED[first])

    @says("OTHER gets rid of the CARDS, which you kept with nowhere to go.")
    def stuck(self, held):
        return all(self.only_better_plays(card) and not can_lay(self.played, card) for card in cards(held))

    @says("You spent a gap on the CARD, and OTHER gives one to the CARD, which you kept with nowhere to go.")
    def use_of_a_gap(self, yours, its):
        laid = self.in_a_gap(self.played, NAMED[yours]) and self.in_a_gap(self.better, NAMED[its])
        return laid and self.only_better_keeps(NAMED[yours]) and self.stuck(its)

    @says("OTHER leaves a place for your CARDS.")
    def homed(self, held):
        return on_piles(self.better, cards(held)) == set(cards(held)) and not on_piles(self.played, cards(held))

    @says("OTHER plays the CARDS, which you kept.")
    def plays(self, held):
        return all(map(self.only_better_plays, cards(held)))

    @says("OTHER keeps the CARDS, which you played.")
    def keeps(self, held):
        return all(map(self.only_better_keeps, cards(held)))

    @says("OTHER keeps the same cards, and leaves the piles differently.")
    def same_cards(self):
        yours, its = (Counter(card.kind for card in line.hand) for line in (self.played, self.better))
        return yours == its and self.played.table.piles != self.better.table.piles
