import tomllib

import pytest

from firmware.settings import Pins, Settings, SettingsError, default_settings_text, load_settings, parse_settings
from firmware.settings.values import SECTIONS

CHANGED = '[pins]  # café\nseats = [13, "none", 26]\nfoul = "none"\n[panel]\nbuzzer_type = "passive"\nmute = true\n'


def test_the_commented_file_holds_every_key_at_its_default():
    assert parse_settings(default_settings_text()) == Settings()
    shipped = tomllib.loads(default_settings_text())
    assert {name: set(shipped[name]) for name in SECTIONS} == {name: set(keys) for name, keys in SECTIONS.items()}


def test_no_file_means_the_defaults(tmp_path):
    assert load_settings(tmp_path / "not made yet") == Settings()


def test_what_is_left_out_keeps_its_default():
    settings = parse_settings(CHANGED)
    assert settings.pins == Pins(seats=(13, None, 26), foul=None)
    assert (settings.panel.buzzer_type, settings.panel.mute, settings.panel.hint_blink) == ("passive", True, True)


@pytest.mark.parametrize(
    "content",
    [
        CHANGED.replace("\n", "\r\n").encode("utf-8-sig"),
        CHANGED.replace("\n", "\r").encode(),
        CHANGED.encode("utf-16"),
        f'version = "1"\n{CHANGED}'.encode(),
        CHANGED.encode("cp1252"),
        f"\ufeff{CHANGED}".encode("utf-16-be"),
        CHANGED.replace("café", "à Zürich").encode("cp850"),
        CHANGED.replace("café", "Всё… стол").encode("cp1251"),
        CHANGED.replace("café", "テーブル、ランプ").encode("shift_jis"),
        CHANGED.replace('"passive"', "“passive”").encode("cp1252"),
        CHANGED.replace('"passive"', "“Passive”").replace(" = ", "\u00a0=\t").encode(),
        CHANGED.replace("13", '"GPIO13"').replace("[pins]", "[Pins]").replace("buzzer_type", "buzzer-type").encode(),
        CHANGED.replace('foul = "none"', "foul = false").strip().encode(),
    ],
)
def test_a_file_however_saved_reads_the_same(tmp_path, content):
    (tmp_path / "settings.toml").write_bytes(content)
    assert load_settings(tmp_path) == parse_settings(CHANGED)


@pytest.mark.parametrize(
    ("section", "key", "spellings", "value"),
    [
        ("pins", "foul", ['"13"', '" GPIO 13 "', '"bcm13"', '"013"', "0xD"], 13),
        ("pins", "foul", ['"None"', '""', "false", '"FALSE"'], None),
        ("pins", "seats", ['"none"', '""', "false", "[]"], ()),
        ("pins", "seats", ['["GPIO6", false, ""]'], (6, None, None)),
        ("panel", "mute", ['" True "'], True),
        ("camera", "source", ["0", '" 0"'], "0"),
        ("camera", "source", ['"Pi"'], "pi"),
        ("camera", "mains_hz", ["60.0", '"60"', '"6e1"'], 60),
        ("camera", "frames_per_second", ["7.5", '" 7.5"', '"７.５"'], 7.5),
        ("camera", "focus_cm", ['"Auto"'], None),
        ("camera", "focus_cm", ["60", '"60"'], 60.0),
    ],
)
def test_a_value_may_be_spelled_in_many_ways(section, key, spellings, value):
    for spelling in spellings:
        read = parse_settings(f"[{section}]\n{key} = {spelling}").model_dump()[section][key]
        assert (read, type(read)) == (value, type(value))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[panel]\nbuzzer_type = passive", ["line 2", "buzzer_type = passive", '"quotes"']),
        ("[panel]\nmute = True", ["line 2", "small letters"]),
        ("[pins]\nfoul = 13\nfoul = 26", ["line 3", "already set"]),
        ("[pins]\nseats = [17, 27\nfoul = 25", ["line 3", "lacks a comma or its ]"]),
        ("[pins]\nseats = [17, 27", ["missing ]"]),
        ("[pins]\nbuzer = 12", ['"buzer"', "Did you mean buzzer?"]),
        ("[pins]\nvolume = 3", ["Choose from seats, foul"]),
        ("[camra]\nsource = 0", ["Did you mean camera?"]),
        ("mute = true", ["below the line [panel]"]),
        ("[camera]\nmute = true", ["below the line [panel]"]),
        ("[pins]\nfoul = 17", ["GPIO 17", "seat 1 and foul", "such as 13"]),
        ("[pins]\nbutton = 29", ["button under [pins] is 29", "not a position on the header"]),
        ("[pins]\nbutton = true", ["GPIO number"]),
        ("[pins]\nseats = [2, 3, 4, 6, 7, 8]", ["up to 5"]),
        ("[pins]\nseats = [2, 40]", ["seats under [pins] is [2, 40]", "from 2 to 27"]),
        ("[panel]\nmute = 3", ["mute under [panel] is 3. Write true or false."]),
        ('[panel]\nbuzzer_type = "loud"', ['Write "active" or "passive".']),
        ("[camera]\nmains_hz = 55", ["50 or 60"]),
        ("[camera]\nframes_per_second = nan", ["2 to 30"]),
        ("[camera]\nfocus_cm = 1", ["10 to 300"]),
        ('[camera]\nsource = "usb"', ["number of a webcam"]),
        ("version = 2\n[lasers]", ["version is 2", "Upgrade"]),
        pytest.param("#" * 200_000, ["too large"], id="huge"),
    ],
)
def test_a_mistake_is_named_with_the_way_to_mend_it(tmp_path, text, said):
    (tmp_path / "settings.toml").write_text(text)
    with pytest.raises(SettingsError) as caught:
        load_settings(tmp_path)
    assert "\n" not in str(caught.value)
    for words in ["settings.toml", *said]:
        assert words in str(caught.value)
