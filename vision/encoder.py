"""Pictures into a video file, through PyAV. OpenCV's writer hides a failed write, and its MP4 is lost unless closed."""

from pathlib import Path
from typing import Any

import av

from vision.frames import Pixels

# An MP4 in fragments has its index spread through it, so it plays up to wherever it was cut off. Writing
# its optional trailer would hide a failure of the last fragment.
_AS_IT_GOES = {"movflags": "frag_keyframe+empty_moov+default_base_moof+skip_trailer", "flush_packets": "1"}
# A fixed quantiser keeps ranks sharp, whatever else moves in the picture.
_QUALITY = {"qmin": "3", "qmax": "3"}
# Browsers play only H.264, which is too costly for a Pi in play. With its index in front, it can be scrubbed at once.
_H264, _INDEX_IN_FRONT = {"preset": "veryfast", "crf": "23", "bf": "0"}, {"movflags": "faststart"}


class Encoder:
    """A failed write raises OSError. Pictures of another size are scaled to the first."""

    def __init__(
        self, path: Path, container: str, width: int, height: int, fps: int, *, for_viewing: bool = False
    ) -> None:
        codec, quality, layout = ("h264", _H264, _INDEX_IN_FRONT) if for_viewing else ("mpeg4", _QUALITY, _AS_IT_GOES)
        self._container = av.open(f"file:{path}", "w", format=container, container_options=layout)
        # With a key frame, and so a fragment, each second.
        video: Any = self._container.add_stream(codec, rate=fps, options=quality | {"g": str(fps)})
        video.width, video.height, video.pix_fmt = width // 2 * 2, height // 2 * 2, "yuv420p"
        self._video, self._count = video, 0

    def write(self, pixels: Pixels) -> None:
        frame = av.VideoFrame.from_ndarray(pixels, format="bgr24")
        frame.pts, self._count = self._count, self._count + 1
        self._container.mux(self._video.encode(frame))

    def close(self) -> None:
        with self._container:
            self._container.mux(self._video.encode(None))
