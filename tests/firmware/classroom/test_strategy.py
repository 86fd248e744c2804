import json

from click.testing import CliRunner

from engine.cards import parse_cards
from engine.moves import parse_move
from firmware.classroom.strategy import PositionJob, RaceJob
from firmware.cli import main
from webui.classroom.ports import Heat


def test_a_race_in_heats_is_the_arenas_and_its_intervals_narrow():
    names, points = ("greedy", "hoarder", "random"), []
    for played in range(0, 40, 20):
        wins = tuple(points[-1]["wins"]) if points else (0, 0, 0)
        points += RaceJob(Heat(3, names, wins, played, 20)).run()["points"]
    arena = json.loads(CliRunner().invoke(main, ["arena", *names, "--rounds", "40", "--seed", "3", "--json"]).output)
    assert points[-1]["wins"] == [result["wins"] for result in arena["results"]]
    early, late = ([high - low for low, high in points[number]["intervals"]] for number in (4, -1))
    assert all(after < before for before, after in zip(early, late, strict=True))


def test_a_position_offers_different_turns_from_its_hand_and_the_hint_is_the_likeliest():
    for number in range(4):
        position = PositionJob(0, number).run()
        candidates, hand = position["candidates"], parse_cards(" ".join(position["hand"]))
        assert len({tuple(candidate["moves"]) for candidate in candidates}) == len(candidates) >= 4
        assert "hint" in max(candidates, key=lambda candidate: candidate["chance"])["chosen_by"]
        moves = [parse_move(move) for candidate in candidates for move in candidate["moves"]]
        assert all(move.card in hand for move in moves if hasattr(move, "card"))
    assert position == PositionJob(0, 3).run() != PositionJob(1, 3).run()
