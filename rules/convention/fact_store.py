"""This process's copy of the hall's facts. Every process keeps them all, so none depends on another."""

import asyncio
from collections.abc import Callable
from functools import partial
from sqlite3 import Connection
from typing import Self

from rules.convention import fact_tables, scores
from rules.convention.decisions import Decisions
from rules.ids import fresh_id
from rules.store.database import Transaction
from rules.store.store import Store
from rules.wire.hall import Body, DuelResult, Facts


class FactStore:
    """Writes our own facts, takes in other processes', and keeps `decisions` and the boards up to date."""

    def __init__(self, store: Store, holds: dict[str, int], decisions: Decisions) -> None:
        # Each run is a new author, so a restored or copied journal never numbers two facts alike.
        self.author = fresh_id()
        self.holds = holds  # How far it has each author's facts.
        self.decisions = decisions
        self.on_written: Callable[[Facts], None] = lambda _batch: None
        self.on_decisions: Callable[[], None] = lambda: None
        self._store = store
        self._best: dict[str, dict[str, list[scores.Score]]] = {}
        self._lock = asyncio.Lock()

    @classmethod
    async def load(cls, store: Store) -> Self:
        return await store.read(
            lambda it: cls(store, fact_tables.holds(it.sql), Decisions(fact_tables.decisions(it.sql)))
        )

    async def write(self, *bodies: tuple[str, Body]) -> None:
        """Each comes with its key. They are on disk, all or none, before anyone hears of them."""
        batch = await self._change(partial(fact_tables.write, author=self.author, bodies=bodies))
        if batch.facts:
            self.on_written(batch)

    async def take(self, batch: Facts) -> None:
        def taking(db: Connection) -> Facts:
            fact_tables.take(db, batch, in_order=self._in_order(batch))
            return batch

        if batch.upto > self.holds.get(batch.author, 0):
            await self._change(taking)

    async def following(self, author: str, after: int) -> Facts:
        upto = self.holds[author]
        return await self._store.read(lambda it: fact_tables.following(it.sql, author, after, upto))

    async def best(self, day: str | None = None) -> dict[str, list[scores.Score]]:
        """The leaders and the fastest draws of the event, or of one of its days."""
        period = scores.day_of(self.decisions.event, day) if day else self.decisions.event
        async with self._lock:
            if period not in self._best:
                merged = self.decisions.people.merged
                self._best[period] = await self._store.read(lambda it: scores.best(it.sql, period, merged))
            return self._best[period]

    async def score_of(self, who: str) -> scores.Score | None:
        """None until they have finished a duel in this event."""
        event, ids = self.decisions.event, self.decisions.people.merged.get(who, [who])
        return await self._store.read(lambda it: scores.total(it.sql, event, ids))

    def _in_order(self, batch: Facts) -> bool:
        """Whether it carries on from the facts that we hold of its author, with no gap."""
        return batch.after <= self.holds.get(batch.author, 0) < batch.upto

    async def _change(self, work: Callable[[Connection], Facts]) -> Facts:
        def changing(transaction: Transaction) -> tuple[Facts, Decisions | None]:
            batch = work(transaction.sql)
            decided = any(not isinstance(fact.body, DuelResult) for fact in batch.facts)
            return batch, Decisions(fact_tables.decisions(transaction.sql)) if decided else None

        async with self._lock:
            batch, decisions = await self._store.transact(changing)
            if self._in_order(batch):
                self.holds[batch.author] = batch.upto
            self._best.clear()
            if decisions:
                self.decisions = decisions
                self.on_decisions()
        return batch
