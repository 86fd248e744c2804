import re
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import events
from engine.cards import DECK
from engine.errors import KingsCornerError
from engine.match import Match
from engine.moves import SPOTS, EndTurn, Play, Shift
from engine.players import PlayersError
from engine.record import RecordError, event_from_text, event_to_text, read_record, write_record
from engine.rules import HouseRule, Scoring
from engine.summary import summarise
from tests.engine.rounds import EXAMPLE, NAMES, RULE_SETS, random_round

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)
HEAD = "players: Ann, Bo\ndeal: N=9S E=6H S=KD W=7C\n"

TYPED = {
    "lower case": EXAMPLE.lower().replace("ann, bo, cy", "Ann, Bo, Cy"),
    "upper case": EXAMPLE.upper().replace("ANN, BO, CY", "Ann, Bo, Cy"),
    "symbols": EXAMPLE.replace("8H", "8♥").replace("9S", "9♠").replace("5C", "5♧"),
    "emoji": EXAMPLE.replace("8H", "8♥️").replace("KD", "K♦️"),
    "long arrows": EXAMPLE.replace(">", "->"),
    "spaced arrows": EXAMPLE.replace(">", " -> "),
    "corrected arrows": EXAMPLE.replace(">", " → "),
    "commas": EXAMPLE.replace("N ", "N, ").replace("9S ", "9S,"),
    "blank lines": EXAMPLE.replace("\n", "\n \n\n"),
    "tabs": EXAMPLE.replace(" ", "\t"),
    "hard spaces": EXAMPLE.replace(" ", "\u00a0"),
    "spaced signs": EXAMPLE.replace(":", " : ").replace("=", " = "),
    "wide punctuation": EXAMPLE.replace(":", "：").replace(",", "，").replace(">", "＞").replace("=", "＝"),
    "comments": EXAMPLE.replace("\n", "  # so: far\n"),
    "a turn on two lines": EXAMPLE.replace("E>N ", "E>N\nAnn: "),
    "a title": "Friday’s game\nAt Grandma’s: in the kitchen\n\n" + EXAMPLE,
    "numbered turns": EXAMPLE.replace("Ann:", "1. Ann:").replace("Bo:", "2) Bo:"),
    "words for arrows": EXAMPLE.replace(">", " to "),
    "spots in words": EXAMPLE.replace(">NE", ">north-east").replace(">N ", ">North ").replace("W>", "West>"),
    "draw and pass": EXAMPLE.replace("end", "draw", 1).replace("end", "Pass"),
    "a comment with a number": EXAMPLE.replace("Bo, Cy", "Bo, Cy #2nd game"),
    "another order": EXAMPLE.replace("N=9S E=6H", "E=6H N=9S").replace("rules: standard", "format: 1"),
    "CRLF": EXAMPLE.replace("\n", "\r\n").encode(),
    "CR": EXAMPLE.replace("\n", "\r").encode(),
    **{name: EXAMPLE.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")},
}


@pytest.mark.parametrize("way", TYPED)
def test_a_record_however_it_is_typed_or_saved(way):
    assert read_record(TYPED[way]) == read_record(EXAMPLE)


@pytest.mark.parametrize(
    ("listed", "typed"),
    [("美咲", "美咲"), ("Zoë", "ZOE\u0308"), ("Mary Ann", "mary  ann"), ("Player #1", "Player #1"), ("Işık", "IŞIK")]
    + [(keyword, keyword) for keyword in ("Deal", "Target", "Players", "N", "end")],
)
def test_names(listed, typed):
    match = read_record(f"players: {listed}, Bo\ndeal: N=9S E=6H S=KD W=7C\n{typed}: 8H>N")
    assert (match.players[0], len(match.moves)) == (listed, 1)


@pytest.mark.parametrize("name", ["“Smith, Jo”", "„Smith, Jo“", '"Smith, Jo"'])
def test_a_name_in_any_quotes_is_one_player(name):
    match = read_record(f"players: {name}, Bo\ndeal: N=9S E=6H S=KD W=7C\n{name}: 8H>N")
    assert (match.players, len(match.moves)) == (("Smith, Jo", "Bo"), 1)


@pytest.mark.parametrize("encoding", ["shift_jis", "gbk", "cp1251"])
@pytest.mark.parametrize("padding", ["", " "])
def test_a_comment_in_an_old_code_page_does_no_harm(encoding, padding):
    assert read_record(f"# партия 日本語{padding}\n{EXAMPLE}".encode(encoding, "ignore")) == read_record(EXAMPLE)


def test_accents_are_stored_in_one_form():
    assert read_record(EXAMPLE.replace("Bo", "Zoe\u0308")).players[1] == "Zo\u00eb"


def test_a_file_saved_as_windows_ansi():
    assert read_record(EXAMPLE.replace("Bo", "José").encode("cp1252")).players[1] == "José"


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ("", "the record is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "not plain text"),
        (EXAMPLE.replace("Cy", "C\0y").encode(), "not plain text"),
        (HEAD + "Ann: " + "2C>N (allowed) " * 200, "line 3: with '2C>N' standing, there are more than two decks"),
        (EXAMPLE.encode("utf-16")[:-1], "cut off"),
        ("#" * (2**20 + 1), "larger than 1 MB"),
        ("Ann: end", "line 1: found 'Ann'; expected a line such as 'players"),
        ("players: Ann", "line 1: the game takes 2 to 5 players, not 1"),
        ("players: Ann, Bo\nAnn: end", "line 2: no cards have been dealt"),
        ("players: Ann, Bo\nrules: jokers", "line 2: 'jokers' is not a house rule; expected king-piles"),
        ("players: Ann, Bo\ndeal: N=9S E=6H S=KD", "line 2: the deal has no card for 'W'"),
        ("players: Ann, Bo\ndeal: N=9S E=6H S=KD W=9S", "line 2: the deal has the 9 of spades"),
        ("players: Ann, Bo\ndeal: N=9S N=6H S=KD W=7C", "line 2: 'N' is given twice"),
        ("format: 2\n" + HEAD, "line 1: format 2 needs another release"),
        ("Ann: 8H>N\n" + HEAD, "line 1: no cards have been dealt"),
        (HEAD + "stock: 0\nmissed-draw: Bo", "line 4: the stock is empty"),
        (HEAD + "Al: end", "line 3: 'Al' is not a player; expected one of Ann, Bo"),
        (HEAD + "Ann 8H>N", "line 3: 'Ann 8H>N' has no colon"),
        (HEAD + "Ann: 8X>N", "line 3: in '8X>N', '8X' is not a card"),
        (HEAD + "Ann: 8H>Q", "line 3: in '8H>Q', 'Q' is not a spot"),
        (HEAD + "Ann: 8H>", "line 3: '8H>' is not a move"),
        (HEAD + "Ann: N>N", "line 3: 'N>N' moves a pile onto its own spot"),
        (HEAD + "\nBo: N:7C>E\nAnn: end", "line 4: in 'N:7C>E', pile N has no 7C"),
        (HEAD + "Ann: end\nrules: draw-first", "line 4: 'rules:' comes too late"),
        (HEAD + "hands: Ann=-1", "line 3: '-1' is not a count"),
        (HEAD + "stock: 53", "line 3: the stock cannot be 53"),
        (HEAD + "left: Bo=2C", "line 3: the round is still going on"),
        (HEAD + "winner: none\nleft: Bo=9S", "line 4: the 9 of spades (9S) is on the table"),
    ],
    ids=lambda value: ascii(value[-24:]),
)
def test_bad_records_name_the_line_and_the_word(record, message):
    with pytest.raises(RecordError, match=re.escape(message)):
        read_record(record)


