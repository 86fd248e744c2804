"""Stands in for libcamera, which pip cannot install, underneath the real picamera2.

So the choice of sensor mode, the refusal of unknown controls, the unpacking of buffers and the timeouts are
picamera2's own. The modes and controls here are taken from Raspberry Pi's documentation, not from a camera.
"""

import contextlib
import importlib
import os
import sys
import threading
from collections import deque
from dataclasses import dataclass
from types import SimpleNamespace
from unittest import mock

import numpy as np

ALWAYS = ["ExposureTime", "AnalogueGain", "AeEnable", "AwbEnable", "ColourGains", "FrameDurationLimits", "ScalerCrop"]
ALWAYS += ["AeFlickerMode", "AeFlickerPeriod", "NoiseReductionMode", "ExposureTimeMode", "AnalogueGainMode"]
ALWAYS += ["AeConstraintMode"]
WITH_MOTOR = ["AfMode", "AfTrigger", "LensPosition", "AfMetering", "AfWindows"]
IDLE, SCANNING, FOCUSED, FAILED = range(4)
# Bit depth, then each mode with the share of the sensor that it sees.
SENSORS = {
    "imx219": (10, {(640, 480): 0.15, (1640, 1232): 1, (1920, 1080): 0.26, (3280, 2464): 1}),
    "imx708": (10, {(1536, 864): 0.44, (2304, 1296): 1, (4608, 2592): 1}),
    "imx477": (12, {(2028, 1080): 0.71, (2028, 1520): 1, (4056, 3040): 1}),
    "ov5647": (10, {(640, 480): 0.97, (1296, 972): 1, (1920, 1080): 0.41, (2592, 1944): 1}),
}
BYTE_ORDER = {"RGB888": "bgr", "BGR888": "rgb", "XBGR8888": "rgbx"}  # libcamera's names read backwards


@dataclass(frozen=True)
class Control:
    name: str

    @property
    def type(self):
        return "rectangle" if self.name == "AfWindows" else None


@dataclass
class Size:
    width: int
    height: int


@dataclass
class Rectangle:
    x: int
    y: int
    width: int
    height: int


class Transform:
    def __init__(self, other=None, hflip=0, vflip=0, transpose=0):
        self.hflip, self.vflip, self.transpose = hflip, vflip, transpose

    def __str__(self):
        return "transform"


class ColorSpace:
    primaries = transferFunction = ycbcrEncoding = range = None
    YcbcrEncoding = Range = mock.Mock()
    Sycc = Smpte170m = Rec709 = Raw = classmethod(lambda cls: cls())

    def __init__(self, other=None):
        pass

    def __str__(self):
        return "colour space"


