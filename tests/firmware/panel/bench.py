"""A panel on mock pins with a clock that the test turns. It is watched only through the pins."""

from firmware.panel import Panel, mock_pins
from firmware.settings import Settings

STEP = 0.01


class Bench:
    def __init__(self, settings=None, on_gesture=None, factory=None):
        self.settings = settings or Settings()
        self.now = 0.0
        self.gestures = []
        self.beeps = []  # [hertz, seconds]; an active buzzer has no hertz
        self.factory = factory or mock_pins()
        self.panel = Panel(self.settings, self.factory, on_gesture or self.gestures.append, clock=lambda: self.now)
        self._sounding = False

    def pin(self, part):
        return self.factory.pin(self.settings.pins.wired()[part])

    def lit(self):
        lights = [part for part in self.settings.pins.wired() if part not in ("buzzer", "button")]
        return [part for part in lights if self.pin(part).state]

    def wait(self, seconds):
        for _ in range(round(seconds / STEP)):
            if self.settings.pins.buzzer is not None:
                self._listen(self.pin("buzzer"))
            self.now += STEP
            self.panel.tick()

    def levels(self, part, seconds=2):
        seen = set()
        for _ in range(round(seconds / STEP)):
            self.wait(STEP)
            seen.add(self.pin(part).state)
        return seen

    def press(self, seconds=0.1):
        self.pin("button").drive_low()
        self.wait(seconds)
        self.pin("button").drive_high()
        self.wait(0.3)

    def heard(self):
        """Waits for silence, and gives the beeps since the last call as Morse: . is short, - long and = very long."""
        self.wait(3)
        beeps, self.beeps = self.beeps, []
        return "".join("." if seconds < 0.15 else "-" if seconds < 0.6 else "=" for _, seconds in beeps)

    def _listen(self, buzzer):
        if buzzer.state and not self._sounding:
            self.beeps.append([buzzer.frequency, 0])
        if buzzer.state:
            self.beeps[-1][1] += STEP
        self._sounding = bool(buzzer.state)
