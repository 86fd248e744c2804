"""Finds every control of the phone's page by using it, so that a new one is tested without being listed."""

import re
from dataclasses import dataclass

from tests.firmware.running import DEAL
from tests.firmware.waiting import wait_for
from tests.webui.browsing import PAUSE

HAND = ["8H", "5C", "3S", "2H", "AC", "9D", "10C"]
# The browser's own selectors, which are many times quicker than Playwright's.
FIND = """
    const CONTROLS = ":is(button, [role=button], label.option):not(:disabled, :has(:disabled), [tabindex='-1'])";
    window.labels = () => {
        const all = (document.querySelector("dialog[open]") ?? document.body).querySelectorAll(CONTROLS);
        // The moves of a list all do the same, so its first stands for them.
        const spare = (one) => one !== (one.closest(".moves")?.querySelector("button") ?? one);
        window.controls = [...all].filter((one) => !spare(one) && one.checkVisibility({ visibilityProperty: true }));
        return controls.map((one) => one.getAttribute("aria-label") ?? one.textContent);
    };
    window.place = (label) => {
        const all = labels();
        const named = all.filter((each) => each.endsWith(`(${label})`));
        window.placed = controls[all.indexOf(all.includes(label) || named.length !== 1 ? label : named[0])];
        if (!placed) throw new Error(`'${label}' is not one of ${all.join(" | ")}`);
        document.querySelector(".toast")?.remove();
        placed.scrollIntoView({ block: "center" });
        const { x, y, width, height } = placed.getBoundingClientRect();
        return [x + width / 2, y + height / 2];
    };
"""
# Counts the requests on their way and the taps that reach a control, and remembers what was posted.
WATCH = """
    Object.assign(window, { pending: 0, heard: 0, posted: [] });
    const send = fetch;
    window.fetch = async (path, options) => {
        if (/\\/(view|picture\\.jpg|layout)/.test(path) && options?.method !== "POST") return send(path, options);
        const route = path.replace(/matches\\/[^/]+/, "matches/ID").replace(/\\?round=.*/, "");
        posted.push(path.endsWith("/commands") ? JSON.parse(options.body).type : `${options?.method} ${route}`);
        pending++;
        try {
            const response = await send(path, options);
            // Read here, so that the page has acted on it by the time that it no longer counts.
            const text = await response.clone().text();
            return Object.assign(response, { json: async () => JSON.parse(text) });
        } finally {
            setTimeout(() => pending--, 20);
        }
    };
    // A page that has moved since the finger was aimed gets no tap.
    addEventListener("click", (event) => {
        if (!window.aimedAt) return;
        window.missed = !aimedAt.contains(event.target);
        aimedAt = null;
        if (missed) event.stopImmediatePropagation(), event.preventDefault();
    }, true);
    document.addEventListener("click", (event) => event.target.matches("input") || heard++);
    // The page's own clock for a tap, so that a busy machine cannot stretch a double tap.
    const clock = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp").get;
    Object.defineProperty(Event.prototype, "timeStamp", { get() { return window.tappedAt ?? clock.call(this); } });
"""
AIM = "posted.length = heard = 0, aimedAt = placed, missed = true, tappedAt = performance.now()"
AIMS = 3
UNTIL = """async () => {{
    const {{ live }} = await import("/static/shared/api.js");
    while (!({})) await new Promise((resume) => setTimeout(resume, 5));
}}"""
VARYING = re.compile(
    r"\w+ of (spades|hearts|diamonds|clubs)|(red|black) \w+|\w+['’]s? pile|(top|bottom)( left| right)?|left|right"
    r"|(north|south)?-?(east|west)|north|south|Ann|Bo|Cy|\d+",
    re.IGNORECASE,
)


def waiting_for_the_deal(host, _):
    host.does("set-rule", rule="split-piles", on=True)


def dealt(host, _):
    host.does("deal", cards=["KS", *DEAL[1:]])


def playing(host, ann):
    host.does("deal", cards=DEAL)
    ann("enter-hand", cards=HAND)
    host.plays("8H>N W>N 5C>E")
    host.does("undo")


def drawn(host, ann):
    playing(host, ann)
    host.plays("end")


def fouled(host, _):
    host.does("deal", cards=DEAL)
    host.plays("8H>N W>N N:8H>W")


def misplayed(host, _):
    host.does("deal", cards=DEAL)
    host.plays("2C>N")


def won(host, ann):
    drawn(host, ann)
    host.does("set-count", player=2, count=1)
    host.does("set-count", player=1, count=0)


def dealt_before_counting(host, ann):
    won(host, ann)
    host.does("deal", cards=DEAL)


SCENES = (playing, waiting_for_the_deal, dealt, drawn, fouled, misplayed, won, dealt_before_counting)
# Forms that take several taps on one sheet, which a crawl does not fill in.
FORMS = (
    (waiting_for_the_deal, ("Tap in the deal", "9 of spades", "6 of hearts", "4 of diamonds", "7 of clubs")),
    (drawn, ("south", "Played by: Ann", "3 of clubs")),
    (won, ("Count Cy’s cards", "King of clubs", "Score 1 of 1 card")),
)


