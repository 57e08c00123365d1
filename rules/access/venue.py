"""The broker that a data folder runs, as hubs know it."""

import secrets
from contextlib import ExitStack

from pydantic import Field

from rules.errors import RulesError
from rules.store.documents import Collection
from rules.store.store import Store
from rules.validation import Strict
from rules.wire.topics import Slug

BROKER_LOCK = "_broker"  # Held by the process that runs the broker.
BROKER_TURN = "_broker-turn"  # Held while one starts the broker, or asks whether it runs.


class Venue(Strict):
    """It is the same venue after a move or a restore."""

    id: str = Field(default_factory=lambda: secrets.token_hex(6))
    # Hubs that were paired before there was a certificate hold this, and know the certificate by it.
    key: str = Field(default_factory=secrets.token_hex, repr=False)
    port: int = 0  # The plain one.
    tables: tuple[Slug, ...] = ()

    @classmethod
    async def load(cls, store: Store) -> "Venue":
        return await VENUES.get(store, "venue") or await VENUES.update(store, "venue", lambda it: it or cls())

    async def save(self, store: Store) -> None:
        await VENUES.put(store, "venue", self)


VENUES = Collection("venue", Venue, "the broker's record", credential=lambda it: it.key)


async def running_venue(store: Store) -> Venue:
    async with store.locks.turn(BROKER_TURN):
        with ExitStack() as stack:
            if store.locks.take(BROKER_LOCK, stack):
                raise RulesError(
                    "Hubs pair with the broker that `slamcup table` starts, and none runs on this machine. "
                    "Start it first or, with an outside broker, give each hub its login in its settings."
                )
        return await Venue.load(store)
