"""Which names are taken, and by which phone. Each machine knows only the phones that have come to it."""

from random import Random
from typing import Any

from pydantic import BaseModel

from rules.convention import names
from rules.convention.fact_store import FactStore
from rules.store.documents import Collection
from rules.store.store import Store
from rules.wire.hall import Person


class NameHolder(BaseModel):
    """Whoever last joined under a name. It is stored under their `who`."""

    device: str | None  # None for the kiosk or a cup.
    event: str | None  # None if it was stored before events were.
    releases: int = 0  # The count in their alias at the time.


def _add_event(stored: dict[str, Any]) -> dict[str, Any]:
    return {"device": stored["ticket"], "event": None}


HOLDERS = Collection("walk-up names", NameHolder, "the walk-up name {name}", migrations=[_add_event])


class NameRegister:
    """Keeps a name that has a score for the phone or kiosk that earned it, until a release or a new event."""

    def __init__(self, store: Store, facts: FactStore, random: Random) -> None:
        self._store, self._facts, self._random = store, facts, random

    async def holder_of(self, person: Person) -> NameHolder | None:
        return await self.last_user_of(person) if await self._facts.score_of(person.who) else None

    async def last_user_of(self, person: Person) -> NameHolder | None:
        """Whoever last joined under the name, whether or not they have earned it with a score."""
        holder, fresh = await HOLDERS.get(self._store, person.who), self._holder(person, None)
        if holder is None or holder.event not in (None, fresh.event) or holder.releases != fresh.releases:
            return None
        return holder

    async def claim(self, person: Person, device: str | None) -> None:
        await HOLDERS.put(self._store, person.who, self._holder(person, device))

    async def newcomer(self) -> Person:
        """Somebody with a made-up name that nobody has. If none is found soon, it gains a number."""
        tries = 0
        while True:
            name, tries = names.made_up(self._random), tries + 1
            person = self._facts.decisions.people.named(name if tries < 20 else f"{name[:18]} {tries}")
            if not await self._known(person.who):
                return person

    async def _known(self, who: str) -> bool:
        people = self._facts.decisions.people
        return bool(
            who in people.aliases or await HOLDERS.get(self._store, who) or await self._facts.score_of(who)
        )

    def _holder(self, person: Person, device: str | None) -> NameHolder:
        decisions = self._facts.decisions
        releases = decisions.people.alias_of(person).releases
        return NameHolder(device=device, event=decisions.event, releases=releases)
