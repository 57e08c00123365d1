"""Keeps the processes' books alike. Each says what it holds, and is sent what it lacks."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from rules.board.hall.book import Book
from rules.board.hall.ledger import BATCH
from rules.errors import RulesError
from rules.wire.client import Broker, Connection, now
from rules.wire.hall import HALL, IN_HALL, Facts, Roll, TableReport
from rules.wire.message import BadMessageError, decode

SILENT_AFTER_S = 4.0
TABLES_A_ROLL = 20  # Keeps a roll of full queues within a message's limit.
MOST_WAITING = 500

log = logging.getLogger(__name__)


class Gossip:
    def __init__(self, book: Book, broker: Broker, ours: Callable[[], list[TableReport]]) -> None:
        self.connection = Connection(
            broker, [HALL.public(kind.channel) for kind in IN_HALL], self._hear, on_connect=self.call_roll
        )
        self._book = book
        self._ours = ours
        self._tables: dict[str, tuple[float, TableReport]] = {}
        self._authors: dict[str, float] = {}  # When each was last heard.
        self._inbox: asyncio.Queue[Roll | Facts] = asyncio.Queue(MOST_WAITING)
        book.on_written = self._say

    @property
    def theirs(self) -> list[TableReport]:
        """Other processes' tables, less those that have fallen silent."""
        return [report for _, report in self._tables.values()]

    def call_roll(self) -> None:
        since = now() - SILENT_AFTER_S
        self._tables = {name: it for name, it in self._tables.items() if it[0] > since}
        self._authors = {author: heard for author, heard in self._authors.items() if heard > since}
        self._say_holds()
        tables = self._ours()
        for first in range(0, len(tables), TABLES_A_ROLL):
            self._say(
                Roll(author=self._book.author, holds=None, tables=tuple(tables[first:][:TABLES_A_ROLL]))
            )

    async def listen(self) -> None:
        while True:
            message = await self._inbox.get()
            try:
                await (self._take(message) if isinstance(message, Facts) else self._supply(message))
            except RulesError as fault:
                log.error("%s", fault)

    def _say_holds(self) -> None:
        self._say(Roll(author=self._book.author, holds=self._book.holds, tables=()))

    def _say(self, message: Roll | Facts) -> None:
        self.connection.publish(HALL.public(message.channel), message)

    def _hear(self, topic: str, payload: bytes, received: float) -> None:
        # Whatever is dropped here is made good by a later roll.
        with suppress(BadMessageError, asyncio.QueueFull):
            message: Roll | Facts = decode(IN_HALL, topic.rpartition("/")[2], payload)
            if message.author == self._book.author:
                return
            if isinstance(message, Roll):
                self._authors[message.author] = received
                self._tables |= {report.table: (received, report) for report in message.tables}
                if message.holds is None:
                    return
            self._inbox.put_nowait(message)

    async def _take(self, batch: Facts) -> None:
        held = self._book.holds.get(batch.author, 0)
        await self._book.take(batch)
        if len(batch.facts) == BATCH and self._book.holds.get(batch.author, 0) > held:
            self._say_holds()  # There may be more.

    async def _supply(self, roll: Roll) -> None:
        """An author who is there speaks for himself, and anyone for one who is not."""
        theirs = roll.holds or {}
        for author, seq in list(self._book.holds.items()):
            if theirs.get(author, 0) < seq and author not in self._authors:
                self._say(await self._book.following(author, theirs.get(author, 0)))