@dataclass(frozen=True)
class Control:
    scene: object
    path: tuple[str, ...]  # the labels to tap, with its own last
    sheet: str  # the title of the one that it is on
    requests: tuple[str, ...]

    def __str__(self):
        return f"{self.scene.__name__}: {' > '.join(self.path)}"


class Crawler:
    """The host's phone, in Ann's seat."""

    scenes, forms = SCENES, FORMS
    passed_over = ()

    def __init__(self, table, screen):
        self.table, self.host, self.screen, self.page = table, table.host(), screen, screen.page
        self.link = f"http://127.0.0.1:{table.port}/"
        self.page.add_init_script(FIND + WATCH)
        self._post("host", secret=table.appliance.host_secret)
        self.page.goto(self.link)
        self._set = None

    def _post(self, path, **body):
        assert self.page.request.post(f"{self.link}api/{path}", data=body).ok

    def _does(self, command, **fields):
        self._post("commands", type=command, version=self.host.state["version"], **fields)

    def stage(self, scene):
        if self._set != (scene, self.host.state["version"]):
            self.host.does("new-match", players=["Ann", "Bo", "Cy"], scoring="pips")
            self._post("seat", code=self.host.post("invites", player=0).json["link"].partition("#seat=")[2])
            scene(self.host, self._does)
            self._set = scene, self.host.state["version"]
        self.catch_up()
        self.page.evaluate("import('/static/shared/sheet.js').then((sheets) => sheets.closeSheet())")

    def until(self, condition):
        self.page.evaluate(UNTIL.format(condition))

    def catch_up(self):
        self.until(f"live.state?.serial >= {self.host.state['serial']}")

    def settle(self):
        self.until("!pending && !live.state.you.thinking")

    @property
    def sheet(self):
        return self.page.evaluate("document.getElementById('sheet-title')?.textContent ?? ''")

    def place_of(self, label):
        return self.page.evaluate("(label) => place(label)", label)

    def tap(self, label, again_after=None):
        """Gives the requests that it caused, and how many taps were heard."""
        for _ in range(AIMS):
            place = self.place_of(label)
            self.page.evaluate(f"{AIM}, {PAUSE}")
            self.page.mouse.click(*place)
            if not self.page.evaluate("missed"):
                break
        else:
            raise AssertionError(f"{label!r} is covered, or keeps moving")
        self.settle()
        if again_after:
            self.page.evaluate(f"tappedAt += {again_after}")
            self.page.mouse.click(*place)
            self.settle()
        return self.page.evaluate("[posted, heard]")

    def go_to(self, scene, path):
        self.stage(scene)
        for label in path:
            if label.startswith("Played by: "):
                self.page.get_by_label("Played by").select_option(label=label.partition(": ")[2])
            elif label.startswith("The stream’s address: "):
                self.page.get_by_label("The stream’s address").fill(label.partition(": ")[2])
            else:
                self.tap(label)

    def explore(self):
        """Taps one of each kind of control on each kind of sheet. Of a grid of cards, that is the last."""
        found, tried = [], {("More", "Classroom"), ("More", "Turn the table")}  # they leave, or move every pile
        for scene in self.scenes:
            ahead = [()]
            while ahead:
                self.go_to(scene, path := ahead.pop(0))
                sheet = self.sheet
                for label in reversed(self.page.evaluate("labels()")):
                    kind = VARYING.sub("_", sheet), VARYING.sub("_", label)
                    if kind in tried or label in self.passed_over:
                        continue
                    tried.add(kind)
                    found.append(self._tried(scene, (*path, label)))
                    if self.sheet not in ("", sheet):
                        ahead.append((*path, label))
        return found + [self._tried(scene, path) for scene, path in self.forms]

    def _tried(self, scene, path):
        self.go_to(scene, path[:-1])
        control = Control(scene, path, self.sheet, tuple(self.tap(path[-1])[0]))
        if control.requests:
            self.restore()
        return control

    def restore(self):
        self._set = None


class CameraCrawler(Crawler):
    """The camera sheet and those behind it, on a table that watches the stream of `app`."""

    passed_over = ("Close",)  # every sheet has the same one

    def __init__(self, table, screen, app):
        super().__init__(table, screen)

        def streaming(host, _):
            assert host.post("camera/stream", address=app.address()).status_code == 200
            wait_for(lambda: host.state["camera_kind"] == "stream")
            wait_for(lambda: table.appliance.services().camera.jpeg() and not host.state["camera"]["problem"])
            wait_for(lambda: host.state["camera"]["advice"])

        typed = f"The stream’s address: {app.address(path='/video2')}"
        self.scenes = (streaming,)
        self.forms = ((streaming, ("Change the camera", "Use a webcam app’s stream", typed, "Use this stream")),)

    def stage(self, scene):
        if not self.host.client.get("/api/camera/stream").json["address"]:  # a path has led through another camera
            self.restore()
        super().stage(scene)
        self.page.evaluate("import('/static/host/camera.js').then((camera) => camera.openCamera())")
        self.settle()

    def settle(self):
        """The first picture and its advice move the controls."""
        super().settle()
        self.until("!document.querySelector('.live:not(.stopped) > svg:not([viewBox])')")
