"""Everything that a phone or the button can ask of the game."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from engine.cards import Card
from engine.events import Event
from engine.match import Match
from engine.moves import Move, Spot
from engine.rules import HouseRule


@dataclass(frozen=True)
class MakeMove:
    """A move tapped in. With `player`, it is a play that was missed, perhaps in an earlier turn."""

    move: Move
    player: int | None = None


@dataclass(frozen=True)
class Played:
    """What somebody did, as the table shows it now. The game decides when that was, and what it puts right."""

    move: Move
    player: int | None = None  # None: whoever sends it, just now


@dataclass(frozen=True)
class TakeWinBack:
    """The winner has a card left."""


@dataclass(frozen=True)
class Record:
    """An event that needs no judging: a deal, a count, the turn, left-over cards."""

    event: Event
    round: int | None = None  # points can be given for any round that has ended


@dataclass(frozen=True)
class AddDraw:
    player: int


@dataclass(frozen=True)
class CorrectCard:
    """The card at `place` in a pile, counted from the bottom, is really `card`. None: it is not there at all."""

    spot: Spot
    place: int
    card: Card | None


class FoulAnswer(StrEnum):
    TAKE_BACK = "take-back"
    ALLOW = "allow"
    MISREAD = "misread"
    IN_TURN = "in-turn"  # it was laid by, or for, the player whose turn it was


@dataclass(frozen=True)
class SettleFoul:
    """Decides the newest foul that lies on the table. A misread play may come with the card that it really was."""

    answer: FoulAnswer
    card: Card | None = None


@dataclass(frozen=True)
class SetRule:
    rule: HouseRule
    on: bool


@dataclass(frozen=True)
class Answer:
    choice: int


@dataclass(frozen=True)
class Undo:
    pass


@dataclass(frozen=True)
class Redo:
    pass


@dataclass(frozen=True)
class Pause:
    on: bool


Mend: TypeAlias = MakeMove | Played | TakeWinBack | Record | AddDraw | CorrectCard | SettleFoul | SetRule
TableCommand: TypeAlias = Mend | Answer | Undo | Redo | Pause


@dataclass(frozen=True)
class Decline:
    """No thanks, to an offer such as the house rule for a King in the deal."""

    offer: str


class Level(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


class Pace(StrEnum):
    SLOW = "slow"
    STEADY = "steady"
    QUICK = "quick"


@dataclass(frozen=True)
class NewMatch:
    match: Match
    sides: tuple[Spot | None, ...] = ()  # where each player sits; None leaves it to the camera
    stored_as: str | None = None  # a past match that is taken up again
    levels: tuple[Level | None, ...] = ()  # in practice, of the seats that computers take
    pace: Pace = Pace.STEADY  # and of their moves


@dataclass(frozen=True)
class AllowHints:
    players: frozenset[int]


@dataclass(frozen=True)
class BeGentle:
    """With these players and no others. Their fouls are recorded as ever, and called softly."""

    players: frozenset[int]


@dataclass(frozen=True)
class Mute:
    on: bool


@dataclass(frozen=True)
class Wipe:
    pass


@dataclass(frozen=True)
class FreeSeat:
    player: int


HostCommand: TypeAlias = NewMatch | AllowHints | BeGentle | Mute | Wipe | FreeSeat


@dataclass(frozen=True)
class Invite:
    """Whoever first shows this token gets the seat. Tokens and phones are known by their digests only."""

    player: int
    token: str


@dataclass(frozen=True)
class TakeSeat:
    token: str


@dataclass(frozen=True)
class AdmitHost:
    """The phone has shown the host's secret."""


@dataclass(frozen=True)
class AskToHost:
    """The phone waits for somebody to vouch for it with the button."""


AccessCommand: TypeAlias = Invite | TakeSeat | AdmitHost | AskToHost


@dataclass(frozen=True)
class EnterHand:
    cards: tuple[Card, ...]


@dataclass(frozen=True)
class AskHint:
    pass


@dataclass(frozen=True)
class AskReview:
    pass


@dataclass(frozen=True)
class TryTurn:
    """Asks how these moves would have done in a turn of the seat's review."""

    turn: int
    moves: tuple[Move, ...]


SeatCommand: TypeAlias = EnterHand | AskHint | AskReview | TryTurn


@dataclass(frozen=True)
class DealAgain:
    """The next round, or a new match with the same seats once this one is over."""


@dataclass(frozen=True)
class NoKing:
    """Under `drawn-king-at-once`, the player who has just drawn lays none."""


@dataclass(frozen=True)
class HandOver:
    """A computer plays this seat for the rest of the game."""

    player: int


@dataclass(frozen=True)
class Leave:
    pass


@dataclass(frozen=True)
class SetPace:
    pace: Pace


PracticeCommand: TypeAlias = DealAgain | NoKing | HandOver | Leave | SetPace
Command: TypeAlias = TableCommand | Decline | HostCommand | AccessCommand | SeatCommand | PracticeCommand


@dataclass(frozen=True)
class Request:
    """A command and where it came from. The button has no phone and no version: it is always right."""

    command: Command
    phone: str | None = None
    version: str | None = None
    id: str | None = None  # chosen by the phone, so that a request can be sent again when its answer was lost
