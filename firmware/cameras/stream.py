"""An MJPEG or RTSP stream, as a phone's webcam app serves it.

Every phone is shown this camera's name and trouble, and the stream can show hands. So neither holds its address, nor
FFmpeg's own messages, which repeat it.
"""

import logging
import time
from collections.abc import Iterator
from typing import Any

import av

from firmware.cameras.source import CameraTrouble
from firmware.cameras.throttle import Clock, Throttle
from firmware.settings import CameraSettings, StreamAddress
from vision.frames import Pixels

logging.getLogger("libav").setLevel(logging.CRITICAL + 1)  # PyAV before 12 logs all that FFmpeg says

PATIENCE = 5.0  # seconds of silence; a phone that has left the network never hangs up
MOST_UNDECODED = 300  # packets in a row, which is longer than any wait for a key frame
# With the format named, FFmpeg follows no playlist, and with the protocols listed, no redirect to a file.
# Raw MJPEG goes by the pictures' own markers, since apps get the parts between them wrong in many ways.
FORMATS = {"http": "mjpeg", "https": "mjpeg", "rtsp": "rtsp"}
OPTIONS = {
    "protocol_whitelist": "http,https,tls,rtsp,tcp",
    "http_proxy": "",  # the phone is in the same room, whatever the environment says
    "rtsp_transport": "tcp",  # a packet lost on Wi-Fi would smear the picture until the next key frame
    "allowed_media_types": "video",
    "probesize": "32",  # or seconds of frames are read ahead, and arrive late
    "analyzeduration": "1",
}

NO_ANSWER = "The camera's stream does not answer. Check that its phone is awake and on this Wi-Fi, and the address."
NO_VIDEO = (
    "The camera's address gives no MJPEG or RTSP video. It may be the app's own page: add the stream's path, "
    "often /video. Close anything else that shows the stream."
)
STOPPED = "The camera's stream has stopped. Keep its app in front and its phone awake; the referee keeps trying."
CAUSES: dict[type[Exception] | tuple[type[Exception], ...], str] = {
    (av.error.HTTPUnauthorizedError, av.error.HTTPForbiddenError): (
        "The camera's stream wants a name and password, or refuses these. "
        "Put them in its address, as in http://name:password@192.168.1.20:8080/video."
    ),
    av.error.HTTPNotFoundError: "The camera has no stream at that address. Check its end, which is often /video.",
    av.error.HTTPError: "The camera's app refuses to stream. Close anything else that shows it, or restart the app.",
    ConnectionRefusedError: "The camera's stream is switched off. Start it in the app, and check the address's port.",
    (av.error.InvalidDataError, av.error.EOFError): NO_VIDEO,
}


class Stream:
    restart_may_help = False

    def __init__(self, address: StreamAddress, settings: CameraSettings, clock: Clock = time.monotonic) -> None:
        self._throttle = Throttle(settings.frames_per_second, clock)
        try:
            self._container = av.open(address.url, format=FORMATS[address.scheme], options=OPTIONS, timeout=PATIENCE)
        except (av.error.FFmpegError, OSError) as error:
            cause = next((said for kind, said in CAUSES.items() if isinstance(error, kind)), NO_ANSWER)
            raise CameraTrouble(cause) from None
        self._pictures = self._decoded()
        try:
            self._first: Pixels | None = next(self._pictures)
        except CameraTrouble as trouble:
            self.close()
            raise CameraTrouble(NO_VIDEO) if str(trouble) == STOPPED else trouble from None
        self.name = f"stream, {self._first.shape[1]}x{self._first.shape[0]}"

    def capture(self) -> Pixels:
        first, self._first = self._first, None
        return next(self._pictures) if first is None else first

    def close(self) -> None:
        self._container.close()

    def _decoded(self) -> Iterator[Pixels]:
        if not self._container.streams.video:
            raise CameraTrouble(NO_VIDEO)
        video = self._container.streams.video[0]
        stand_alone = video.codec_context.name == "mjpeg"  # so an unwanted frame need not even be decoded
        undecoded = 0
        try:
            for packet in self._container.demux(video):
                if stand_alone and not self._throttle.takes():
                    continue
                frames = _frames_in(packet)
                undecoded = 0 if frames else undecoded + 1
                if undecoded > MOST_UNDECODED:
                    raise CameraTrouble("The camera's stream cannot be decoded. In its app, choose MJPEG or H.264.")
                if frames and (stand_alone or self._throttle.takes()):
                    yield frames[-1].to_ndarray(format="bgr24")
        except (av.error.FFmpegError, OSError):
            raise CameraTrouble(STOPPED) from None
        raise CameraTrouble(STOPPED)


def _frames_in(packet: Any) -> list[Any]:
    try:
        return list(packet.decode())
    except av.error.FFmpegError:  # one spoilt frame is no reason to hang up
        return []
