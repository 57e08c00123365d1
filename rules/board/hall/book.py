"""This process's copy of the hall's facts. Every process keeps them all, so none depends on another."""

import asyncio
from collections.abc import Callable
from functools import partial
from sqlite3 import Connection
from typing import Self

from rules.board.hall import ledger, scores
from rules.board.hall.notices import Notices
from rules.referee.desk import fresh_id
from rules.referee.journal import Journal
from rules.wire.hall import Body, Facts, Result


class Book:
    def __init__(self, journal: Journal, holds: dict[str, int], notices: Notices) -> None:
        # Each run is a new author, so a restored or copied journal never numbers two facts alike.
        self.author = fresh_id()
        self.holds = holds
        self.notices = notices
        self.on_written: Callable[[Facts], None] = lambda _batch: None
        self.on_notices: Callable[[], None] = lambda: None
        self._journal = journal
        self._best: dict[str, dict[str, list[scores.Score]]] = {}
        self._turn = asyncio.Lock()

    @classmethod
    async def kept_in(cls, journal: Journal) -> Self:
        holds = await journal.transact(ledger.prepare)
        return cls(journal, holds, Notices(await journal.transact(ledger.decisions)))

    async def write(self, *bodies: tuple[str, Body]) -> None:
        """Each comes with its key. They are on disk, all or none, before anyone hears of them."""
        batch = await self._change(partial(ledger.write, author=self.author, bodies=bodies))
        if batch.facts:
            self.on_written(batch)

    async def take(self, batch: Facts) -> None:
        def taking(db: Connection) -> Facts:
            ledger.take(db, batch, in_turn=self._in_turn(batch))
            return batch

        if batch.upto > self.holds.get(batch.author, 0):
            await self._change(taking)

    async def following(self, author: str, after: int) -> Facts:
        upto = self.holds[author]
        return await self._journal.transact(lambda db: ledger.following(db, author, after, upto))

    async def best(self, day: str | None = None) -> dict[str, list[scores.Score]]:
        """The leaders and the fastest draws of the event, or of one of its days."""
        period = scores.day_of(self.notices.event, day) if day else self.notices.event
        async with self._turn:
            if period not in self._best:
                self._best[period] = await self._journal.transact(lambda db: scores.best(db, period))
            return self._best[period]

    def _in_turn(self, batch: Facts) -> bool:
        return batch.after <= self.holds.get(batch.author, 0) < batch.upto

    async def _change(self, work: Callable[[Connection], Facts]) -> Facts:
        def changing(db: Connection) -> tuple[Facts, Notices | None]:
            batch = work(db)
            decided = any(not isinstance(fact.body, Result) for fact in batch.facts)
            return batch, Notices(ledger.decisions(db)) if decided else None

        async with self._turn:
            batch, notices = await self._journal.transact(changing)
            if self._in_turn(batch):
                self.holds[batch.author] = batch.upto
            self._best.clear()
            if notices:
                self.notices = notices
                self.on_notices()
        return batch
