"""`kings-corner doctor`: checks each part, and says how to mend it."""

import json
import logging
import shutil
import sys
import textwrap
from dataclasses import asdict
from pathlib import Path

import click

from firmware.cli.device_options import data_option, port_option
from firmware.cli.terminal import say
from firmware.doctor.findings import Finding, State


@click.command()
@click.option("--camera", default="auto", show_default=True, metavar="auto|pi|phone|none|INDEX|VIDEO|URL")
@click.option("--no-questions", is_flag=True, help="Blink and beep, but do not ask what was seen.")
@click.option("--json", "as_json", is_flag=True, help="One JSON object, and no questions.")
@port_option
@data_option
def command(camera: str, no_questions: bool, as_json: bool, port: int, data: Path) -> None:
    """Check each part, and say how to put it right."""
    from firmware.doctor.examination import examine

    logging.getLogger("firmware.cameras").setLevel(logging.ERROR)  # its trouble is told below, once
    can_ask = sys.stdin.isatty() and not (no_questions or as_json)
    findings = examine(data.expanduser(), camera, port, say, _ask if can_ask else None)
    if as_json:
        click.echo(json.dumps({"findings": [asdict(finding) for finding in findings]}))
        return
    to_mend = {}
    for finding in findings:
        say(*_lines(finding))
        if finding.state in (State.PROBLEM, State.WARNING):
            to_mend[finding.part] = True
    say("", f"To put right: {', '.join(to_mend)}." if to_mend else "Nothing that was checked is wrong.")


def _ask(question: str) -> bool:
    try:
        return click.confirm(question, default=None)
    except click.Abort:
        raise KeyboardInterrupt from None


def _lines(finding: Finding) -> list[str]:
    state = finding.state.upper() if finding.state is State.PROBLEM else finding.state
    head = f"{state:<10}{finding.part:<14}"
    width = max(60, shutil.get_terminal_size().columns)
    return textwrap.wrap(
        finding.detail,
        width,
        initial_indent=head,
        subsequent_indent=" " * len(head),
        break_long_words=False,
        break_on_hyphens=False,
    )
