"""One process's part in the hall: its tables' queues, its facts, and its link to the other processes."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager

from rules.background import unwatched
from rules.convention.fact_store import FactStore
from rules.convention.sync import HallSync
from rules.convention.walk_up.queue import QUEUES, QueueState
from rules.convention.walk_up.service import QueueService
from rules.errors import RulesError
from rules.referee.service import Referee
from rules.store.store import Store
from rules.wire.connection import Broker
from rules.wire.hall import Mode, TableReport
from rules.wire.message import Message

HEARTBEAT_EVERY_S = 1.0

log = logging.getLogger(__name__)


class Hall:
    def __init__(
        self, fact_store: FactStore, queue_services: Mapping[str, QueueService], broker: Broker, url: str
    ) -> None:
        self.fact_store = fact_store
        self.queue_services = queue_services
        self.sync = HallSync(fact_store, broker, self._ours)
        self._url = url
        fact_store.on_decisions = self._wake

    @property
    def tables(self) -> dict[str, TableReport]:
        """Every table whose referee is there."""
        return {report.table: report for report in (*self.sync.theirs, *self._ours())}

    def _ours(self) -> list[TableReport]:
        return [
            queue_service.report(f"{self._url}/t/{table}/")
            for table, queue_service in self.queue_services.items()
        ]

    def _wake(self) -> None:
        for queue_service in self.queue_services.values():
            queue_service.wake()

    async def keep_time(self) -> None:
        while True:
            await asyncio.sleep(HEARTBEAT_EVERY_S)
            self.sync.send_heartbeat()
            try:
                await self.send_matches()
            except RulesError as fault:
                log.error("%s", fault)

    async def send_matches(self) -> None:
        """Only the bracket's steward does this, so no match goes to two tables."""
        decisions = self.fact_store.decisions
        if not decisions.bracket or decisions.bracket.steward not in self.queue_services:
            return
        due = [it for it in decisions.matches.values() if it.due and not decisions.walk_up(it.table or "")]
        tables = [it for it in self.tables.values() if decisions.walk_up(it.table)] if due else []
        tables = [it for it in tables if it.cups >= 2] or tables  # An entrant may have no phone.
        free = [it for it in tables if it.doing != "busy" and it.table not in decisions.called]
        free.sort(key=lambda it: (bool(it.troubles), it.doing != "free", len(it.queue)))
        if calls := [(match.key, match.call(it.table)) for match, it in zip(due, free, strict=False)]:
            await self.fact_store.write(*calls)


@asynccontextmanager
async def open_hall(
    tables: Sequence[tuple[Referee, Callable[[Message], None]]],
    store: Store,
    broker: Broker,
    url: str,
    walk_up: bool,
) -> AsyncIterator[Hall]:
    """`walk_up` switches it on at these tables. Otherwise each stays as it was."""
    fact_store = await FactStore.load(store)
    mode = Mode(mode="walk-up" if walk_up else "keeper")
    names = [referee.table for referee, _ in tables]
    queue_services = {
        it.table: QueueService(
            it, publish, store, fact_store, await QUEUES.get(store, it.table) or QueueState()
        )
        for it, publish in tables
    }
    hall = Hall(fact_store, queue_services, broker, url)
    async with AsyncExitStack() as stack:
        await stack.enter_async_context(hall.sync.connection)
        await fact_store.write(
            *((table, mode) for table in names if walk_up or table not in fact_store.decisions.modes)
        )
        for referee, _ in tables:
            stack.callback(referee.listen(queue_services[referee.table].hear))
        running = (queue_service.run() for queue_service in queue_services.values())
        async with unwatched(hall.sync.listen(), hall.keep_time(), *running):
            yield hall
