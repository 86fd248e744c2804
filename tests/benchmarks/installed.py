"""Installs the last commit in fresh environments, and runs `demo` and `replay` in each.

The wheel gets the oldest libraries that it allows, and the git URL the newest.
"""

import json
import re
import socket
import subprocess
import sys
import tempfile
import time
import tomllib
import urllib.request
from contextlib import suppress
from pathlib import Path

from tests.firmware.cli.filming import film_short_round

CHECKOUT = Path(__file__).resolve().parents[2]
PATIENCE = 90  # seconds for the demo's first play


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        truth = film_short_round(folder / "round.mp4")
        subprocess.run(["git", "clone", "--quiet", CHECKOUT, folder / "clone"], check=True)
        build = [sys.executable, "-m", "build", "--wheel", "--outdir", folder, folder / "clone"]
        subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
        needs = tomllib.loads((folder / "clone/pyproject.toml").read_text())["project"]["dependencies"]
        needs = ["av>=12" if need.startswith("av>=") else need for need in needs]  # a Pi's is Debian's, with no wheel
        oldest = [need.replace(">=", "~=") + ".0" * max(2 - need.count("."), 0) for need in needs]
        sources = {"wheel": [next(folder.glob("*.whl")), *oldest], "git URL": [f"git+{(folder / 'clone').as_uri()}"]}
        for name, source in sources.items():
            scripts = _install(folder / name.replace(" ", "-"), source)
            has_torch = subprocess.run([scripts / "python", "-c", "import torch"], capture_output=True, check=False)
            assert has_torch.returncode, "PyTorch was installed"
            _check_replay(scripts / "kings-corner", folder, truth)
            _check_demo(scripts / "kings-corner", folder)
            print(f"from a {name}: replay and demo work, without PyTorch")


def _install(environment, source):
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    subprocess.run([environment / "bin" / "pip", "install", "--quiet", *source], check=True)
    return environment / "bin"


def _check_replay(program, folder, truth):
    command = [program, "replay", "round.mp4", "--players", "Ann,Bo", "--json", "--data", "data"]
    said = json.loads(subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=False).stdout)
    assert (said["moves"], said["illegal"]) == (truth["moves"], truth["illegal"]), said


def _check_demo(program, folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [program, "demo", "--port", str(port), "--data", "data"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as demo:
        try:
            for _ in range(PATIENCE):
                time.sleep(1)
                with suppress(OSError):
                    if json.loads(_fetch(port, "/api/state"))["moves"]:
                        break
            else:
                raise AssertionError("the demo made no play")
            script = re.search(r'<script[^>]* src="([^"]+)"', _fetch(port, "/"))[1]
            assert "import" in _fetch(port, script)
        finally:
            demo.terminate()


def _fetch(port, path):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://127.0.0.1:{port}{path}", timeout=10) as response:
        return response.read().decode()


if __name__ == "__main__":
    main()
