"""A walk-up table's queue: who waits, and who is on. It is stored whole on every change."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import BaseModel

from rules.errors import RulesError
from rules.store.documents import Collection
from rules.wire.hall import MatchCall, Person

LONGEST_QUEUE = 40


class Visitor(Person):
    fighter: str | None = None  # A ready-made one. None leaves it to chance.
    ticket: str | None = None  # Stands for his phone, if he has one.
    source: str = ""  # The address or the kiosk that he joined from.
    cup: str | None = None  # The seat whose cup he rattled to join.
    practised: bool = False


class Place(BaseModel):
    visitor: Visitor | None  # None for the referee's own fighter.
    fighter: str
    seat: str | None = None
    on_phone: bool = False
    camera: bool = False
    name: str = ""  # As the duel on the table has it.

    @property
    def phoneless(self) -> bool:
        return self.visitor is not None and self.visitor.ticket is None


class Matchup(BaseModel):
    """Who is on. It stays until the next, since the Keeper can correct a duel until then."""

    places: list[Place]
    act: Literal["practice", "duel"]
    event: str
    day: str
    match: tuple[str, MatchCall] | None = None
    duel: str | None = None
    over: bool = False

    @property
    def visitors(self) -> list[Visitor]:
        return [place.visitor for place in self.places if place.visitor]


class QueueState(BaseModel):
    queue: list[Visitor] = []
    matchup: Matchup | None = None
    phones: int = 0  # How many have been seated, so that no phone ever has another's seat.

    @property
    def on(self) -> Matchup | None:
        return self.matchup if self.matchup and not self.matchup.over else None

    @property
    def everyone(self) -> Iterator[Visitor]:
        yield from self.on.visitors if self.on else ()
        yield from self.queue

    def join(self, visitor: Visitor, most: int) -> None:
        """`most` is how many places his source may hold."""
        if visitor.ticket and any(it.ticket == visitor.ticket for it in self.everyone):
            raise RulesError("You have a place already.")
        if any(it.who == visitor.who for it in self.everyone):
            raise RulesError("Somebody here has that name. Choose another.")
        if len(self.queue) >= LONGEST_QUEUE:
            raise RulesError(f"The queue is full at {LONGEST_QUEUE}. Try another table, or come back soon.")
        if sum(it.source == visitor.source for it in self.queue) >= most:
            raise RulesError(
                f"This device has {most} places in the queue already. Wait until one has played."
            )
        self.queue.append(visitor)

    def leave(self, ticket: str) -> None:
        self.queue = [visitor for visitor in self.queue if visitor.ticket != ticket]

    def seat_of(self, ticket: str) -> str | None:
        places = self.on.places if self.on else ()
        return next((it.seat for it in places if it.visitor and it.visitor.ticket == ticket), None)


class NameOwner(BaseModel):
    """A name that has played. It is stored under its `who`."""

    ticket: str | None  # Of the first phone to play under it.


def _rename_bill(stored: dict[str, Any]) -> dict[str, Any]:
    return {"matchup" if key == "bill" else key: value for key, value in stored.items()}


QUEUES = Collection("walk-up", QueueState, "the queue of {name}", migrations=[_rename_bill])
OWNERS = Collection("walk-up names", NameOwner, "the walk-up name {name}")
