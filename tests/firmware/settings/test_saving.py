import errno
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from firmware.settings import (
    BadAddress,
    Settings,
    SettingsError,
    StreamAddress,
    change_settings,
    default_settings_text,
    load_settings,
    parse_settings,
)

ADDRESS = "http://ann:Sesame@192.168.1.20:8080/Video?pwd=Sesame"


def test_with_no_file_it_starts_from_the_commented_one(tmp_path):
    assert change_settings(tmp_path, {"camera": {"mains_hz": 60}}).camera.mains_hz == 60
    assert (tmp_path / "settings.toml").read_text() == default_settings_text().replace("hz = 50", "hz = 60")


def test_comments_and_the_users_spellings_are_kept(tmp_path):
    path = tmp_path / "settings.toml"
    path.write_bytes("# Gran's café\r\n[Panel]\r\nBuzzer-Type = “active”  # the loud one\r\n".encode("utf-16"))
    settings = change_settings(tmp_path, {"panel": {"buzzer_type": "passive"}, "pins": {"seats": [13, None]}})
    assert path.read_text().startswith('# Gran\'s café\n[Panel]\nBuzzer-Type = "passive"  # the loud one\n')
    assert settings == load_settings(tmp_path)
    assert (settings.panel.buzzer_type, settings.pins.seats) == ("passive", (13, None))


def test_a_dump_of_the_settings_can_be_saved_back_and_keeps_the_password(tmp_path):
    settings = change_settings(tmp_path, {"camera": {"source": ADDRESS}})
    assert "Sesame" not in f"{settings} {settings!r} {settings.model_dump()} {settings.model_dump_json()}"
    assert change_settings(tmp_path, settings.model_dump(mode="json")).camera.source.url == ADDRESS
    assert (tmp_path / "settings.toml").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"camera": {"mains_hz": 55}}, "50 or 60"),
        ({"pins": {"foul": 17}}, "GPIO 17 is used for both"),
        ({"pins": {"buzer": 6}}, "Did you mean buzzer"),
        ({"lasers": {"on": True}}, "no section"),
        ({"version": {"on": True}}, "not a section"),
        ({"camera": {"source": {"a": 1}}}, "a word, a number or a list"),
        ({"camera": {"source": 'pi"\n[pins]\nfoul = 6'}}, "number of a webcam"),
    ],
)
def test_a_mistake_changes_nothing(tmp_path, changes, said):
    with pytest.raises(SettingsError, match=said):
        change_settings(tmp_path, changes)
    assert not list(tmp_path.iterdir())


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = change_settings(tmp_path, {"panel": {"mute": True}})
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SettingsError, match="cannot be saved: No space left"):
        change_settings(tmp_path, {"panel": {"mute": False}})
    assert load_settings(tmp_path) == before != Settings()


def test_changes_made_at_once_all_stand(tmp_path):
    pins = {"foul": 2, "unsure": 3, "buzzer": 4, "button": 6}
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda part: change_settings(tmp_path, {"pins": {part: pins[part]}}), pins))
    assert load_settings(tmp_path).pins.wired().items() >= pins.items()


@pytest.mark.parametrize(
    ("typed", "url", "shown"),
    [
        (" HTTP://phone.local/Video\n", "http://phone.local/Video", "http://phone.local/…"),
        ("rtsp://a:b@c:é@[fe80::1]:554/x", "rtsp://a:b@c:%C3%A9@[fe80::1]:554/x", "rtsp://[fe80::1]:554/…"),
    ],
)
def test_an_address_is_shown_without_its_secrets(typed, url, shown):
    address = StreamAddress.parse(typed)
    assert (address.url, str(address)) == (url, shown)


@pytest.mark.parametrize(
    "typed",
    [
        "/home/Sesame.mp4",
        "file:///home/Sesame.mp4",
        "concat:http://phone/Sesame|b",
        "tcp://phone:1?pwd=Sesame",
        "ftp://ann:Sesame@phone/",
        "ann:Sesame@phone/video",
        "phone/video?pwd=Sesame",
        "http://ann:Sesame",
        "http://ann:12/Sesame@phone/video",
        "http://ann:Sesame#1@phone/video",
        "http://ann:Sesame open@phone/video",
        "http://ann:Sesame@/video",
        "http://ann:Sesame@[phone/video",
        "http://ann:Sesame@phone:99999/",
        "http://phone/Sesame" + "x" * 1000,
    ],
)
def test_any_other_address_is_refused_and_no_password_is_repeated(typed):
    with pytest.raises(BadAddress) as refused:
        StreamAddress.parse(typed)
    assert "Sesame" not in str(refused.value)
    for line in (f'source = "{typed}"', f"source = {typed}") if ":" in typed or "=" in typed else ():
        with pytest.raises(SettingsError) as mistake:
            parse_settings(f"[camera]\n{line}")
        assert "Sesame" not in str(mistake.value)
