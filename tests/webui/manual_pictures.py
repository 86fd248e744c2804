"""Takes the manual's screenshots from the running product: python -m tests.webui.manual_pictures [SCENE...]"""

import sys
from contextlib import closing
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from playwright.sync_api import expect

from tests.firmware.cameras.phones import Laptop
from tests.firmware.practice.practising import Club, StackedDeck
from tests.firmware.processes import Product
from tests.firmware.running import Film, Table
from tests.webui.browsing import Screen, chromium
from tests.webui.classroom.projecting import PROJECTOR, has_filmed, press
from tests.webui.measuring import LAPTOP
from vision.simulator import Stage

PICTURES = Path(__file__).parents[2] / "docs/pictures"
PLAYERS = ("Ann", "Bo", "Cy")
SHARP = {"device_scale_factor": 1.5}
SEED = 8  # of a practice round with turns worth reviewing
GAP = 36  # between phones, in pixels
WIDEST = 1500
ARM_IS_IN = 0.4  # of the way through a replay


def shot(screen):
    screen.page.mouse.move(0, 0)
    screen.page.evaluate("Promise.allSettled([...document.images].map((image) => image.decode()))")
    screen.page.wait_for_timeout(500)
    assert screen.errors == []
    return cv2.imdecode(np.frombuffer(screen.page.screenshot(), np.uint8), cv2.IMREAD_COLOR)


def save(name, *shots):
    """Side by side, with clear gaps between them."""
    gap = np.zeros((len(shots[0]), GAP, 4), np.uint8)
    picture = np.hstack([part for one in shots for part in (gap, cv2.cvtColor(one, cv2.COLOR_BGR2BGRA))][1:])
    scale = min(1, WIDEST / picture.shape[1])
    picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    assert cv2.imwrite(str(PICTURES / f"{name}.webp"), picture, [cv2.IMWRITE_WEBP_QUALITY, 75])


def phone(browser, table, link):
    return Screen(browser, f"http://127.0.0.1:{table.port}/{link}", color_scheme="dark", **SHARP)


def hosts_phone(browser, table):
    screen = phone(browser, table, f"#host={table.appliance.host_secret}")
    expect(screen.page.locator("#banner")).to_contain_text("host")
    return screen


def put_away(screen):
    screen.page.keyboard.press("Escape")
    expect(screen.sheet).to_be_hidden()


def demo(browser, folder):
    with Product("demo", "--data", folder) as product:
        screen = Screen(browser, product.host_link, viewport=LAPTOP, color_scheme="dark", **SHARP)
        expect(screen.page.locator(".seen polygon.foul").first).to_be_attached()
        save("demo", shot(screen))


def first_evening(browser, folder):
    with Table(folder, Laptop()) as table:
        host = hosts_phone(browser, table)
        host.sees("Choose a camera")
        welcome = shot(host)
        host.tap("Set up a match", "Add a player")
        for number, name in enumerate(PLAYERS, 1):
            host.sheet.get_by_label(f"Player {number}", exact=True).fill(name)
        names = shot(host)
    stage, film = Stage(PLAYERS, fps=5), Film()
    with TemporaryDirectory() as other, Table(Path(other), film.camera) as table:
        table.host().does("new-match", players=PLAYERS)
        stage.deal("9S 6H QD 7C")
        stage.wait(3)
        film.show(stage.frames())
        host = hosts_phone(browser, table)
        host.sees("Ann’s turn")
        host.tap("More", "Camera")
        host.sees("The strips are the room")
        save("first-evening", welcome, names, shot(host))
        film.end()


def playing(browser, folder):
    with Table(folder) as table:
        host = table.dealt(PLAYERS)
        host.plays("8H>N KS>NE end 5C>E QD>NE end W>N JH>W end")
        ann, hosts = phone(browser, table, f"#seat={table.seat_code(0)}"), hosts_phone(browser, table)
        ann.sees("Your turn")
        turn = shot(ann)
        hosts.tap("More")
        more = shot(hosts)
        host.plays("10S>W 9D>W 3C>S 2H>S JC>NE 10H>NE")
        ann.sees("Ann wins the round")
        save("playing", turn, more, shot(ann))


