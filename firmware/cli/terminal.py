"""Printing lines that hold users' own text."""

from __future__ import annotations

import re
import sys

import click


def say(*lines: str) -> None:
    """Print each line. Control characters, and letters that the terminal cannot show, become question marks."""
    encoding = sys.stdout.encoding or "utf-8"
    for line in lines:
        click.echo(re.sub("[\x00-\x1f\x7f-\x9f]", "?", line).encode(encoding, errors="replace").decode(encoding))
