"""Writes a few seconds of film with one move to the given path, and its truth beside it."""

import json
import sys
from contextlib import closing
from pathlib import Path

from vision.encoder import Encoder
from vision.simulator import Stage

FPS = 5


def main(film):
    stage = Stage(("Ann", "Bo"), fps=FPS)
    stage.deal("9S 6H 4D 7C")
    stage.wait(1)
    stage.play("8H>N")
    stage.wait(2)
    with closing(Encoder(film, "mp4", 1920, 1080, FPS)) as encoder:
        for frame in stage.frames():
            encoder.write(frame.pixels)
    film.with_suffix(".json").write_text(json.dumps(stage.truth()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
