"""Where a duel's parts write entries and announcements, and roll the referee's dice."""

from dataclasses import dataclass, field
from random import Random

from pydantic import JsonValue

from rules.games.asks import Ask, Choice, Race, Throw
from rules.games.game import Event
from rules.ids import fresh_id
from rules.store.entries import Asked, Entry, Given, Told
from rules.store.record import DuelRecord
from rules.wire.public import Announcement, Answered, HiddenRolls, News, Source
from rules.wire.seats import ToHub


@dataclass(frozen=True, slots=True)
class ConfirmedDice:
    """A doubt has been settled, which the player's set of dice can learn from."""

    duel: str
    seat: str
    dice_set: str
    seen: JsonValue
    values: list[int]


@dataclass(frozen=True, slots=True)
class LearntKeys:
    """A doubt has been settled, and the reading had already said what the player's set gains by that."""

    dice_set: str
    keys: dict[str, JsonValue]


@dataclass(slots=True)
class Effects:
    """What one step asks of the world. Only probes may leave before the entries are on disk."""

    entries: list[tuple[str, int, Entry]] = field(default_factory=list)  # Duel, place in it, entry.
    pictures: dict[str, bytes] = field(default_factory=dict)
    probes: list[tuple[str, ToHub]] = field(default_factory=list)
    to_hubs: list[tuple[str, ToHub]] = field(default_factory=list)
    public: list[News] = field(default_factory=list)
    hidden: list[HiddenRolls] = field(default_factory=list)
    lessons: list[ConfirmedDice | LearntKeys] = field(default_factory=list)

    def add(self, later: "Effects") -> None:
        self.entries += later.entries
        self.pictures |= later.pictures
        self.probes += later.probes
        self.to_hubs += later.to_hubs
        self.public += later.public
        self.hidden += later.hidden
        self.lessons += later.lessons


def slot(ask: Ask) -> dict[str, Ask]:
    """The one field of an `Asking` or an `Answered` that holds this ask."""
    return {{Throw: "throw", Choice: "choice", Race: "race"}[type(ask)]: ask}


class DuelWriter:
    """Adds to one duel's record, and gathers the effects until they are taken."""

    def __init__(self, record: DuelRecord, dice: Random) -> None:
        self.record = record
        self.effects = Effects()
        self.dice = dice
        self.hushed: list[Event] | None = None  # What goes unsaid while a correction is worked through.

    def take(self) -> Effects:
        effects, self.effects = self.effects, Effects()
        return effects

    def write(self, entry: Entry) -> None:
        entry.model_dump_json()  # A game's unstorable value must fail here, and not as the disk's fault.
        self.effects.entries.append((self.record.id, self.record.length, entry))
        self.record.add(entry)

    def tell(self, event: Event, of_the_game: bool = False) -> None:
        if self.hushed is not None:
            self.hushed += [] if of_the_game else [event]
            return
        record = self.record
        announcement = Announcement(
            id=f"{record.id}-{record.told}",
            number=record.told,
            duel=record.id,
            game=record.started.game,
            kind=event.kind,
            text=event.text,
            data=event.data,
            why=event.why,
        )
        self.write(Told(announcement=announcement, event=of_the_game))
        self.effects.public.append(announcement)

    def ask_afresh(self, ask: Ask) -> None:
        self.write(Asked(key=ask.key, id=fresh_id()))

    def give(self, ask: Ask, value: object, source: Source, **evidence: object) -> Answered:
        answer = Answered.model_validate(
            {"key": ask.key, "value": value, "source": source} | slot(ask) | evidence
        )
        self.write(Given(answer=answer))
        return answer
