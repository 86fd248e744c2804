"""A round as the viewer steps through it. It is made from the match's events, which name no hidden card."""

from collections.abc import Container, Sequence

from engine.game.refusals import Missing
from engine.game.snapshot import PictureNote
from engine.game.subjects import step_asked_at
from engine.game.words import table_before
from engine.match import Match
from engine.moves import SPOTS, EndTurn
from engine.origins import Origins
from engine.round import Round
from webui.log_state import RoundLog, picture_state
from webui.move_state import Json, piles_state


def steps_state(
    match: Match, number: int | None, gentle: Container[int] = (), pictures: Sequence[PictureNote] = ()
) -> Json:
    """Of the round with this number, or else the last. A step is a line of the log, and the table after it."""
    number = match.round_number if number is None else number
    if not 1 <= number <= match.round_number:
        raise Missing("That round has not been dealt.")
    played, notes = _to_end_of(match, number), {note.subject: note for note in pictures}
    lying = _cards_lying(match) if played is match else {}
    asked = [(step_asked_at(played, note.subject), note) for note in pictures]
    lines = zip(RoundLog(played, gentle, notes).lines(), _tables(played), strict=True)
    steps = [
        {
            **line,
            "piles": piles_state(table),
            "hands": table.hands,
            "stock": table.stock,
            "questions": [picture_state(note) for at, note in asked if at == step],
            "brought": lying.get(played.round_start + step, []),
        }
        for step, (line, table) in enumerate(lines)
    ]
    return {"players": match.players, "round": number, "rounds": match.round_number, "steps": steps}


def unplaced(match: Match, pictures: list[PictureNote]) -> list[PictureNote]:
    """Those that no step shows, such as that of a foul which the camera had got wrong."""
    placed, notes = set[PictureNote | None](), {note.subject: note for note in pictures}
    for number in range(1, match.round_number + 1):
        played = _to_end_of(match, number)
        placed.update(map(RoundLog(played, (), notes).note_of, played.fouls))
        placed.update(note for note in pictures if step_asked_at(played, note.subject) is not None)
    return [note for note in pictures if note not in placed]


def _to_end_of(match: Match, number: int) -> Match:
    return match if number == match.round_number else match.before_round(number + 1)


def _tables(match: Match) -> list[Round]:
    """A card or pile that was taken back is shown where it had been laid."""
    tables = [step.round for step in match.steps[match.round_start + 1 :] if step.round]
    for foul in match.fouls:
        if not (foul.stands or isinstance(foul.move, EndTurn)):
            laid = table_before(match, foul).force(foul.move, foul.player, disputed=True)
            tables[foul.position - match.round_start] = laid
    return tables


def _cards_lying(match: Match) -> dict[int, list[Json]]:
    """Where each card is now, as `correct-card` names it, by the event that brought it."""
    assert match.round
    origins, found = Origins(match), dict[int, list[Json]]()
    for spot, pile, came in zip(SPOTS, match.round.piles, origins.piles, strict=True):
        for place, (card, origin) in enumerate(zip(pile, came, strict=True)):
            found.setdefault(origins.earliest(origin)[0], []).append({"card": str(card), "spot": spot, "place": place})
    return found