def mistakes(browser, folder):
    stage, film = Stage(PLAYERS, fps=5), Film()
    with Table(folder, film.camera) as table:
        host = table.host()
        host.does("new-match", players=PLAYERS)
        stage.deal("9S 6H QD 7C")
        for moves in ("8H>N", "KS>NE", "end", "5C>E", "6S>W"):
            stage.play(moves)
        stage.wait(4)
        film.show(stage.frames())
        host.waits_for(lambda state: state["foul"])
        screen = hosts_phone(browser, table)
        expect(screen.page.locator("#notices img")).to_have_count(2)
        foul = shot(screen)
        screen.tap("Watch the replay")
        slider = screen.page.locator(".replay").get_by_role("slider")
        slider.fill(str(round(int(slider.get_attribute("max")) * ARM_IS_IN)))
        save("foul", foul, shot(screen))
        screen.page.keyboard.press("Escape")
        screen.tap_spot("N")
        pile = shot(screen)
        put_away(screen)
        screen.click(screen.page.locator('#log [data-step="2"]'))
        screen.sees("Move by move")
        save("corrections", pile, shot(screen))
        put_away(screen)
        screen.tap("More", "Upkeep")
        screen.sees("Version")
        upkeep = shot(screen)
        put_away(screen)
        screen.tap("More", "Report a fault")
        screen.sees("Download the report")
        save("upkeep", upkeep, shot(screen))
        film.end()


def hints(browser, folder):
    with Table(folder) as table:
        table.dealt()
        ann = phone(browser, table, f"#seat={table.seat_code(0)}")
        ann.tap("Enter your hand")
        ann.pick("8H 5C 3S KH AC JH QS")
        hand = shot(ann)
        ann.tap("Save 7", "Hint", "The next move")
        ann.page.locator("#table").evaluate("(table) => table.scrollIntoView()")
        save("hints", hand, shot(ann))


def review(browser, folder):
    with Table(folder) as table:
        club = Club(table, folder)
        club.restart(Random(SEED))
        ann = club.starts(None, "medium")
        while not (state := ann.waits())["round_over"]:
            ann.plays(next((move for move in state["practice"]["moves"] if move != "end"), "end"))
        screen = Screen(browser, "about:blank", color_scheme="dark", **SHARP)
        link = f"http://127.0.0.1:{table.port}/practice"
        cookies = [{"name": one.key, "value": one.value, "url": link} for one in ann.client._cookies.values()]
        screen.page.context.add_cookies(cookies)
        screen.page.goto(link)
        screen.tap("Review")
        screen.sees("You held")
        chart = shot(screen)
        screen.tap("Try it again")
        trying = shot(screen)
        screen.tap("End turn")
        screen.sees("This try")
        save("review", chart, trying, shot(screen))


def practice(browser, folder):
    with Table(folder) as table:
        table.appliance._practice._rng = StackedDeck("9S 6H 4D 7C  8H KS 2C 2D JD JH 10C  5S 3S QS QC AS AC 10S  KD")
        screen = phone(browser, table, "practice")
        screen.sees("Practise against the computer")
        welcome = shot(screen)
        screen.click(screen.page.get_by_role("button", name="Play", exact=True))
        screen.tap("Hint", "Show me")
        screen.page.locator(".suggested").wait_for()
        hint = shot(screen)
        guide = phone(browser, table, "how-to-play")
        guide.sees("Everybody gets seven cards")
        save("practice", shot(guide), welcome, hint)


def classroom(browser, folder):
    with Product("run", "--camera", "none", "--data", folder) as product:
        teacher = Screen(browser, f"{product.link}classroom?seed=0#host={product.secret}", viewport=PROJECTOR)
        teacher.sees("Everybody gets seven cards")
        press(teacher, "2")
        has_filmed(teacher)
        teacher.tap("Crops")
        save("classroom", shot(teacher))


SCENES = (demo, first_evening, playing, mistakes, hints, review, practice, classroom)

if __name__ == "__main__":
    named = {scene.__name__: scene for scene in SCENES}
    for wanted in sys.argv[1:] or named:
        with chromium() as running, closing(running), TemporaryDirectory() as data:
            named[wanted](running, Path(data))
