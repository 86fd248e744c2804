"""Why a request was not carried out. Each has an HTTP status and a sentence for the person."""

from engine.errors import KingsCornerError


class Refusal(KingsCornerError):
    status = 422
    code = "refused"


class Malformed(Refusal):
    status = 400
    code = "malformed"


class Forbidden(Refusal):
    status = 403
    code = "forbidden"


class Missing(Refusal):
    status = 404
    code = "not-found"


class Stale(Refusal):
    status = 409
    code = "stale"

    def __init__(self) -> None:
        super().__init__("The table has just changed, so that was not done. Look again.")


class Busy(Refusal):
    status = 429
    code = "busy"
