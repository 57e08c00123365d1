"""Who is let in just now. Any process may change that in the journal, and every server follows it."""

import asyncio
import secrets
import time
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import ExitStack, contextmanager

from rules.access.keys import KEEPER_KEYS, KEY_NAME, KeeperKey
from rules.access.links import EVERY_TABLE, LINKS, TableLinks, end_links
from rules.access.origins import MOST_ORIGINS, ORIGINS, AllowedOrigin, origin_of
from rules.access.sessions import SESSIONS, Link, Session, SessionRole, renew_key, session_id
from rules.errors import RulesError
from rules.store.database import Transaction
from rules.store.store import Store


class Admissions:
    """The key, links, sessions and origins, held in memory so that no request waits for the disk."""

    key: KeeperKey

    def __init__(self, store: Store, clock: Callable[[], float] = time.time) -> None:
        self.clock = clock
        self.origins: list[str] = []
        self.listeners: list[Callable[[], object]] = []  # Called after each change.
        self._sessions: dict[str, Session] = {}
        self._links: dict[str, TableLinks] = {}
        self._store = store
        self._turn = asyncio.Lock()

    @contextmanager
    def watching(self, changed: Callable[[], object]) -> Iterator[None]:
        """Calls `changed` when it is time to `reload`. Other processes change links only with sessions."""
        with ExitStack() as stack:
            for collection in (KEEPER_KEYS, SESSIONS, ORIGINS):
                stack.enter_context(self._store.listen(collection, changed))
            yield

    async def start(self) -> None:
        def starting(transaction: Transaction) -> None:
            KEEPER_KEYS.within(transaction).setdefault(KEY_NAME, KeeperKey())

        await self._change(starting)

    async def reload(self) -> None:
        def reading(
            transaction: Transaction,
        ) -> tuple[KeeperKey, dict[str, Session], dict[str, TableLinks], list[str]]:
            return (
                KEEPER_KEYS.within(transaction)[KEY_NAME],
                self._stored_sessions(transaction),
                LINKS.within(transaction).all(),
                list(ORIGINS.within(transaction)),
            )

        async with self._turn:
            self.key, self._sessions, self._links, self.origins = await self._store.read(reading)
        for listener in [*self.listeners]:
            listener()

    def _stored_sessions(self, transaction: Transaction) -> dict[str, Session]:
        """A session never changes, so only the new ones are parsed."""
        stored = SESSIONS.within(transaction)
        return {name: self._sessions.get(name) or stored[name] for name in stored}

    async def _change(self, work: Callable[[Transaction], object]) -> None:
        await self._store.transact(work)
        await self.reload()

    @property
    def sessions(self) -> list[Session]:
        return [session for session in self._sessions.values() if self.holds(session)]

    def holds(self, session: Session) -> bool:
        return session.id in self._sessions and self.clock() < session.ends

    def find(self, secret: str) -> Session | None:
        session = self._sessions.get(session_id(secret))
        return session if session and self.holds(session) else None

    def links_of(self, table: str | None) -> TableLinks:
        return self._links.get(table or EVERY_TABLE) or TableLinks()

    def secret_of(self, link: Link) -> str:
        return _secret(link, self.key, self.links_of(link.table))

    def opens(self, link: Link, offered: str) -> bool:
        return secrets.compare_digest(offered.encode(), self.secret_of(link).encode())

    async def add(self, session: Session, replacing: Session | None, most: int, per_address: int) -> None:
        """The limits are for each role. Past `per_address`, that address's oldest session gives way."""
        link, known = session.link, list(self._sessions.values())
        opened_with = self.secret_of(link)
        peers = [it for it in known if it.role == session.role and self.holds(it)]
        neighbours = [it for it in peers if it.address == session.address]
        lapsed = [it for it in known if not self.holds(it)]
        going = [*neighbours[: max(0, len(neighbours) + 1 - per_address)], *filter(None, [replacing])]
        if len(peers) - len(going) >= most:
            raise RulesError("Too many devices are let in. The Keeper can end some, under Seats, Access.")

        def adding(transaction: Transaction) -> None:
            links = LINKS.within(transaction).get(link.table or EVERY_TABLE, TableLinks())
            if _secret(link, KEEPER_KEYS.within(transaction)[KEY_NAME], links) != opened_with:
                raise RulesError("That link has just ended. Ask for the new one.")
            stored = SESSIONS.within(transaction)
            for old in (*lapsed, *going):
                stored.drop(old.id)
            stored[session.id] = session

        await self._change(adding)
        if session.id in self._sessions:  # A visitor's id may stand for their earlier session still.
            self._sessions[session.id] = session

    async def end(self, session: Session) -> None:
        """Its link ends too, or the device could simply open it again. Others that used the link stay in."""

        def ending(transaction: Transaction) -> None:
            if SESSIONS.within(transaction).drop(session.id):
                end_links(transaction, session.link.table or EVERY_TABLE, [session.link.subject])

        await self._change(ending)

    async def seat(self, table: str, sitters: Mapping[str, str], occasion: str) -> None:
        """Records who sits where. The link and the sessions of a seat end with its player."""
        if self.links_of(table).knows(sitters, occasion):
            return

        def seating(transaction: Transaction) -> tuple[TableLinks, list[str]]:
            everyone = self._stored_sessions(transaction).values()
            passes = {it.id: it.link.seat for it in everyone if it.link.seat and it.link.table == table}
            links = LINKS.within(transaction)
            before = links.get(table, TableLinks())
            vacated = before.vacated(sitters, occasion, passes.values())
            staying = {seat: name for seat, name in before.sitters.items() if seat not in vacated}
            changes = {"sitters": staying | dict(sitters), "occasion": occasion}
            links[table] = after = end_links(transaction, table, vacated).model_copy(update=changes)
            ended = [name for name, seat in passes.items() if seat in vacated]
            for name in ended:
                SESSIONS.within(transaction).drop(name)
            return after, ended

        async with self._turn:  # No reload, since a busy hall seats people all the time.
            self._links[table], ended = await self._store.transact(seating)
            for name in ended:
                self._sessions.pop(name, None)

    async def mark_exposed(self) -> None:
        exposed = self.key.model_copy(update={"exposed": True})

        def marking(transaction: Transaction) -> None:
            keys = KEEPER_KEYS.within(transaction)
            if keys[KEY_NAME].secret == exposed.secret:
                keys[KEY_NAME] = exposed

        if not self.key.exposed:
            await self._change(marking)

    async def renew_key(self, ending: Container[SessionRole]) -> None:
        """Several processes may decide this together, and only the first does it."""
        known = self.key.secret

        def renewing(transaction: Transaction) -> None:
            if KEEPER_KEYS.within(transaction)[KEY_NAME].secret == known:
                renew_key(transaction, ending)

        await self._change(renewing)

    async def allow_origin(self, address: str) -> None:
        origin = origin_of(address)
        if len(self.origins) >= MOST_ORIGINS:
            raise RulesError(f"There can be {MOST_ORIGINS} sites. Remove one first.")
        await ORIGINS.put(self._store, origin, AllowedOrigin(added=self.clock()))
        await self.reload()

    async def refuse_origin(self, address: str) -> None:
        await ORIGINS.drop(self._store, origin_of(address))
        await self.reload()


def _secret(link: Link, key: KeeperKey, links: TableLinks) -> str:
    if link.role == "keeper":
        return key.secret
    renewals = links.renewals.get(link.subject)
    return key.sign(f"{link.table} {link.subject}" + (f" {renewals}" if renewals else ""))
