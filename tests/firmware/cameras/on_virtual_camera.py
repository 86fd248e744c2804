"""Runs the Pi camera code on real libcamera, with its virtual camera. docs/dev/stand-ins.md says how.

That camera has no sensor modes, DMA heap or RGB format, so those three are bridged here.
"""

import mmap
import os
import sys
import tempfile
import threading
from contextlib import nullcontext
from pathlib import Path
from unittest import mock

import cv2
import libcamera
import numpy as np

from firmware.cameras import open_camera
from firmware.settings import Settings
from tests.firmware.waiting import wait_for

WIDTH, HEIGHT = 2304, 1296
SHADES = [40, 90, 140, 190]
DESCRIPTION = Path("/usr/share/libcamera/pipeline/virtual/virtual.yaml")


class MemoryAllocator:
    def allocate(self, configuration, use_case):
        self._buffers, self._memory = {}, {}
        for stream in configuration:
            self._buffers[stream.stream] = [self._buffer(stream) for _ in range(stream.buffer_count)]

    def _buffer(self, stream):
        luma = stream.stride * stream.size.height
        file = os.memfd_create("frame")
        os.ftruncate(file, luma * 3 // 2)
        planes = [libcamera.FrameBuffer.Plane(), libcamera.FrameBuffer.Plane()]
        for plane, offset, length in zip(planes, (0, luma), (luma, luma // 2), strict=True):
            plane.fd, plane.offset, plane.length = file, offset, length
        buffer = libcamera.FrameBuffer(planes)
        self._memory[buffer] = mmap.mmap(file, luma * 3 // 2)
        return buffer

    def buffers(self, stream):
        return self._buffers[stream]

    def sync(self, allocator, buffer, write):
        return nullcontext(self._memory[buffer])

    def acquire(self, buffers):
        pass

    release = acquire


def describe_camera(folder):
    for number, shade in enumerate(SHADES):
        cv2.imwrite(str(folder / f"{number}.jpg"), np.full((HEIGHT, WIDTH, 3), shade, np.uint8))
    DESCRIPTION.parent.mkdir(parents=True, exist_ok=True)
    DESCRIPTION.touch(exist_ok=False)
    DESCRIPTION.write_text(
        f"Virtual0:\n  supported_formats:\n  - {{width: {WIDTH}, height: {HEIGHT}, frame_rates: [10, 30]}}\n"
        f"  frames: {{path: {folder}}}\n  location: CameraLocationBack\n  model: imx708\n"
    )


def bridge_picamera2(cable_out):
    sys.modules["kms"] = mock.MagicMock()
    from picamera2 import CompletedRequest, Picamera2, picamera2

    picamera2.DmaAllocator = MemoryAllocator
    Picamera2._get_raw_modes = lambda self: [{"format": "SRGGB10", "size": (WIDTH, HEIGHT)}]
    make_array, process_requests = CompletedRequest.make_array, Picamera2.process_requests
    CompletedRequest.make_array = lambda self, name: cv2.cvtColor(make_array(self, name), cv2.COLOR_YUV2BGR_NV12)

    def stall(self, display):
        # Finished frames are kept from picamera2, which starves the camera of buffers; its jobs still run.
        if cable_out.is_set():
            with self._requestslock:
                self._requests = []
        process_requests(self, display)

    Picamera2.process_requests = stall


def exercise():
    cable_out = threading.Event()
    bridge_picamera2(cable_out)
    with open_camera("pi", Settings()) as source:
        shades = {round(wait_for(source.read).pixels.mean() / 10) * 10 for _ in range(40)}
        print("frames:", source.name, sorted(shades))
        assert len(shades) > 1
        cable_out.set()
        print("stalled:", wait_for(lambda: source.problem))
        assert "has stopped" in source.problem
        cable_out.clear()
        wait_for(lambda: source.problem is None and source.read())
        print("taken up again")
    from picamera2 import Picamera2

    other = Picamera2()
    with open_camera("pi", Settings()) as source:
        print("held by another:", wait_for(lambda: source.problem))
        assert "busy" in source.problem
        other.close()
        wait_for(source.read)
        print("taken up again")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as pictures:
        describe_camera(Path(pictures))
        try:
            exercise()
        finally:
            DESCRIPTION.unlink()  # libcamera aborts on one whose pictures are gone
