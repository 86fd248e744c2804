"""The address of a camera's stream. It may hold a password, so only `url` ever gives the whole of it."""

from __future__ import annotations

import re
import string
from dataclasses import dataclass, field
from urllib.parse import quote, urlsplit

from engine.errors import KingsCornerError

SCHEMES = ("http", "https", "rtsp")
LONGEST = 1000  # FFmpeg cuts longer ones short


class BadAddress(KingsCornerError, ValueError):
    """Its message never repeats the address."""


@dataclass(frozen=True)
class StreamAddress:
    scheme: str
    place: str  # the host and the port
    url: str = field(repr=False)

    @classmethod
    def parse(cls, text: str) -> StreamAddress:
        scheme, slashes, rest = text.strip().partition("://")
        if not slashes or (scheme := scheme.lower()) not in SCHEMES:
            raise BadAddress(
                "A stream's address starts with http://, https:// or rtsp://, such as http://192.168.1.20:8080/video."
            )
        if not rest.isprintable() or " " in rest:
            raise BadAddress("A stream's address has no spaces or line breaks. In a password, write a space as %20.")
        url = f"{scheme}://{quote(rest, safe=string.punctuation)}"
        if len(url) > LONGEST:
            raise BadAddress(f"A stream's address has at most {LONGEST} characters.")
        if re.search("[/?#].*@", rest):  # or the start of the password would be taken for the port, and shown
            raise BadAddress("In a stream's password, write / as %2F, ? as %3F, # as %23 and @ as %40.")
        try:
            parts = urlsplit(url)
            named = re.fullmatch(r"[\w.:-]+", parts.hostname or "") and parts.port != 0
        except ValueError:
            named = False
        if not named:
            raise BadAddress("After :// a stream's address needs the phone's number and port, as in 192.168.1.20:8080.")
        return cls(scheme, parts.netloc.rpartition("@")[2], url)

    def __str__(self) -> str:
        """Without the path too, since some cameras take their password there."""
        return f"{self.scheme}://{self.place}/…"


def without_secrets(text: str) -> str:
    """For quoting what may be a mistyped address: it is cut off where a password could begin."""
    return re.sub(r"(?s)(?<=:/).*|[^\s\"'/]*[:/].*[@=].*", "…", text, count=1)