def any_event(rng, seats):
    player, spot = rng.randrange(seats), rng.choice(SPOTS)
    cards = [card if rng.random() < 0.7 else card.kind for card in rng.sample(DECK, 8)]
    source, to = rng.sample(SPOTS, 2)
    move = rng.choice([Play(cards[0], to), Shift(source, to), Shift(source, to, cards[0]), EndTurn()])
    piles = tuple((card,) * rng.randrange(2) for card in cards)
    return rng.choice(
        [
            *[events.Moved(player, move, rng.choice(list(events.Fate)))] * 12,
            events.Deal(tuple(cards[:4])),
            events.Position(piles, tuple(rng.sample(range(1, 9), seats)), player, rng.choice([None, 0, 9])),
            *(events.SetTurn(player), events.SetHand(player, rng.randrange(4)), events.SetStock(rng.randrange(9))),
            *(events.SetPile(spot, tuple(cards[: rng.randrange(4)])), events.Identify(spot, cards[0])),
            *(events.AdoptRule(rng.choice(list(HouseRule))), events.DropRule(rng.choice(list(HouseRule)))),
            *(events.EndRound(), events.Leftovers(player, tuple(cards[: rng.randrange(3)]))),
            events.Drew(player),
            events.SetPoints(player, rng.randrange(40)),
        ]
    )


def eventful_match(players, seed, count):
    rng = Random(seed)
    limits = rng.choice([None, 40]), rng.choice([None, 3])
    match = Match(tuple(players), rng.choice(RULE_SETS), rng.choice(list(Scoring)), *limits)
    return match.rewritten(any_event(rng, len(players)) for _ in range(count))


@pytest.mark.parametrize("seed", range(12))
def test_everything_that_a_match_can_hold_reads_back(seed):
    *_, (whole_round, _, _) = random_round(seed)
    for match in (whole_round, eventful_match(NAMES[: 2 + seed % 4], seed, 400)):
        again = read_record(write_record(match))
        assert (again, summarise(again)) == (match, summarise(match))
        assert tuple(event_from_text(event_to_text(event)) for event in match.events) == match.events


@seeded
@given(
    st.lists(
        st.text(max_size=6) | st.text('a1 #:：,;="＂<\ufeff', max_size=6) | st.just("Turn"), min_size=2, max_size=2
    )
)
def test_any_names_that_can_play_read_back(names):
    with suppress(PlayersError):
        match = eventful_match(names, 5, 120)
        assert read_record(write_record(match).encode()) == match


@seeded
@given(st.integers(0, 1500), st.integers(0, 6), st.text(max_size=3) | st.text(' ,:=>#"(\n9N', max_size=3))
def test_a_damaged_record_is_read_or_refused_in_one_line(start, length, typed):
    text = write_record(eventful_match(NAMES[:3], 5, 120))
    try:
        outcome = summarise(read_record(text[:start] + typed + text[start + length :]))["players"]
    except KingsCornerError as error:
        outcome = str(error).split("\n")
        assert len(outcome) == 1
    assert outcome


def test_the_manuals_examples_are_records():
    page = Path(__file__).parents[2] / "docs/reference/record.md"
    examples = re.findall(r"```text\n(.*?)```", page.read_text("utf-8"), re.S)
    assert [read_record(example).round_number for example in examples] == [1, 2]
