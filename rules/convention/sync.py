"""Keeps the processes' facts alike. Each says what it holds, and is sent what it lacks."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from rules.convention.fact_store import FactStore
from rules.convention.fact_tables import BATCH
from rules.convention.waits import Waits
from rules.errors import RulesError
from rules.wire.connection import Broker, Connection, now
from rules.wire.hall import HALL, IN_HALL, Facts, Heartbeat, TableReport
from rules.wire.message import BadMessageError, decode

TABLES_PER_HEARTBEAT = 20  # Keeps a heartbeat with full queues within a message's limit.
MOST_WAITING = 500

log = logging.getLogger(__name__)


class HallSync:
    """The link to the other processes on the broker: it trades facts, and hears how their tables stand."""

    def __init__(
        self, facts: FactStore, broker: Broker, our_tables: Callable[[], list[TableReport]], waits: Waits
    ) -> None:
        self.connection = Connection(
            broker,
            [HALL.public(kind.channel) for kind in IN_HALL],
            self._hear,
            on_connect=self.send_heartbeat,
        )
        self._facts = facts
        self._our_tables = our_tables
        self._waits = waits
        self._tables: dict[str, tuple[float, TableReport]] = {}
        self._authors: dict[str, float] = {}  # When each was last heard.
        self._inbox: asyncio.Queue[Heartbeat | Facts] = asyncio.Queue(MOST_WAITING)
        facts.on_written = self._send

    @property
    def their_tables(self) -> list[TableReport]:
        """Other processes' tables, less those that have fallen silent."""
        return [report for _, report in self._tables.values()]

    def send_heartbeat(self) -> None:
        since = now() - self._waits.silence_s
        self._tables = {name: it for name, it in self._tables.items() if it[0] > since}
        self._authors = {author: heard for author, heard in self._authors.items() if heard > since}
        self._send_holds()
        tables = self._our_tables()
        for first in range(0, len(tables), TABLES_PER_HEARTBEAT):
            some = tuple(tables[first : first + TABLES_PER_HEARTBEAT])
            self._send(Heartbeat(author=self._facts.author, holds=None, tables=some))

    async def listen(self) -> None:
        while True:
            message = await self._inbox.get()
            try:
                await (self._take(message) if isinstance(message, Facts) else self._supply(message))
            except RulesError as fault:
                log.error("%s", fault)

    def _send_holds(self) -> None:
        self._send(Heartbeat(author=self._facts.author, holds=self._facts.holds, tables=()))

    def _send(self, message: Heartbeat | Facts) -> None:
        self.connection.publish(HALL.public(message.channel), message)

    def _hear(self, topic: str, payload: bytes, received: float) -> None:
        # Whatever is dropped here is made good by a later heartbeat.
        with suppress(BadMessageError, asyncio.QueueFull):
            message: Heartbeat | Facts = decode(IN_HALL, topic.rpartition("/")[2], payload)
            if message.author == self._facts.author:
                return
            if isinstance(message, Heartbeat):
                self._authors[message.author] = received
                self._tables |= {report.table: (received, report) for report in message.tables}
                if message.holds is None:
                    return
            self._inbox.put_nowait(message)

    async def _take(self, batch: Facts) -> None:
        held = self._facts.holds.get(batch.author, 0)
        await self._facts.take(batch)
        if len(batch.facts) == BATCH and self._facts.holds.get(batch.author, 0) > held:
            self._send_holds()  # There may be more.

    async def _supply(self, heartbeat: Heartbeat) -> None:
        """Sends the facts that its sender lacks: our own, and those of processes that have gone."""
        theirs = heartbeat.holds or {}
        for author, seq in list(self._facts.holds.items()):
            if theirs.get(author, 0) < seq and author not in self._authors:
                self._send(await self._facts.following(author, theirs.get(author, 0)))
