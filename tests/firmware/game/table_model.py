"""The game once more, as simply as it can be put, and sharing no rule with the engine. It knows cards as text."""

from engine import events as e
from engine.moves import EndTurn, Play

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
SPOTS = ["N", "E", "S", "W", "NE", "SE", "SW", "NW"]


def fits(card, top):
    return RANKS.index(card[:-1]) == RANKS.index(top[:-1]) - 1 and (card[-1] in "DHr") != (top[-1] in "DHr")


class TableModel:
    """One round, from its events."""

    def __init__(self, players, rules, first, events):
        self.players, self.rules, self.first = players, set(rules), first
        self.verdicts = []  # for each move, whether it was legal
        for event in events:
            self._follow(event)

    @property
    def cards(self):
        return [card for pile in self.piles.values() for card in pile]

    def takes(self, spot, card):
        pile = self.piles[spot]
        return fits(card, pile[-1]) if pile else len(spot) == 1 or card[0] == "K"

    def _follow(self, event):
        match event:
            case e.Deal(cards, corners):
                hands = [7] * self.players
                kings = [[king for corner, king in corners if corner == spot] for spot in SPOTS[4:]]
                self._start([[card] for card in cards] + kings, hands, 48 - len(corners) - sum(hands), self.first)
                self._draw_first()
            case e.Position(piles, hands, turn, stock):
                self._start(piles, hands, 52 - sum(map(len, piles)) - sum(hands) if stock is None else stock, turn)
            case e.Moved(player, move, fate):
                in_time = player == self.turn or self._is_drawn_king(player, move)
                self.verdicts.append(legal := in_time and self._is_legal(move))
                if legal or fate != "taken-back":
                    self._make(player, move, disputed=not legal and fate == "lying")
            case e.Drew(player):
                self.stock -= 1
                self._count(player, self.hands[player] + 1)
            case e.SetHand(player, count):
                self._count(player, count)
            case e.SetStock(count):
                self.stock = count
            case e.SetPile(spot, cards):
                self.piles[spot] = list(map(str, cards))
            case e.SetTurn(player) if player != self.turn:
                self._begin_turn(player)
            case e.EndRound():
                self.turn = None
            case e.AdoptRule(rule) | e.DropRule(rule) if self.owed and self.turn is not None and self.stock:
                self._draw_first()
                self._follow(event)
            case e.AdoptRule(rule):
                self.rules.add(rule)
            case e.DropRule(rule):
                self.rules.discard(rule)

    def _start(self, piles, hands, stock, turn):
        self.piles = {spot: list(map(str, pile)) for spot, pile in zip(SPOTS, piles, strict=True)}
        self.hands, self.stock, self.winner = list(hands), stock, None
        self._begin_turn(turn)

    def _begin_turn(self, player):
        self.turn, self.played, self.disputed, self.owed = player, False, False, False
        self.drawer = None

    def _draw_first(self):
        if "draw-first" in self.rules:
            self.owed = (
                not self.stock
            )  # made good at the turn's end or a change of rules, if the stock has been corrected by then
            self._draw(self.turn)

    def _draw(self, player):
        if self.stock:
            self.hands[player] += 1
            self.stock -= 1

    def _count(self, player, count):
        self.hands[player] = count
        if not count and self.winner is None:
            self.turn, self.winner = None, player
        elif count and self.winner == player:
            self.turn, self.winner = player, None

    def _lowest(self, shift):
        pile, card = self.piles[shift.source], str(shift.from_card)
        alike = [
            n for n, each in enumerate(pile) if each[:-1] == card[:-1] and (each[-1] in "DHr") == (card[-1] in "DHr")
        ]
        return pile.index(card) if card in pile else alike[0] if alike else 0

    def _is_drawn_king(self, player, move):
        allowed = "drawn-king-at-once" in self.rules and player == self.drawer and self.turn is not None
        return allowed and isinstance(move, Play) and len(move.to) == 2 and not self.piles[move.to]

    def _is_legal(self, move):
        if isinstance(move, EndTurn):
            return True
        if isinstance(move, Play):
            card = str(move.card)
            alike = [
                each for each in self.cards if each[:-1] == card[:-1] and (each[-1] in "DHr") == (card[-1] in "DHr")
            ]
            return len(alike) < 2 and (card[-1] in "rb" or card not in alike) and self.takes(move.to, card)
        pile, lowest = self.piles[move.source], self._lowest(move)
        if not pile or (lowest and "split-piles" not in self.rules):
            return False
        if self.piles[move.to]:
            return self.takes(move.to, pile[lowest])
        kings_move = "king-piles-to-corner" in self.rules and (len(move.source), len(move.to)) == (1, 2)
        return kings_move and pile[lowest][0] == "K"

    def _make(self, player, move, disputed):
        if isinstance(move, EndTurn):
            if self.turn is not None:
                excused = "draw-first" in self.rules or (self.played and "draw-only-if-stuck" in self.rules)
                draws = self.stock and (self.owed or not excused)
                if draws:
                    self._draw(player)
                self._begin_turn((player + 1) % self.players)
                self.drawer = player if draws else None
                self._draw_first()
            return
        in_turn, self.drawer = player == self.turn, None
        self.disputed |= disputed and in_turn
        if not isinstance(move, Play):
            lowest = self._lowest(move)
            self.piles[move.to] += self.piles[move.source][lowest:]
            del self.piles[move.source][lowest:]
            return
        self.piles[move.to].append(str(move.card))
        if self.hands[player]:
            self.hands[player] -= 1
        elif self.stock:
            self.stock -= 1
        elif any(self.hands):
            self.hands[self.hands.index(max(self.hands))] -= 1
        self.played |= in_turn
        if not (self.hands[player] or disputed or (in_turn and self.disputed) or self.turn is None):
            self.turn, self.winner = None, player
