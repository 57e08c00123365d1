"""A walk-up table's queue: who waits, who is called and who is on. It is stored whole on every change."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal

from pydantic import BaseModel

from rules.convention.decisions import Decisions
from rules.convention.walk_up.endings import Ending, Reason
from rules.errors import RulesError
from rules.store.documents import Collection
from rules.wire.hall import MatchCall, Person

LONGEST_QUEUE = 40
MOST_ENDINGS = LONGEST_QUEUE + 10

CalledMatch = tuple[str, MatchCall]  # A match's key, and the call that sent it here.


class Visitor(Person):
    """A person at this table, with how they came."""

    fighter: str | None = None  # A ready-made one. None leaves it to chance.
    device: str | None = None  # Their phone's id, if they have one.
    source: str = ""  # The address or the kiosk that they joined from.
    cup: str | None = None  # The seat whose cup they rattled to join.
    practised: bool = False
    removals: int = 0  # The count in their alias when they joined. A higher one takes them out.

    def is_same(self, other: "Visitor") -> bool:
        """The same person, or the same phone."""
        return other.who == self.who or (self.device is not None and other.device == self.device)


class Place(BaseModel):
    """One side of a matchup."""

    visitor: Visitor | None  # None for the referee's own fighter.
    fighter: str
    seat: str | None = None
    on_phone: bool = False
    camera: bool = False
    name: str = ""  # As the duel on the table has it.

    @property
    def phoneless(self) -> bool:
        return self.visitor is not None and self.visitor.device is None


class Matchup(BaseModel):
    """Who is on. It stays until the next, since the Keeper can correct a duel until then."""

    places: list[Place]
    act: Literal["practice", "duel"]
    event: str
    day: str
    match: CalledMatch | None = None
    result_key: str | None = None  # By default, the duel's id.
    duel: str | None = None
    over: bool = False

    @property
    def visitors(self) -> list[Visitor]:
        return [place.visitor for place in self.places if place.visitor]


class Attendance(BaseModel):
    """Who has come for the match that is called here."""

    match: CalledMatch
    checked_in: dict[str, Visitor] = {}  # By `who`.
    rattled: list[str] = []  # Those whose cups have been rattled, though perhaps not by them.


class QueueState(BaseModel):
    """All that a walk-up table has to remember through a restart."""

    event: str | None = None  # That the queue was formed in.
    queue: list[Visitor] = []
    attendance: Attendance | None = None
    matchup: Matchup | None = None
    endings: dict[str, Ending] = {}  # By `who`, the latest last.
    phones: int = 0  # How many have been seated, so that no phone ever has another's seat.

    @property
    def on(self) -> Matchup | None:
        return self.matchup if self.matchup and not self.matchup.over else None

    @property
    def playing(self) -> list[Visitor]:
        return self.on.visitors if self.on else []

    @property
    def everyone(self) -> Iterator[Visitor]:
        yield from self.playing
        yield from self.attendance.checked_in.values() if self.attendance else ()
        yield from self.queue

    @property
    def phoneless_seats(self) -> list[str]:
        """Of those who are on with no phone. The kiosk answers for them."""
        return [it.seat for it in (self.on.places if self.on else ()) if it.seat and it.phoneless]

    def waiting(self, decisions: Decisions) -> list[Visitor]:
        """The queue, less entrants who are wanted for a match. They keep their places meanwhile."""
        return [visitor for visitor in self.queue if visitor.who not in decisions.called_to]

    def seat_of(self, device: str) -> str | None:
        places = self.on.places if self.on else ()
        return next((it.seat for it in places if it.visitor and it.visitor.device == device), None)

    def already_here(self, person: Person | None, device: str | None) -> Visitor | None:
        """Whoever has a place from this phone or, with no phone, from the kiosk under this name."""
        with_device = (it for it in self.everyone if it.device == device)
        return next((it for it in with_device if device or (person and it.who == person.who)), None)

    def follow(self, decisions: Decisions, table: str) -> None:
        """Catches up with the organiser: a new event, people taken out, and the match that is called."""
        if self.event not in (None, decisions.event):
            self.endings = {}
            self.send_away(lambda _: True, "new_event")
        self.event = decisions.event
        self.send_away(lambda it: decisions.people.removals(it.who) > it.removals, "removed")
        match = decisions.called.get(table)
        if match is None:
            self.attendance = None
        elif not self.attendance or self.attendance.match != (match.key, match.call(table)):
            self.attendance = Attendance(match=(match.key, match.call(table)))

    def check_room(self, source: str, most_places: int) -> None:
        if len(self.queue) >= LONGEST_QUEUE:
            raise RulesError(f"The queue is full at {LONGEST_QUEUE}. Try another table, or come back soon.")
        if sum(it.source == source for it in self.queue) >= most_places:
            raise RulesError(f"This device has {most_places} places in the queue. Wait until one has played.")

    def join(self, visitor: Visitor) -> None:
        self.endings.pop(visitor.who, None)
        self.queue.append(visitor)

    def check_in(self, entrant: Visitor) -> None:
        """It takes the place of any other that they or their phone had here, even in mid-match."""
        attendance = self.attendance
        if attendance is None or entrant.who not in attendance.match[1].pair:
            raise RulesError("That match is no longer called here.")
        before = attendance.checked_in.get(entrant.who)
        if before and before.device not in (None, entrant.device):
            raise RulesError("Another phone has checked in under that name. Ask the organiser.")
        places = self.on.places if self.on and self.on.match == attendance.match else []
        if any(it.visitor and it.visitor.who != entrant.who and entrant.is_same(it.visitor) for it in places):
            raise RulesError("This phone is playing the other side of that match.")
        others = {who: it for who, it in attendance.checked_in.items() if not entrant.is_same(it)}
        attendance.checked_in = others | {entrant.who: entrant}
        self.queue = [visitor for visitor in self.queue if not entrant.is_same(visitor)]
        self.endings.pop(entrant.who, None)
        for place in places:
            if place.visitor and place.visitor.who == entrant.who:
                place.visitor = entrant

    def leave(self, device: str) -> None:
        self.queue = [visitor for visitor in self.queue if visitor.device != device]
        if attendance := self.attendance:
            attendance.checked_in = {
                who: it for who, it in attendance.checked_in.items() if it.device != device
            }

    def send_away(self, chosen: Callable[[Visitor], bool], reason: Reason) -> bool:
        """Takes people out of the queue. Returns whether there were any."""
        leaving = [visitor for visitor in self.queue if chosen(visitor)]
        for visitor in leaving:
            self.queue.remove(visitor)
            self.tell(visitor, reason)
        return bool(leaving)

    def tell(self, person: Person, reason: Reason, pair: Sequence[Person] = ()) -> None:
        """Notes why their turn or their place ended. `pair` has their rival, if that was a person."""
        rival = next((Person(who=it.who, name=it.name) for it in pair if it.who != person.who), None)
        self.endings[person.who] = Ending(reason=reason, rival=rival)
        self.endings = dict(list(self.endings.items())[-MOST_ENDINGS:])


def _rename_bill(stored: dict[str, Any]) -> dict[str, Any]:
    return {"matchup" if key == "bill" else key: value for key, value in stored.items()}


def _rename_tickets(stored: dict[str, Any]) -> dict[str, Any]:
    places = stored["matchup"]["places"] if stored["matchup"] else []
    for visitor in filter(None, [*stored["queue"], *(place["visitor"] for place in places)]):
        visitor["device"] = visitor.pop("ticket")
    return stored


QUEUES = Collection("walk-up", QueueState, "the queue of {name}", migrations=[_rename_bill, _rename_tickets])
