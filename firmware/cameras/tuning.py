"""Exposure, colour and flicker of a ribbon camera: set by the cards and held, so that only play changes the picture."""

from typing import Any

from firmware.cameras.exposure import BRIGHTEST_PAPER, Boxes, clipped_share, correction
from firmware.cameras.focus import CONTROL_FRAMES, Focus, Metadata, set_offered
from firmware.settings import CameraSettings
from vision.frames import Pixels

METERING_FRAMES = 20  # for automatic exposure and white balance to settle
LONGEST_SHUTTER = 2  # flickers. By a lamp the camera would take up to six, which smears hands and their cards
TOO_BRIGHT_SECONDS, TOO_DIM_SECONDS = 1, 3  # longer than a white sleeve or a shadow takes to pass
LIGHT_CHANGE = 1.4  # brighter or darker by this factor...
LIGHT_CHANGE_SECONDS = 5  # ...for this long is the room's light, and not a sleeve
MOST_GLARE = 0.2  # of the picture
# libcamera's enumerations, by value: older bindings lack some of the names.
FLICKER_MANUAL = 1
CONSTRAINT_HIGHLIGHT = 1


class Tuning:
    """Made between configuring and starting the camera; `follow` is then given every picture.

    The camera meters by itself first, and again if the room's light changes while no cards are in view. From there
    the exposure is stepped until the cards are white.
    """

    def __init__(self, camera: Any, settings: CameraSettings) -> None:
        self._camera = camera
        self._settings = settings
        self._flicker_period = round(1e6 / (2 * settings.mains_hz))  # a lamp peaks twice a cycle
        self._metering = True
        self._settling = METERING_FRAMES  # frames until the colours, and the exposure if metering, are held
        self._metered = self._light = 0.0  # microseconds times gain; zero while the exposure is automatic
        self._longest = 0  # microseconds; the gain makes up the rest
        self._brightness = 1.0
        self._glare: float | None = 0.0  # None: whatever clips after the next metering
        self._wrong_frames = self._changed_frames = 0
        frame_time = round(1e6 / settings.frames_per_second)
        self._set(FrameDurationLimits=(frame_time, frame_time), AeConstraintMode=CONSTRAINT_HIGHLIGHT)
        self._set(AeFlickerMode=FLICKER_MANUAL, AeFlickerPeriod=self._flicker_period)
        self._focus = Focus(camera, settings.focus_cm)

    def follow(self, pixels: Pixels, metadata: Metadata, cards: Boxes | None) -> None:
        self._focus.follow(metadata, None if self._settling else cards)
        if not self._metering and self._light:
            self._step(correction(pixels, cards, self._glare or 0.0), pixels, blind=cards is None)
        brightness = float(pixels[::32, ::32].mean()) + 1
        if self._settling:
            self._settling -= 1
            if not self._settling:
                self._brightness, self._changed_frames = brightness, 0
                self._hold(pixels, metadata)
                self._focus.light_changed()
            return
        steady = cards is not None or 1 / LIGHT_CHANGE < brightness / self._brightness < LIGHT_CHANGE
        self._changed_frames = 0 if steady else self._changed_frames + 1
        if self._changed_frames >= self._frames_in(LIGHT_CHANGE_SECONDS):
            self._meter_again(glare=0.0)

    def _step(self, factor: float, pixels: Pixels, *, blind: bool) -> None:
        self._wrong_frames = 0 if factor == 1 else self._wrong_frames + 1
        if self._wrong_frames < self._frames_in(TOO_BRIGHT_SECONDS if factor < 1 else TOO_DIM_SECONDS):
            return
        self._wrong_frames = 0
        if blind and self._light <= self._metered / BRIGHTEST_PAPER:
            self._meter_again(glare=None if clipped_share(pixels) < MOST_GLARE else 0.0)
        elif self._expose(self._light * factor):
            self._set(AwbEnable=True)  # the colours were balanced on a bare cloth, or under another lamp
            self._settling = METERING_FRAMES

    def _hold(self, pixels: Pixels, metadata: Metadata) -> None:
        metering, self._metering = self._metering, False
        if not self._settings.lock_exposure:
            return
        if metering and "ExposureTime" in metadata and "AnalogueGain" in metadata:
            self._metered = metadata["ExposureTime"] * metadata["AnalogueGain"]
            flickers = min(max(self._flickers_in(metadata["ExposureTime"]), 1), LONGEST_SHUTTER)
            self._longest = flickers * self._flicker_period
            self._glare = clipped_share(pixels) if self._glare is None else self._glare
            self._expose(self._metered)
        if "ColourGains" in metadata:
            self._set(AwbEnable=False, ColourGains=metadata["ColourGains"])

    def _expose(self, light: float) -> bool:
        """False if the camera is at its limit already."""
        least_gain, most_gain, _ = self._camera.camera_controls["AnalogueGain"]
        shortest = self._camera.camera_controls["ExposureTime"][0]
        light = min(max(light, shortest * least_gain), self._longest * most_gain)
        if light == self._light:
            return False
        exposure = min(round(light / least_gain), self._longest)
        # Flicker avoidance steers only automatic exposure, so a held one must span whole flickers itself.
        exposure = self._flickers_in(exposure) * self._flicker_period or exposure
        gain = min(max(light / exposure, least_gain), most_gain)
        self._set(AeEnable=False, ExposureTime=exposure, AnalogueGain=gain)
        self._light = light
        return True

    def _flickers_in(self, exposure: float) -> int:
        return int(exposure / self._flicker_period + 0.05)  # a sensor rounds to whole lines

    def _meter_again(self, glare: float | None) -> None:
        self._set(AeEnable=True, AwbEnable=True, ExposureTime=0, AnalogueGain=0.0)  # zero hands them back
        self._metering, self._settling, self._glare = True, METERING_FRAMES, glare
        self._light, self._wrong_frames = 0.0, 0

    def _frames_in(self, seconds: float) -> float:
        return max(seconds * self._settings.frames_per_second, CONTROL_FRAMES)

    def _set(self, **controls: Any) -> None:
        set_offered(self._camera, **controls)
