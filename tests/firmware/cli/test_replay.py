import json
import shutil
import subprocess

import av
import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from firmware.cli import main
from tests.benchmarks.scoring import score_round
from tests.firmware.cli.filming import film_short_round
from vision.video import Video

needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="FFmpeg makes the phone videos")


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    path = tmp_path_factory.mktemp("film") / "Ann's round ♥.mp4"
    return path, film_short_round(path)


@pytest.fixture
def replay(tmp_path):
    def run(video, *options, players="Ann,Bo"):
        arguments = ["replay", str(video), "--players", players, "--data", str(tmp_path / "data"), *options]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    return run


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-loglevel", "error", *map(str, arguments)], check=True)


def test_a_recording_is_refereed_with_the_time_of_each_call(film, replay):
    result = replay(film[0], "--json")
    said = json.loads(result.stdout)
    assert (result.exit_code, score_round(film[1], said).faults, said["questions"]) == (1, [], [])
    assert [(event["move"], event["illegal"]) for event in said["events"]] == [
        ("8H>N", None),
        ("end", None),
        ("5H>NW", "corner-needs-king"),
    ]


def test_a_person_gets_the_reasons_and_an_annotated_video(film, replay, tmp_path):
    result = replay(film[0], "--annotate", tmp_path / "seen.mp4")
    assert "Bo: the 5 of hearts in a corner. FOUL (corner-needs-king). Only a King can start a corner." in result.stdout
    assert "Ann: the red 8 on the black 9" in result.stdout
    assert "it is Bo's turn" in result.stdout
    with av.open(tmp_path / "seen.mp4") as written:
        assert (written.streams.video[0].codec_context.name, written.streams.video[0].pix_fmt) == ("h264", "yuv420p")
    plain, drawn = (list(Video(path)) for path in (film[0], tmp_path / "seen.mp4"))
    assert len(drawn) == len(plain)
    assert (cv2.absdiff(plain[-1].pixels, drawn[-1].pixels).max(axis=2) > 80).sum() > 2000
    reds = [cv2.countNonZero(cv2.inRange(frame.pixels[:150], (0, 0, 170), (60, 60, 230))) for frame in drawn]
    assert reds[0] < 100 < 3000 < max(reds)


def test_its_record_is_one_that_check_reads(film, replay, tmp_path):
    said = json.loads(replay(film[0], "--json", "--write-record", tmp_path / "game.txt").stdout)
    checked = CliRunner().invoke(main, ["check", str(tmp_path / "game.txt"), "--json"])
    read = json.loads(checked.stdout)
    assert (checked.exit_code, [foul["move"] for foul in read.pop("match_fouls")]) == (1, ["5H>NW"])
    assert read.items() <= said.items()
    assert "is there already" in replay(film[0], "--write-record", tmp_path / "game.txt").stderr


def test_saved_observations_give_the_same_round_with_no_pixels(film, replay, tmp_path):
    watched = replay(film[0], "--json", "--save", tmp_path / "seen.jsonl")
    again = replay(tmp_path / "seen.jsonl", "--json")
    assert (again.exit_code, again.stdout) == (1, watched.stdout)


def test_observations_are_saved_only_whole_and_never_over_the_video(film, replay, tmp_path):
    (tmp_path / "seen.jsonl").write_text("kept")
    assert replay(tmp_path / "missing.mp4", "--save", tmp_path / "seen.jsonl").exit_code == 2
    assert replay(film[0], "--save", film[0]).exit_code == 2
    assert "cannot be written" in replay(film[0], "--save", tmp_path / "no" / "seen.jsonl").stderr
    assert [path.read_text() for path in tmp_path.glob("seen*")] == ["kept"]
    assert "line 1 is not the header" in replay(tmp_path / "seen.jsonl").stderr


@needs_ffmpeg
def test_a_phone_video_that_is_turned_and_has_uneven_frame_times_gives_the_same_round(film, replay, tmp_path):
    uneven = "transpose=1,fps=60,select='gt(random(0),0.5)'"
    ffmpeg("-i", film[0], "-vf", uneven, "-vsync", "vfr", "-preset", "ultrafast", "-crf", 18, tmp_path / "lying.mp4")
    turn = ["-metadata:s:v", "rotate=90"]
    if b"display_rotation" in subprocess.run(["ffmpeg", "-h", "full"], capture_output=True, check=False).stdout:
        ffmpeg("-display_rotation", 90, "-i", tmp_path / "lying.mp4", "-c", "copy", tmp_path / "phone.mov")
    else:
        ffmpeg("-i", tmp_path / "lying.mp4", "-c", "copy", *turn, tmp_path / "phone.mov")
    assert score_round(film[1], json.loads(replay(tmp_path / "phone.mov", "--json").stdout)).faults == []


@needs_ffmpeg
def test_a_video_that_breaks_off_half_way_is_refused(film, replay, tmp_path):
    ffmpeg("-i", film[0], "-c", "copy", "-movflags", "faststart", tmp_path / "whole.mp4")
    whole = (tmp_path / "whole.mp4").read_bytes()
    (tmp_path / "half.mp4").write_bytes(whole[: len(whole) // 3])
    result = replay(tmp_path / "half.mp4")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "is cut off or damaged: it ends after" in result.stderr


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (None, "no such file"),
        (b"", "is empty"),
        (b"players: Ann, Bo\n" * 99, "is not a video"),
        (cv2.imencode(".png", np.zeros((64, 64, 3), np.uint8))[1].tobytes(), "still picture"),
        ("cut off", "cut off"),
    ],
    ids=["missing", "empty", "text", "picture", "cut-off"],
)
def test_a_bad_file_gets_one_line(film, replay, tmp_path, content, complaint, capfd):
    if content is not None:
        (tmp_path / "bad.mp4").write_bytes(film[0].read_bytes()[:500] if content == "cut off" else content)
    result = replay(tmp_path / "bad.mp4")
    assert (result.exit_code, result.stderr.count("\n"), capfd.readouterr().err) == (2, 1, "")
    assert complaint in result.stderr


@pytest.mark.parametrize("players", ["Ann", "A,B,C,D,E,F"])
def test_too_few_or_too_many_players_get_one_line(film, replay, players):
    result = replay(film[0], players=players)
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert "2 to 5" in result.stderr


def test_annotating_never_writes_over_the_video(film, replay):
    before = film[0].read_bytes()
    assert replay(film[0], "--annotate", film[0]).exit_code == 2
    assert film[0].read_bytes() == before
