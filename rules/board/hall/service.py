"""One process's part in the hall: its attendants, its book, and its line to the other processes."""

import asyncio
import logging
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager

from rules.background import unwatched
from rules.board.feed import Feed
from rules.board.hall.book import Book
from rules.board.hall.gossip import Gossip
from rules.board.walkup.attendant import SHEETS, Attendant
from rules.errors import RulesError
from rules.referee.journal import Journal
from rules.referee.service import Referee
from rules.wire.client import Broker
from rules.wire.hall import Mode, TableReport

ROLL_EVERY_S = 1.0

log = logging.getLogger(__name__)


class Hall:
    def __init__(self, book: Book, attendants: Mapping[str, Attendant], broker: Broker, url: str) -> None:
        self.book = book
        self.attendants = attendants
        self.gossip = Gossip(book, broker, self._ours)
        self._url = url
        book.on_notices = self._wake

    @property
    def tables(self) -> dict[str, TableReport]:
        """Every table whose referee is there."""
        return {report.table: report for report in (*self.gossip.theirs, *self._ours())}

    def _ours(self) -> list[TableReport]:
        return [attendant.report(f"{self._url}/t/{table}/") for table, attendant in self.attendants.items()]

    def _wake(self) -> None:
        for attendant in self.attendants.values():
            attendant.wake()

    async def keep_time(self) -> None:
        while True:
            await asyncio.sleep(ROLL_EVERY_S)
            self.gossip.call_roll()
            try:
                await self.send_matches()
            except RulesError as fault:
                log.error("%s", fault)

    async def send_matches(self) -> None:
        """Only the bracket's steward does this, so no match goes to two tables."""
        notices = self.book.notices
        if not notices.bracket or notices.bracket.steward not in self.attendants:
            return
        due = [it for it in notices.matches.values() if it.due and not notices.walk_up(it.table or "")]
        tables = [it for it in self.tables.values() if notices.walk_up(it.table)] if due else []
        tables = [it for it in tables if it.cups >= 2] or tables  # An entrant may have no phone.
        free = [it for it in tables if it.doing != "busy" and it.table not in notices.called]
        free.sort(key=lambda it: (bool(it.troubles), it.doing != "free", len(it.queue)))
        if calls := [(match.key, match.call(it.table)) for match, it in zip(due, free, strict=False)]:
            await self.book.write(*calls)


@asynccontextmanager
async def open_hall(
    tables: Sequence[tuple[Referee, Feed]], journal: Journal, broker: Broker, url: str, walk_up: bool
) -> AsyncIterator[Hall]:
    """`walk_up` switches it on at these tables. Otherwise each stays as it was."""
    book = await Book.kept_in(journal)
    mode = Mode(mode="walk-up" if walk_up else "keeper")
    names = [referee.table for referee, _ in tables]
    sheets = await journal.all(SHEETS)
    attendants = {it.table: Attendant(it, feed, journal, book, sheets.get(it.table)) for it, feed in tables}
    hall = Hall(book, attendants, broker, url)
    async with AsyncExitStack() as stack:
        await stack.enter_async_context(hall.gossip.connection)
        await book.write(*((table, mode) for table in names if walk_up or table not in book.notices.modes))
        for referee, _ in tables:
            stack.callback(referee.listen(attendants[referee.table].hear))
        attending = (attendant.run() for attendant in attendants.values())
        async with unwatched(hall.gossip.listen(), hall.keep_time(), *attending):
            yield hall
