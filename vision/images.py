"""Opens pictures however they were saved: by content and not by name, upright, as 8-bit BGR."""

import io
import math
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import IO

import cv2
from PIL import Image, UnidentifiedImageError
from PIL.JpegImagePlugin import JpegImageFile, get_sampling

from engine.errors import KingsCornerError
from vision.frames import Pixels
from vision.reader.decoding import Photo, decoded
from vision.reader.jpeg_end import ENDINGS, through_last_scan

MOST_PIXELS, LONGEST_SIDE = 64_000_000, 20_000
# For the kinds whose decoders hold several copies of the whole picture.
_MOST_PIXELS_OF = {"WEBP": 25_000_000, "JPEG2000": 25_000_000, "AVIF": 16_000_000, "progressive JPEG": 36_000_000}
_FORMATS = ["JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PPM", "JPEG2000"]
_FORMATS += ["AVIF"] if find_spec("PIL.AvifImagePlugin") else []  # from Pillow 11.2
_HEIC_BRANDS = (b"heic", b"heix", b"hevc", b"hevx", b"heim", b"heis", b"mif1", b"msf1")
_TOO_LARGE = f"over the limit of {MOST_PIXELS // 10**6} megapixels"
_DAMAGED = "the picture is cut off or damaged"


class PictureError(KingsCornerError):
    """A picture that cannot be opened."""


class _Undecodable(PictureError):
    """It begins as a picture, and its decoder gave up."""


@contextmanager
def memory_for(name: str) -> Iterator[None]:
    """Turns running out of memory, while a picture is opened or read, into a PictureError that says so."""
    try:
        yield
    except (MemoryError, cv2.error) as error:
        if not _is_out_of_memory(error):
            raise
        raise PictureError(f"{name}: there is not enough free memory to read it; try a smaller picture") from None


def load_picture(path: Path | str) -> Pixels:
    return load_photo(path).pixels


def load_photo(path: Path | str) -> Photo:
    """A large picture comes reduced."""
    try:
        with Path(path).open("rb") as file, memory_for(str(path)):
            return _opened(file if file.seekable() else io.BytesIO(file.read()), str(path))
    except FileNotFoundError:
        raise PictureError(f"{path}: no such file") from None
    except IsADirectoryError:
        raise PictureError(f"{path}: this is a folder; name the pictures in it, as in {Path(path) / '*.jpg'}") from None
    except OSError as error:
        raise PictureError(f"{path}: {error.strerror}") from error


def decode_picture(content: bytes, name: str = "the photo") -> Pixels:
    with memory_for(name):
        return _opened(io.BytesIO(content), name).pixels


def _opened(file: IO[bytes], name: str) -> Photo:
    start = file.read(16)
    with suppress(_Undecodable):
        return _decoded(file, name)
    if start.startswith(b"\xff\xd8"):
        file.seek(0)
        if scans := through_last_scan(file.read()):
            plain, noisy = ENDINGS
            checksum = zlib.crc32(_decoded(io.BytesIO(scans + noisy), name).pixels.data)
            photo = _decoded(io.BytesIO(scans + plain), name)
            if zlib.crc32(photo.pixels.data) == checksum:
                return photo
    raise PictureError(f"{name}: {_DAMAGED}")


def _decoded(file: IO[bytes], name: str) -> Photo:
    file.seek(0)
    start = file.read(16)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about odd metadata, or about a size that is refused just below
            with Image.open(file, formats=_FORMATS) as picture:
                _check_size(picture, name)
                return decoded(picture)
    except PictureError:
        raise
    except Image.DecompressionBombError:
        raise PictureError(f"{name}: the picture is {_TOO_LARGE}") from None
    except UnidentifiedImageError:
        raise PictureError(f"{name}: {_what_it_is(start)}") from None
    except Exception as error:  # Pillow's decoders raise many kinds
        if _is_out_of_memory(error):
            raise MemoryError from None
        raise _Undecodable(f"{name}: {_DAMAGED}") from None


def _check_size(picture: Image.Image, name: str) -> None:
    is_too = f"{name}: {picture.width} x {picture.height} pixels is"
    if (area := math.prod(picture.size)) > MOST_PIXELS:
        raise PictureError(f"{is_too} {_TOO_LARGE}")
    if max(picture.size) > LONGEST_SIDE:
        raise PictureError(f"{is_too} over the limit of {LONGEST_SIDE:,} on one side")
    whole_colours = isinstance(picture, JpegImageFile) and get_sampling(picture) != 2
    kind = "progressive JPEG" if whole_colours and picture.info.get("progressive") else picture.format or ""
    if area > (most := _MOST_PIXELS_OF.get(kind, MOST_PIXELS)):
        raise PictureError(f"{is_too} over the limit of {most // 10**6} megapixels for {kind}; export it as plain JPEG")


def _is_out_of_memory(error: Exception) -> bool:
    if isinstance(error, cv2.error):
        return "Insufficient memory" in str(error) or "bad_alloc" in str(error)
    return isinstance(error, MemoryError)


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
        return _DAMAGED
    return "not a picture; JPEG, PNG, WebP, TIFF, BMP and GIF can be read"
