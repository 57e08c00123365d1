"""The table's side of pairing: a short code that a hub swaps, once, for a login."""

import asyncio
import re
import secrets
import sys
import time
from collections.abc import Callable, Container

from pydantic import Field

from rules.access import logins
from rules.access.certificate import TableCertificate
from rules.access.exchange import (
    LABEL_DIGITS,
    SECRET_DIGITS,
    WRONG_CODE,
    Grant,
    HubName,
    KeyExchange,
    PairingOffer,
    SealedMessage,
    seal,
    unseal,
)
from rules.access.venue import running_venue
from rules.errors import RulesError
from rules.store.database import Transaction
from rules.store.documents import Collection, Documents
from rules.store.store import Store
from rules.validation import Strict
from rules.wire.pinning import tls_port
from rules.wire.topics import Slug

LIFE_MINUTES = 10
MOST_GUESSES = 5
MOST_CODES = 10**LABEL_DIGITS
PAGES_AS_HUBS = r"keyboard|phone-\d+"


def uptime() -> float:
    """The same in all of a machine's processes, and unmoved when its date is set. It counts sleep too."""
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME)
    if sys.platform == "darwin":
        return time.clock_gettime(time.CLOCK_MONOTONIC)
    return time.monotonic()


class Code(Strict):
    """A pairing code that has been shown and not yet used. It is stored under its label."""

    digits: str = Field(repr=False)
    table: Slug
    made: float  # By `uptime`.
    guesses: int = 0  # Exchanges begun, less those in which the hub turned out to know the code.
    keys: tuple[str, ...] = Field((), repr=False)  # Of the exchanges that are not finished.


# A code of version 1 was timed by the date, and is out of date in version 2.
CODES = Collection(
    "pairing codes", Code, "a pairing code", [lambda old: {"digits": "", "table": old["table"], "made": -1e9}]
)


async def cancel_codes(store: Store) -> None:
    """For a broker that starts afresh: the uptimes of an earlier boot, or another machine, mean nothing."""
    await store.transact(lambda transaction: CODES.within(transaction).clear())


async def issue(store: Store, table: str | None = None, clock: Callable[[], float] = uptime) -> str:
    """The table may be left out where only one is hosted."""
    venue = await running_venue(store)
    if table is None and len(venue.tables) != 1:
        raise RulesError(f"Say which table with --table: {', '.join(venue.tables)}.")

    def issuing(transaction: Transaction) -> str:
        codes = _open_codes(transaction)
        labels = {f"{number:0{LABEL_DIGITS}}" for number in range(MOST_CODES)} - set(codes)
        if not labels:
            raise RulesError(f"{MOST_CODES} codes are unused. Use one, or wait {LIFE_MINUTES} minutes.")
        label = secrets.choice(list(labels))
        digits = f"{label}{secrets.randbelow(10**SECRET_DIGITS):0{SECRET_DIGITS}}"
        codes[label] = Code(digits=digits, table=table or venue.tables[0], made=clock())
        return f"{digits[:4]}-{digits[4:]}"

    return await store.transact(issuing)


async def begin(store: Store, offer: PairingOffer) -> PairingOffer:
    """Counts a guess before it does any work, so that a stranger cannot keep the table busy."""
    await running_venue(store)

    def counting(transaction: Transaction) -> str:
        codes = _open_codes(transaction)
        code = codes.get(offer.label)
        if code is None or code.guesses >= MOST_GUESSES:
            raise RulesError(WRONG_CODE)
        codes[offer.label] = code.model_copy(update={"guesses": code.guesses + 1})
        return code.digits

    digits = await store.transact(counting)
    exchange = await asyncio.to_thread(KeyExchange, digits, as_hub=False)
    key = await asyncio.to_thread(exchange.key, offer)

    def remembering(transaction: Transaction) -> None:
        codes = CODES.within(transaction)
        if (code := codes.get(offer.label)) and code.digits == digits:
            codes[offer.label] = code.model_copy(update={"keys": (*code.keys, key)})

    await store.transact(remembering)
    return exchange.offer


async def finish(store: Store, request: SealedMessage, seated: Container[tuple[str, str]]) -> SealedMessage:
    """`seated` has the table and name of each hub that is in use, whether or not it has a login."""
    venue, certificate, label = await running_venue(store), await TableCertificate.load(store), request.label

    def finishing(transaction: Transaction) -> SealedMessage | RulesError:
        codes = _open_codes(transaction)
        code = codes.get(label)
        proofs = [
            (key, it.hub) for key in (code.keys if code else ()) if (it := unseal(key, request, HubName))
        ]
        if code is None or not proofs:
            raise RulesError(WRONG_CODE)
        key, hub = proofs[0]
        try:
            login, password = _admit(transaction, hub, code.table, seated)
        except RulesError as refusal:  # The code stays good. Raising would take this change back.
            others = tuple(it for it in code.keys if it != key)
            codes[label] = code.model_copy(update={"guesses": code.guesses - 1, "keys": others})
            return refusal
        del codes[label]
        grant = Grant(
            table=code.table,
            hub=hub,
            username=login.username,
            password=password,
            port=tls_port(venue.port),
            venue=venue.id,
            fingerprint=certificate.fingerprint,
        )
        return seal(key, label, grant)

    if isinstance(answer := await store.transact(finishing), RulesError):
        raise answer
    return answer


def _admit(
    transaction: Transaction, hub: str, table: str, seated: Container[tuple[str, str]]
) -> tuple[logins.Login, str]:
    if (table, hub) in seated or re.fullmatch(PAGES_AS_HUBS, hub):
        raise RulesError(f"The name {hub} is in use at the table {table}. Choose another with --name.")
    return logins.add_within(transaction, hub, "hub", (table,))


def _open_codes(transaction: Transaction) -> Documents[Code]:
    codes = CODES.within(transaction)
    for label, code in codes.all().items():
        if not 0 <= uptime() - code.made < LIFE_MINUTES * 60:
            del codes[label]
    return codes
