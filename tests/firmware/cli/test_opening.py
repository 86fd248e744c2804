"""`run` opens the host's page for a person at a laptop, and for nobody else."""

import os
import pty
import re
import subprocess
from contextlib import suppress

import pytest

from tests.firmware.processes import COMMAND


@pytest.mark.parametrize(
    ("options", "variables", "opens"),
    [
        ([], {"DISPLAY": ":0"}, True),
        (["--no-open"], {"DISPLAY": ":0"}, False),
        ([], {"DISPLAY": ":0", "SSH_CONNECTION": "a"}, False),
    ],
)
def test_the_hosts_page_opens_by_itself(tmp_path, options, variables, opens):
    ours, theirs = pty.openpty()
    environment = {"PATH": os.environ["PATH"], "BROWSER": "echo opened %s", **variables}
    arguments = "run", "--camera", "none", "--host", "127.0.0.1", "--port", "0", "--data", tmp_path, *options
    with (
        subprocess.Popen([*COMMAND, *arguments], stdout=theirs, env=environment) as process,
        os.fdopen(ours) as terminal,
    ):
        os.close(theirs)
        said = ""
        for line in terminal:
            said += line
            if "Ctrl-C" in said and ("opened" in said or not opens):
                break
        process.terminate()
        process.wait(30)
        with suppress(OSError):  # which is how a terminal ends
            for line in terminal:
                said += line
    secret = (tmp_path / "host-secret").read_text().strip()
    assert bool(re.search(rf"opened http://127.0.0.1:\d+/#host={secret}", said)) == opens
