"""A video with no container, and so with no clock, as `rpicam-vid` writes one."""

from fractions import Fraction

import av


def write_raw(path, codec, frames):
    frames = [av.VideoFrame.from_ndarray(frame.pixels, format="bgr24") for frame in frames]
    encoder = av.CodecContext.create(codec, "w")
    encoder.width, encoder.height, encoder.time_base = frames[0].width, frames[0].height, Fraction(1, 25)
    encoder.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
    path.write_bytes(b"".join(bytes(packet) for frame in [*frames, None] for packet in encoder.encode(frame)))
