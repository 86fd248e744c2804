"""Why a request was not carried out. Each has a code for programs and a sentence for the person."""

from engine.errors import KingsCornerError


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
