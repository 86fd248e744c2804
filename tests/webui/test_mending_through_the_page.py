"""The mending machine's actions as taps on the host's phone. The page's game must stay the machine's own."""

from collections import Counter
from dataclasses import replace

from hypothesis import Phase, settings
from hypothesis.stateful import invariant, run_state_machine_as_test
from playwright.sync_api import expect

from engine import events as e
from engine.game import commands as c
from engine.moves import EndTurn, Play, Shift
from tests.firmware.game.mending_machine import SETTINGS, MendingMachine

MAP = ["NW", "N", "NE", "W", "E", "SW", "S", "SE"]  # in reading order, for a phone with no seat
SHOWS = "(version) => import('/static/shared/api.js').then(({ live }) => live.state.version === version)"
ANSWERS = {"take-back": "Take it back", "allow": "Allow it this once", "misread": "I tapped it wrong"}
tapped = Counter()


class NotOffered(Exception):
    pass


class TappingMachine(MendingMachine):
    def __init__(self, table, screen):
        super().__init__()
        self.writer, self.screen, self.begun = table.appliance.writer, screen, False

    def open(self):
        self.watched = False  # the page's table has no camera
        super().open()

    def does(self, name, command):
        """As the page puts it: who did what, and a count by one step. The rules' own checks are for other commands."""
        table = self.match.round
        match command:
            case c.MakeMove(move, player) if move != EndTurn():
                whole = isinstance(move, Shift) and table.pile(move.source)[:1] == (move.from_card,)
                move = replace(move, from_card=None) if whole else move
                super().does(name, c.Played(move, table.turn or 0 if player is None else player))
                return False
            case c.Record(e.SetHand(player, count)) if count != table.hands[player]:
                count = table.hands[player] + (1 if count > table.hands[player] else -1)
                return super().does(name, c.Record(e.SetHand(player, count)))
            case c.Record(e.SetStock(count)) if count != table.stock:
                count = table.stock + (1 if count > table.stock else -1)
                return super().does(name, c.Record(e.SetStock(count)))
        return super().does(name, command)

    def send(self, command):
        self.follow()
        before, page = self.match, self.screen.page
        try:
            last_tap = self.way_to(command)
        except NotOffered:
            last_tap = None
        if last_tap and last_tap.is_enabled():
            with page.expect_response("**/api/commands"):
                self.screen.click(last_tap)
            tapped[type(getattr(command, "event", command)).__name__] += 1
            done = super().send(command)
        elif (done := super().send(command)) and self.match != before:
            assert last_tap is None, f"the page does not let {command} be tapped"
            self.writer.submit(c.Request(command))
        page.evaluate("import('/static/shared/sheet.js').then(({ closeSheet }) => closeSheet())")
        return done

    def way_to(self, command):
        """Opens what leads to it, and gives the control that sends it."""
        screen, table = self.screen, self.match.round

        def button(name, exact=False):
            return screen.in_front.get_by_role("button", name=name, exact=exact).first

        def spare(card):
            if card.surely_among(table.table_cards()):
                raise NotOffered
            return button(card.name, exact=True)

        def by(spot, player):
            screen.tap_spot(spot)
            screen.sheet.get_by_label("Played by").select_option(str(player))

        def counter(now, count):
            if count == now:
                raise NotOffered
            return button("one more" if count > now else "one fewer")

        match command:
            case c.Played(Play(card, spot), player):
                by(spot, player)
                if not button(card.name, exact=True).count():
                    screen.tap("Another card")
                return spare(card)
            case c.Played(Shift(source, to, lowest), player) if table.pile(source):
                by(source, player)
                screen.tap("Move this pile")
                if lowest:
                    screen.click(button(lowest.name, exact=True))
                return screen.sheet.locator(".map button").nth(MAP.index(to))
            case c.MakeMove():
                return button("End turn")
            case c.Undo() | c.Redo():
                return button(type(command).__name__, exact=True)
            case c.TakeWinBack():
                return button("Not yet")
            case c.SettleFoul(answer, card) if answer == "misread" and isinstance(self.match.lying[-1].move, Play):
                screen.tap(ANSWERS[answer])
                return spare(card) if card else button("No card was played")
            case c.SettleFoul("in-turn"):
                offered = button("It was ")
                return offered if offered.count() else None
            case c.SettleFoul(answer, None):
                return button(ANSWERS[answer])
            case c.CorrectCard(spot, place, card) if card or place < len(table.pile(spot)):
                screen.tap_spot(spot)
                screen.click(screen.sheet.locator(".cards").last.get_by_role("button").nth(place))
                return spare(card) if card else button("not there at all")
            case c.Record(e.SetTurn(player)) if player == table.turn:
                raise NotOffered
            case c.AddDraw(player) | c.Record(e.SetTurn(player) | e.SetHand(player)):
                screen.click(screen.page.locator(".player").nth(player))
                if isinstance(event := getattr(command, "event", None), e.SetHand):
                    return counter(table.hands[player], event.count)
                return button("’s turn" if event else "missed draw")
            case c.Record(e.SetStock(count)):
                screen.click(screen.page.locator("#table .stock"))
                return counter(table.stock, count)
        raise NotOffered  # a deal, a rule and the end of a round have tests of their own

    def follow(self):
        if not self.begun:
            self.begun = bool(self.writer.submit(c.Request(c.NewMatch(self.match))))
        while not self.screen.page.evaluate(SHOWS, self.writer.snapshots.latest.version):
            self.screen.page.wait_for_timeout(10)

    @invariant()
    def the_page_has_the_same_game_and_shows_it(self):
        self.follow()
        assert self.writer.snapshots.latest.match == self.match
        table, page = self.match.round, self.screen.page
        drawn = page.locator("#table [data-card]").evaluate_all("(cards) => cards.map((card) => card.dataset.card)")
        assert sorted(drawn) == sorted(map(str, table.table_cards()))
        expect(page.locator(".player .count b")).to_have_text([str(count) for count in table.hands])


def test_any_order_of_taps_gives_the_game_that_the_machine_has(table, open_screen):
    screen = open_screen(f"http://127.0.0.1:{table.port}/#host={table.appliance.host_secret}")
    screen.sees("Set up a match")
    seeded = settings(SETTINGS, max_examples=8, derandomize=True, phases=[Phase.generate])
    run_state_machine_as_test(lambda: TappingMachine(table, screen), settings=seeded)
    assert min(tapped[kind] for kind in ("Played", "CorrectCard", "SettleFoul", "Undo")) > 0, tapped
