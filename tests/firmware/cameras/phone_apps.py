"""Stand-ins for a phone's webcam app, on loopback: MJPEG over HTTP, and H.264 over RTSP."""

import base64
import re
import socketserver
import struct
import threading
from contextlib import suppress
from fractions import Fraction

import av
import cv2


class PhoneApp:
    """It sends each picture that it is shown, as fast as they are taken, and then repeats the last."""

    scheme = ""
    idle_seconds = 0.05  # between repeats of a picture that stands still

    def __init__(self, picture, login=None, port=0):
        self.asked = []  # the paths
        self.frozen = False  # as a phone that has left the network: it sends nothing, and does not hang up
        self.answer = None  # bytes to give in place of the stream
        self._picture, self._reel = picture, iter(())
        self._login = login and "Basic " + base64.b64encode(login.encode()).decode()
        self._closing, self._lock = threading.Event(), threading.Lock()
        app = self

        class Viewer(socketserver.StreamRequestHandler):
            def handle(self):
                with suppress(OSError):
                    app._serve(self.rfile, self.wfile)

        class Server(socketserver.ThreadingTCPServer):
            allow_reuse_address = daemon_threads = True

        self._server = Server(("127.0.0.1", port), Viewer)
        self.port = self._server.server_address[1]
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def address(self, login=None, path="/video"):
        return f"{self.scheme}://{f'{login}@' if login else ''}127.0.0.1:{self.port}{path}"

    def show(self, frames):
        self._reel = iter(frames)

    def _pictures(self):
        while not self._closing.is_set():
            with self._lock:
                frame = None if self.frozen else next(self._reel, None)
            self._picture = frame.pixels if frame else self._picture
            if not self.frozen:
                yield self._picture
            if not frame:
                self._closing.wait(self.idle_seconds)

    def _request(self, incoming):
        """Its method, the status that it deserves, and its headers."""
        first, *lines = [line.decode().strip() for line in iter(incoming.readline, b"\r\n") if line or _hung_up()]
        method, target, _ = first.split()
        headers = {name.lower(): value for name, _, value in (line.partition(": ") for line in lines)}
        self.asked.append(path := re.sub(r"^\w+://[^/]*", "", target))
        if self._login and headers.get("authorization") != self._login:
            return method, '401 Unauthorized\r\nWWW-Authenticate: Basic realm="camera"', headers
        return method, "200 OK" if path.startswith("/video") else "404 Not Found", headers


def _hung_up():
    raise ConnectionResetError


class MjpegApp(PhoneApp):
    scheme = "http"
    gives_lengths = True  # some apps leave the viewer to find the end of each picture
    kind, opens_with_a_boundary = b"image/jpeg", True

    def _serve(self, incoming, outgoing):
        _, status, _ = self._request(incoming)
        if self.answer or status != "200 OK":
            outgoing.write(self.answer or f"HTTP/1.1 {status}\r\nConnection: close\r\n\r\n".encode())
            return
        outgoing.write(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n")
        for number, picture in enumerate(self._pictures()):
            boundary = b"--frame\r\n" * bool(number or self.opens_with_a_boundary)
            jpeg = picture if isinstance(picture, bytes) else cv2.imencode(".jpg", picture)[1].tobytes()
            length = b"Content-Length: %d\r\n" % len(jpeg) if self.gives_lengths else b""
            outgoing.write(b"%bContent-Type: %b\r\n%b\r\n%b\r\n" % (boundary, self.kind, length, jpeg))


class RtspApp(PhoneApp):
    """RTP inside the RTSP connection, with one unit of H.264 a packet. So its pictures must be small."""

    scheme = "rtsp"
    SDP = "v=0\r\ns=phone\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:track\r\n"

    def _serve(self, incoming, outgoing):
        while True:
            method, status, headers = self._request(incoming)
            body = self.SDP if (method, status) == ("DESCRIBE", "200 OK") else ""
            fields = {"CSeq": headers["cseq"], "Session": 1, "Content-Length": len(body)}
            if method == "SETUP":
                fields["Transport"] = headers["transport"]
            head = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
            outgoing.write(f"RTSP/1.0 {status}\r\n{head}\r\n{body}".encode())
            if (method, status) == ("PLAY", "200 OK"):
                return self._play(outgoing)

    def _play(self, outgoing):
        encoder, sent = av.CodecContext.create("libx264", "w"), 0
        encoder.height, encoder.width = self._picture.shape[:2]
        encoder.pix_fmt, encoder.time_base, encoder.options = "yuv420p", Fraction(1, 10), {"tune": "zerolatency"}
        for number, picture in enumerate(self._pictures()):
            frame = av.VideoFrame.from_ndarray(picture, format="bgr24")
            frame.pts = number
            units = re.split(b"\0{2,3}\1", b"".join(map(bytes, encoder.encode(frame))))[1:]
            for unit in units:
                sent += 1
                rtp = struct.pack("!BBHII", 0x80, 96 | 0x80 * (unit is units[-1]), sent, 9000 * number, 1) + unit
                outgoing.write(struct.pack("!cBH", b"$", 0, len(rtp)) + rtp)