class Configuration(list):
    sensor_config = None
    at = list.__getitem__

    def validate(self):
        for stream in self:
            stream.stride = -(-stream.size.width * len(BYTE_ORDER.get(stream.pixel_format, "..")) // 64) * 64
            stream.frame_size = stream.stride * stream.size.height


class Request:
    status = "complete"

    def __init__(self, cookie):
        self.cookie, self.buffers, self.controls, self.metadata = cookie, {}, {}, {}
        self.add_buffer, self.set_control = self.buffers.__setitem__, self.controls.__setitem__
        self.reuse = self.controls.clear


class Allocator:
    """Plain memory in place of the Pi's DMA heap."""

    def allocate(self, configuration, use_case):
        def buffer(stream):
            return SimpleNamespace(stream=stream, memory=None, metadata=SimpleNamespace(status="success"))

        self._buffers = {each.stream: [buffer(each) for _ in range(each.buffer_count)] for each in configuration}

    def buffers(self, stream):
        return self._buffers[stream]

    def sync(self, allocator, buffer, write):
        return mock.MagicMock(__enter__=lambda _: buffer.memory, __exit__=lambda *_: None)

    def acquire(self, buffers):
        pass

    release = acquire


class Camera:
    """A camera module above a plain table of one colour, or above a `LitTable`."""

    def __init__(self, model, bus="/base/soc/i2c0mux"):
        self.id = f"{bus}/{model}"
        self._depth, self._modes = SENSORS[model.partition("_")[0]]
        self._names = ALWAYS + WITH_MOTOR * model.startswith("imx708")
        self.properties = {Control("Model"): model, Control("ColorFilterArrangement"): 0}
        self.colour = {"r": 200, "g": 100, "b": 30, "x": 255}
        self.metered = {"ExposureTime": 26000, "AnalogueGain": 2.0, "ColourGains": (1.9, 1.6)}
        self.table = None
        self.sharp_at = 1.2  # dioptres; None when there is nothing to focus on
        self.scan_frames = 6
        self.connected, self.acquired = True, False
        self.sensor_mode = None
        self.applied = {}
        self._queue, self._focus_states, self._stopped = deque(), deque(), threading.Event()
        self.create_request, self.queue_request = Request, self._queue.append

    @property
    def controls(self):
        seen = self._modes[self.sensor_mode[0]] if self.sensor_mode else 1
        limits = dict.fromkeys(self._names, SimpleNamespace(min=1, max=10**6, default=1))
        limits["AnalogueGain"] = SimpleNamespace(min=1.0, max=16.0, default=1.0)
        limits["ScalerCrop"] = SimpleNamespace(min=None, max=Rectangle(0, 0, int(4000 * seen), 3000), default=None)
        return {Control(name): limit for name, limit in limits.items()}

    def acquire(self):
        if self.acquired:
            raise RuntimeError("Failed to acquire camera: Device or resource busy")
        self.acquired = True

    def release(self):
        self.acquired = False

    def generate_configuration(self, roles):
        sizes = [Size(*size) for size in self._modes]
        formats = SimpleNamespace(pixel_formats=[f"SRGGB{self._depth}_CSI2P"], sizes=lambda _: sizes)
        return Configuration(SimpleNamespace(formats=formats, stream=object()) for _ in roles)

    def configure(self, configuration):
        sensor = configuration.sensor_config
        self.sensor_mode = (sensor.output_size.to_tuple(), sensor.bit_depth)

    def start(self, controls):
        self._apply(controls)
        self._stopped.clear()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def stop(self):
        self._stopped.set()
        self._thread.join()
        self._queue.clear()

    def _apply(self, controls):
        self.applied |= {control.name: value for control, value in controls.items()}
        if Control("AfTrigger") in controls:
            self._focus_states.extend([SCANNING] * self.scan_frames + [FOCUSED if self.sharp_at else FAILED])
        elif controls.get(Control("AfMode")) == 0:
            self._focus_states.clear()

    def _run(self):
        while not self._stopped.wait(0.001 if self.table else 0.004):
            if self.connected and self._queue:
                self._expose(self._queue.popleft())

    def _expose(self, request):
        self._apply(request.controls)
        if self._focus_states:
            state = self._focus_states.popleft()
            self.metered |= {"AfState": state, "LensPosition": self.sharp_at if state == FOCUSED else 15.0}
        if self.table:
            picture, metered = self.table.expose(self.applied)
            self.metered |= metered
        request.metadata = {Control(name): value for name, value in ({"AfState": IDLE} | self.metered).items()}
        main = next(iter(request.buffers.values()))
        pixel = np.array([self.colour[channel] for channel in BYTE_ORDER[main.stream.pixel_format]], np.uint8)
        main.memory = (
            picture.ravel() if self.table else np.tile(np.resize(pixel, main.stream.stride), main.stream.size.height)
        )
        manager.complete(request)


class Manager:
    def __init__(self):
        self.cameras = []
        self._ready = deque()

    def complete(self, request):
        self._ready.append(request)
        os.eventfd_write(self.event_fd, 1)

    def get_ready_requests(self):
        with contextlib.suppress(BlockingIOError):
            os.eventfd_read(self.event_fd)
        return [self._ready.popleft() for _ in range(len(self._ready))]


manager = Manager()


def _libcamera():
    module = mock.MagicMock(Size=Size, Rectangle=Rectangle, Transform=Transform, ColorSpace=ColorSpace, PixelFormat=str)
    module._libcamera = module
    module.ControlType.Rectangle = "rectangle"
    module.SensorConfiguration = SimpleNamespace
    module.CameraManager.singleton = lambda: manager
    module.Request.Status.Complete, module.FrameMetadata.Status.Success = "complete", "success"
    module.controls.configure_mock(**{name: Control(name) for name in ALWAYS + WITH_MOTOR})
    module.controls.AfStateEnum = SimpleNamespace(Idle=IDLE, Scanning=SCANNING, Focused=FOCUSED, Failed=FAILED)
    return module


@contextlib.contextmanager
def real_picamera2():
    """Imports picamera2 over the stand-ins, and leaves no trace of either."""
    unused = ["kms", "piexif", "pidng", "pidng.camdefs", "pidng.core", "prctl", "simplejpeg", "videodev2"]
    stand_ins = {name: mock.MagicMock() for name in unused} | {"libcamera": _libcamera()}
    sys.modules.update(stand_ins)
    manager.event_fd = os.eventfd(0, os.EFD_NONBLOCK)
    try:
        importlib.import_module("picamera2.picamera2").DmaAllocator = Allocator
        yield
    finally:
        os.close(manager.event_fd)
        for name in [*stand_ins, *(name for name in sys.modules if name.partition(".")[0] == "picamera2")]:
            del sys.modules[name]
