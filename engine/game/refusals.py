"""Why a request was not carried out. Each has a code for programs and a sentence for the person."""

from engine.errors import KingsCornerError
from engine.match import Match
from engine.round import Round


class Refusal(KingsCornerError):
    code = "refused"


class Malformed(Refusal):
    code = "malformed"


class Forbidden(Refusal):
    code = "forbidden"


class Missing(Refusal):
    code = "not-found"


class Stale(Refusal):
    code = "stale"

    def __init__(self) -> None:
        super().__init__("The table has just changed, so that was not done. Look again.")


class Busy(Refusal):
    code = "busy"


class Full(Busy):
    code = "full"


def table_of(match: Match) -> Round:
    if match.round is None:
        raise Refusal("No cards have been dealt yet.")
    return match.round


def check_player(match: Match, player: int) -> None:
    if not 0 <= player < len(match.players):
        raise Refusal(f"There is no player {player}; they are numbered 0 to {len(match.players) - 1}.")
