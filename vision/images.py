"""Opens pictures however they were saved: by content and not by name, upright, as 8-bit BGR."""

import io
import warnings
from contextlib import suppress
from pathlib import Path
from typing import IO

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from engine.errors import KingsCornerError
from vision.frames import Pixels

MOST_PIXELS = 64_000_000
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "AVIF", "PPM", "JPEG2000")
_HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"hevx", b"heim", b"heis", b"mif1", b"msf1")
_TOO_LARGE = f"over the limit of {MOST_PIXELS // 10**6} megapixels"


class PictureError(KingsCornerError):
    """A picture that cannot be opened."""


def load_picture(path: Path | str) -> Pixels:
    try:
        with Path(path).open("rb") as file:
            return _opened(file if file.seekable() else io.BytesIO(file.read()), str(path))
    except FileNotFoundError:
        raise PictureError(f"{path}: no such file") from None
    except IsADirectoryError:
        raise PictureError(f"{path}: this is a folder; name the pictures in it, as in {Path(path) / '*.jpg'}") from None
    except OSError as error:
        raise PictureError(f"{path}: {error.strerror}") from error


def decode_picture(content: bytes, name: str = "the photo") -> Pixels:
    return _opened(io.BytesIO(content), name)


def _opened(file: IO[bytes], name: str) -> Pixels:
    start = file.read(16)
    file.seek(0)
    Image.init()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about odd metadata, or about a size that is refused just below
            with Image.open(file, formats=[kind for kind in _FORMATS if kind in Image.OPEN]) as picture:
                if picture.width * picture.height > MOST_PIXELS:
                    raise PictureError(f"{name}: {picture.width} x {picture.height} pixels is {_TOO_LARGE}")
                picture.load()
                with suppress(Exception):  # a damaged EXIF block costs the rotation, not the picture
                    ImageOps.exif_transpose(picture, in_place=True)
                return _as_bgr(picture)
    except PictureError:
        raise
    except Image.DecompressionBombError:
        raise PictureError(f"{name}: the picture is {_TOO_LARGE}") from None
    except UnidentifiedImageError:
        raise PictureError(f"{name}: {_what_it_is(start)}") from None
    except Exception as error:  # Pillow's decoders raise many kinds
        raise PictureError(f"{name}: the picture is cut off or damaged") from error


def _what_it_is(start: bytes) -> str:
    if not start:
        return "the file is empty"
    if start[4:8] == b"ftyp" and start[8:12] in _HEIC_BRANDS:
        return "HEIC pictures cannot be opened; export it as JPEG (on an iPhone: Camera, Formats, Most Compatible)"
    if start[4:12] == b"ftypavif":
        return "this AVIF picture cannot be opened; export it as JPEG"
    if start[4:8] == b"ftyp" or start[8:11] == b"AVI" or start.startswith(b"\x1a\x45\xdf\xa3"):
        return "this is a video, not a picture; 'kings-corner replay' reads videos"
    if start.startswith((b"\xff\xd8", b"\x89PNG", b"II*\0", b"MM\0*")):
        return "the picture is cut off or damaged"
    return "not a picture; JPEG, PNG, WebP, TIFF, BMP and GIF can be read"


def _as_bgr(picture: Image.Image) -> Pixels:
    if picture.mode[0] in "IF":  # deep grey, which often uses only 10 or 12 of its bits
        grey = np.nan_to_num(np.asarray(picture, np.float32), posinf=0, neginf=0)
        return cv2.cvtColor(cv2.convertScaleAbs(grey, alpha=255 / (float(grey.max()) or 1)), cv2.COLOR_GRAY2BGR)
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return cv2.cvtColor(np.asarray(picture if picture.mode == "RGB" else picture.convert("RGB")), cv2.COLOR_RGB2BGR)
