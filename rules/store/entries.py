"""What the journal holds. A duel is its entries, which are only ever added to."""

from typing import Annotated, Any, Literal

from pydantic import Field, JsonValue

from rules.wire.message import Part
from rules.wire.public import Announcement, Answered, Player
from rules.wire.seats import DiceSetChange, PicturedDie, ReadDie


class Started(Part):
    kind: Literal["started"] = "started"
    game: str
    setup: dict[str, Any]  # With every default filled in, so that a later default changes nothing.
    players: tuple[Player, ...]
    window_s: float
    keeper: bool


class Asked(Part):
    """A fresh asking. Whatever a seat sends for an earlier one is ignored."""

    kind: Literal["asked"] = "asked"
    key: str
    id: str


class Revealed(Part):
    """Dice were uncovered or photographed. A later entry for the same asking takes its place."""

    kind: Literal["revealed"] = "revealed"
    ask: str
    dice: tuple[ReadDie, ...]
    picture: str | None
    seen: JsonValue
    pictured: tuple[PicturedDie, ...] = ()
    teaches: tuple[DiceSetChange, ...] = ()


class Planned(Part):
    """What the referee will do for a fighter with no player. It announces this entry's digest beforehand."""

    kind: Literal["planned"] = "planned"
    who: str
    draws_after_s: float
    outdraws: bool
    salt: str


class Given(Part):
    """An answer. A later one under the same key corrects it."""

    kind: Literal["given"] = "given"
    answer: Answered


class Undone(Part):
    """An undo as the first release wrote it: the last answer or correction under this key, and all since."""

    kind: Literal["undone"] = "undone"
    key: str


class TakenBack(Part):
    """An undo. These answers go, with their corrections, and these keys' askings lapse."""

    kind: Literal["taken_back"] = "taken_back"
    keys: tuple[str, ...]
    unasked: tuple[str, ...]


class Moved(Part):
    kind: Literal["moved"] = "moved"
    player: Player


class Told(Part):
    """An announcement as it was made, so that a change to the rules never rewrites history."""

    kind: Literal["told"] = "told"
    announcement: Announcement
    event: bool  # One of the game's events, rather than the referee's own words.


class Ended(Part):
    """How the duel stands: its outcome as announced, or None if an undo or a correction has reopened it."""

    kind: Literal["ended"] = "ended"
    outcome: dict[str, Any] | None


class Abandoned(Part):
    kind: Literal["abandoned"] = "abandoned"


Entry = Annotated[
    Started | Asked | Revealed | Planned | Given | Undone | TakenBack | Moved | Told | Ended | Abandoned,
    Field(discriminator="kind"),
]
