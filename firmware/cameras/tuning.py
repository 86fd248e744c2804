"""Focus, exposure and flicker of a ribbon camera: found once and held, so that only play changes the picture."""

from typing import Any

from firmware.settings import CameraSettings
from vision.frames import Pixels

FRAME_TIMEOUT = 3.0
FOCUS_TIMEOUT = 10.0
METERING_FRAMES = 20  # for automatic exposure and white balance to settle
LIGHT_CHANGE = 1.4  # brighter or darker by this factor...
LIGHT_CHANGE_SECONDS = 5  # ...for this long is the room's light, and not a sleeve
FALLBACK_FOCUS_CM = 100
# libcamera's enumerations, by value: older bindings lack some of the names.
AF_MANUAL = 0
FLICKER_MANUAL = 1


class Tuning:
    """Made between configuring and starting the camera; `follow` is then given every picture."""

    def __init__(self, camera: Any, settings: CameraSettings) -> None:
        self._camera = camera
        self._settings = settings
        self._flicker_period = round(1e6 / (2 * settings.mains_hz))  # a lamp peaks twice a cycle
        self._metering_left = METERING_FRAMES
        self._brightness = 0.0
        self._changed_frames = 0
        self._needs_focus = settings.focus_cm is None and "LensPosition" in camera.camera_controls
        frame_time = round(1e6 / settings.frames_per_second)
        self._set(FrameDurationLimits=(frame_time, frame_time))
        self._set(AeFlickerMode=FLICKER_MANUAL, AeFlickerPeriod=self._flicker_period)
        self._set(AfMode=AF_MANUAL, LensPosition=100 / (settings.focus_cm or FALLBACK_FOCUS_CM))

    def follow(self, pixels: Pixels) -> None:
        brightness = float(pixels[::32, ::32].mean()) + 1
        if self._metering_left:
            self._metering_left -= 1
            if not self._metering_left:
                self._brightness = brightness
                self._hold()
            return
        steady = 1 / LIGHT_CHANGE < brightness / self._brightness < LIGHT_CHANGE
        self._changed_frames = 0 if steady else self._changed_frames + 1
        if self._changed_frames >= LIGHT_CHANGE_SECONDS * self._settings.frames_per_second:
            self._meter_again()

    def _hold(self) -> None:
        if self._needs_focus:
            self._focus()
        if self._settings.lock_exposure:
            self._lock_exposure(self._camera.capture_metadata(wait=FRAME_TIMEOUT))

    def _focus(self) -> None:
        try:
            focused = self._camera.autofocus_cycle(wait=FOCUS_TIMEOUT)
        except TimeoutError:
            self._camera.cancel_all_and_flush()
            focused = False
        # A dark room gives nothing to focus on: then try again when the light changes.
        self._needs_focus = not focused
        position = self._camera.capture_metadata(wait=FRAME_TIMEOUT)["LensPosition"] if focused else None
        self._set(AfMode=AF_MANUAL, LensPosition=100 / FALLBACK_FOCUS_CM if position is None else position)

    def _lock_exposure(self, metadata: dict[str, Any]) -> None:
        if "ExposureTime" in metadata and "AnalogueGain" in metadata:
            exposure, gain = metadata["ExposureTime"], metadata["AnalogueGain"]
            # Flicker avoidance steers only automatic exposure, so a held one must span whole flickers itself.
            flickers = int(exposure / self._flicker_period + 0.05)
            held = flickers * self._flicker_period or exposure
            self._set(AeEnable=False, ExposureTime=held, AnalogueGain=gain * exposure / held)
        if "ColourGains" in metadata:
            self._set(AwbEnable=False, ColourGains=metadata["ColourGains"])

    def _meter_again(self) -> None:
        self._set(AeEnable=True, AwbEnable=True, ExposureTime=0, AnalogueGain=0.0)  # zero hands them back
        self._metering_left = METERING_FRAMES
        self._changed_frames = 0

    def _set(self, **controls: Any) -> None:
        """Sets those that this camera has; picamera2 raises on the others."""
        offered = self._camera.camera_controls
        self._camera.set_controls({name: value for name, value in controls.items() if name in offered})
