"""The table's side of pairing: a short code that a hub swaps, once, for a login."""

import re
import secrets
import time
from contextlib import ExitStack

from pydantic import Field

from rules.access import logins
from rules.errors import RulesError
from rules.store.database import Transaction
from rules.store.documents import Collection, Documents
from rules.store.formats import Format
from rules.store.store import Store
from rules.validation import Strict
from rules.wire.topics import Slug

LIFE_MINUTES = 10
MOST_GUESSES = 5
MOST_CODES = 200
TAG_DIGITS, SECRET_DIGITS = 2, 6
BROKER_LOCK = "_broker"  # Held by the process that runs the broker.
BROKER_TURN = "_broker-turn"  # Held while one starts the broker, or asks whether it runs.
PAGES_AS_HUBS = r"keyboard|phone-\d+"


def _digits(count: int) -> str:
    return f"{secrets.randbelow(10**count):0{count}}"


class Venue(Strict):
    """The broker that a data folder runs. It is the same venue after a move or a restore."""

    id: str = Field(default_factory=lambda: _digits(TAG_DIGITS) + secrets.token_hex(5))
    key: str = Field(default_factory=secrets.token_hex, repr=False)  # Seals its announcements on the network.
    port: int = 0
    tables: tuple[Slug, ...] = ()

    @classmethod
    async def load(cls, store: Store) -> "Venue":
        return await VENUES.get(store, "venue") or cls()

    async def save(self, store: Store) -> None:
        await VENUES.put(store, "venue", self)


class Code(Strict):
    """A pairing code that has been shown and not yet used. It is stored under its digits."""

    table: Slug
    made: float  # Unix time.
    guesses: int = 0

    @property
    def is_open(self) -> bool:
        return 0 <= time.time() - self.made < LIFE_MINUTES * 60 and self.guesses < MOST_GUESSES


class Grant(Strict):
    """What a hub gets for its code."""

    table: Slug
    hub: Slug
    username: str
    password: str = Field(repr=False)
    port: int = Field(ge=1, le=65535)
    venue: str
    key: str = Field(repr=False)


VENUES = Collection("venue", Venue, "the broker's record")
CODES = Collection("pairing codes", Code, "a pairing code")
GRANT = Format(Grant)


def plain(code: str) -> str:
    """The digits alone. The first few say which venue made it, and are no secret."""
    digits = re.sub(r"[\W_]", "", code)
    if not re.fullmatch(f"[0-9]{{{TAG_DIGITS + SECRET_DIGITS}}}", digits):
        raise RulesError("A pairing code is eight digits, like 1234-5678. Run `slamcup code` at the table.")
    return digits


async def running_venue(store: Store) -> Venue:
    async with store.locks.turn(BROKER_TURN):
        with ExitStack() as stack:
            if store.locks.take(BROKER_LOCK, stack):
                raise RulesError(
                    "Hubs pair with the broker that `slamcup table` starts, and none runs on this machine. "
                    "Start it first or, with an outside broker, give each hub its login in its settings."
                )
        return await Venue.load(store)


async def issue(store: Store, table: str | None = None) -> str:
    """The table may be left out where only one is hosted."""
    venue = await running_venue(store)
    if table is None and len(venue.tables) != 1:
        raise RulesError(f"Say which table with --table: {', '.join(venue.tables)}.")
    digits = venue.id[:TAG_DIGITS] + _digits(SECRET_DIGITS)

    def issuing(transaction: Transaction) -> None:
        if len(codes := _open_codes(transaction)) >= MOST_CODES:
            raise RulesError(f"{MOST_CODES} codes are unused. Use one, or wait {LIFE_MINUTES} minutes.")
        codes[digits] = Code(table=table or venue.tables[0], made=time.time())

    await store.transact(issuing)
    return f"{digits[:4]}-{digits[4:]}"


async def redeem(store: Store, code: str, hub: str, seated: set[tuple[str, str]]) -> Grant:
    """`seated` has the table and name of each hub that is in use, whether or not it has a login."""
    digits, venue = plain(code), await running_venue(store)

    def redeeming(transaction: Transaction) -> Grant | None:
        codes = _open_codes(transaction)
        if digits not in codes:
            for other, guessed in codes.all().items():
                codes[other] = guessed.model_copy(update={"guesses": guessed.guesses + 1})
            return None  # Raising would take back the count of guesses.
        table = codes.pop(digits).table
        if (table, hub) in seated or re.fullmatch(PAGES_AS_HUBS, hub):
            raise RulesError(f"The name {hub} is in use at the table {table}. Choose another with --name.")
        login, password = logins.add_within(transaction, hub, "hub", (table,))
        return Grant(
            table=table,
            hub=hub,
            username=login.username,
            password=password,
            port=venue.port,
            venue=venue.id,
            key=venue.key,
        )

    if grant := await store.transact(redeeming):
        return grant
    raise RulesError("That code is wrong, used or out of date. Run `slamcup code` at the table.")


def _open_codes(transaction: Transaction) -> Documents[Code]:
    codes = CODES.within(transaction)
    for digits, code in codes.all().items():
        if not code.is_open:
            del codes[digits]
    return codes
