"""The table's side of pairing: a short code that a hub swaps, once, for a login."""

import re
import secrets
import time
from contextlib import ExitStack
from typing import Self

from pydantic import Field

from rules.access import logins
from rules.access.logins import VersionedRecord, one_at_a_time, try_to_hold
from rules.errors import RulesError
from rules.store.journal import Journal
from rules.wire.topics import Slug

CODES = "pairing codes"
LIFE_MINUTES = 10
MOST_GUESSES = 5
MOST_CODES = 200
TAG_DIGITS, SECRET_DIGITS = 2, 6
BROKER_LOCK = "broker"
PAGES_AS_HUBS = r"keyboard|phone-\d+"


def _digits(count: int) -> str:
    return f"{secrets.randbelow(10**count):0{count}}"


class Venue(VersionedRecord):
    """The broker that a data folder runs. It is the same venue after a move or a restore."""

    id: str = Field(default_factory=lambda: _digits(TAG_DIGITS) + secrets.token_hex(5))
    key: str = Field(default_factory=secrets.token_hex, repr=False)  # Seals its announcements on the network.
    port: int = 0
    tables: tuple[Slug, ...] = ()

    @classmethod
    async def load(cls, journal: Journal) -> Self:
        return cls.read(await journal.get("access", "venue") or {}, "The broker's record")

    async def save(self, journal: Journal) -> None:
        await journal.put("access", "venue", self.model_dump())


class Code(VersionedRecord):
    table: Slug
    made: float  # Unix time.
    guesses: int = 0

    @property
    def is_open(self) -> bool:
        return 0 <= time.time() - self.made < LIFE_MINUTES * 60 and self.guesses < MOST_GUESSES


class Grant(VersionedRecord):
    """What a hub gets for its code."""

    table: Slug
    hub: Slug
    username: str
    password: str = Field(repr=False)
    port: int = Field(ge=1, le=65535)
    venue: str
    key: str = Field(repr=False)


def plain(code: str) -> str:
    """The digits alone. The first few say which venue made it, and are no secret."""
    digits = re.sub(r"[\W_]", "", code)
    if not re.fullmatch(f"[0-9]{{{TAG_DIGITS + SECRET_DIGITS}}}", digits):
        raise RulesError("A pairing code is eight digits, like 1234-5678. Run `slamcup code` at the table.")
    return digits


async def running_venue(journal: Journal) -> Venue:
    async with one_at_a_time(journal):
        with ExitStack() as stack:
            if try_to_hold(stack, journal, BROKER_LOCK):
                raise RulesError(
                    "Hubs pair with the broker that `slamcup table` starts, and none runs on this machine. "
                    "Start it first or, with an outside broker, give each hub its login in its settings."
                )
        return await Venue.load(journal)


async def issue(journal: Journal, table: str | None = None) -> str:
    """The table may be left out where only one is hosted."""
    venue = await running_venue(journal)
    if table is None and len(venue.tables) != 1:
        raise RulesError(f"Say which table with --table: {', '.join(venue.tables)}.")
    async with one_at_a_time(journal):
        if len(await _open_codes(journal)) >= MOST_CODES:
            raise RulesError(f"{MOST_CODES} codes are unused. Use one, or wait {LIFE_MINUTES} minutes.")
        digits = venue.id[:TAG_DIGITS] + _digits(SECRET_DIGITS)
        await journal.put(CODES, digits, Code(table=table or venue.tables[0], made=time.time()).model_dump())
    return f"{digits[:4]}-{digits[4:]}"


async def redeem(journal: Journal, code: str, hub: str, seated: set[tuple[str, str]]) -> Grant:
    """`seated` has the table and name of each hub that is in use, whether or not it has a login."""
    digits, venue = plain(code), await running_venue(journal)
    async with one_at_a_time(journal):
        codes = await _open_codes(journal)
        if digits not in codes:
            for other, guessed in codes.items():
                await journal.put(CODES, other, guessed.model_dump() | {"guesses": guessed.guesses + 1})
            raise RulesError("That code is wrong, used or out of date. Run `slamcup code` at the table.")
        table = codes[digits].table
        if (table, hub) in seated or re.fullmatch(PAGES_AS_HUBS, hub):
            raise RulesError(f"The name {hub} is in use at the table {table}. Choose another with --name.")
        login, password = await logins.add(journal, hub, "hub", (table,))
        await journal.drop(CODES, digits)
    return Grant(
        table=table,
        hub=hub,
        username=login.username,
        password=password,
        port=venue.port,
        venue=venue.id,
        key=venue.key,
    )


async def _open_codes(journal: Journal) -> dict[str, Code]:
    codes = {}
    for digits, stored in (await journal.all(CODES)).items():
        if (code := Code.read(stored, "A pairing code")).is_open:
            codes[digits] = code
        else:
            await journal.drop(CODES, digits)
    return codes
