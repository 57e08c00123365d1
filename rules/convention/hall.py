"""One process's part in the hall: its tables' queues, its facts, and its link to the other processes."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from random import Random

from rules.background import unwatched
from rules.convention.fact_store import FactStore
from rules.convention.register import NameRegister
from rules.convention.sync import HallSync
from rules.convention.waits import Waits
from rules.convention.walk_up.queue import QUEUES, QueueState
from rules.convention.walk_up.scheduler import Scheduler
from rules.convention.walk_up.service import QueueService
from rules.errors import RulesError
from rules.referee.service import Referee
from rules.store.store import Store
from rules.wire.connection import Broker
from rules.wire.hall import Mode, Person, TableReport
from rules.wire.message import Message

log = logging.getLogger(__name__)

TableWithPages = tuple[Referee, Callable[[Message], None]]  # The function publishes to its pages.


class Hall:
    """Holds this process's walk-up tables together, and sends the bracket's matches to any on the broker."""

    def __init__(
        self,
        store: Store,
        facts: FactStore,
        broker: Broker,
        url: Callable[[], str],
        waits: Waits,
        random: Random,
    ) -> None:
        self.facts, self.waits = facts, waits
        self.register = NameRegister(store, facts, random)
        self.queue_services: dict[str, QueueService] = {}
        self.sync = HallSync(facts, broker, self._our_tables, waits)
        self.admitting = asyncio.Lock()  # Held from checking that a name is free until it has its place.
        self._store, self._url, self._random = store, url, random
        facts.on_decisions = self._wake

    async def add_table(self, referee: Referee, publish: Callable[[Message], None]) -> None:
        state = await QUEUES.get(self._store, referee.table) or QueueState()
        self.queue_services[referee.table] = QueueService(
            referee,
            publish,
            Scheduler(referee.table, state, self.waits, self._random),
            store=self._store,
            facts=self.facts,
            register=self.register,
            playing_elsewhere=partial(self.playing, but=referee.table),
        )

    @property
    def tables(self) -> dict[str, TableReport]:
        """Every table whose referee is there."""
        return {report.table: report for report in (*self.sync.their_tables, *self._our_tables())}

    def playing(self, but: str | None = None) -> set[str]:
        """Everyone who is in a duel, at any table but that one."""
        theirs = {it.who for report in self.sync.their_tables for it in report.playing}
        ours = (service for table, service in self.queue_services.items() if table != but)
        return theirs | {it.who for service in ours for it in service.state.playing}

    @property
    def active(self) -> dict[str, Person]:
        """Everyone who is in a queue, a duel or the bracket, by `who`."""
        bracket = self.facts.decisions.bracket
        at_tables = (it for table in self.tables.values() for it in (*table.playing, *table.queue))
        return {person.who: person for person in (*at_tables, *(bracket.entrants if bracket else ()))}

    async def person_named(self, typed: str) -> Person:
        """Whoever that name means, spelt as the screens already have it. They may have yet to come."""
        people = self.facts.decisions.people
        person = people.named(typed)
        if person.who in people.aliases:
            return person
        known = await self.facts.score_of(person.who) or self.active.get(person.who, person)
        return Person(who=person.who, name=known.name)

    async def set_modes(self, walk_up: bool) -> None:
        """On starting. `walk_up` opens our tables, but for any that the organiser has closed."""
        modes, changes = self.facts.decisions.modes, []
        for table in self.queue_services:
            if table not in modes or (walk_up and not modes[table].by_organiser):
                changes.append((table, Mode(mode="walk-up" if walk_up else "keeper")))
            elif walk_up and modes[table].mode == "keeper":
                log.warning(
                    "Walk-up stays off at %s, as the organiser left it. Their page turns it on.", table
                )
        await self.facts.write(*changes)

    async def keep_time(self) -> None:
        while True:
            await asyncio.sleep(self.waits.heartbeat_s)
            self.sync.send_heartbeat()
            try:
                await self.send_matches()
            except RulesError as fault:
                log.error("%s", fault)

    async def send_matches(self) -> None:
        """Only the process that drew the bracket does this, so no match goes to two tables."""
        decisions = self.facts.decisions
        if not decisions.bracket or decisions.bracket.steward not in self.queue_services:
            return
        playing = self.playing()
        waiting = [
            match
            for match in decisions.matches.values()
            if match.due and not decisions.walk_up(match.table or "") and playing.isdisjoint(match.pair)
        ]
        tables = [it for it in self.tables.values() if decisions.walk_up(it.table)] if waiting else []
        tables = [it for it in tables if it.cups >= 2] or tables  # An entrant may have no phone.
        free = [it for it in tables if it.doing != "busy" and it.table not in decisions.called]
        free.sort(key=lambda it: (bool(it.troubles), it.doing != "free", len(it.queue)))
        if calls := [(match.key, match.call(it.table)) for match, it in zip(waiting, free, strict=False)]:
            await self.facts.write(*calls)

    def _our_tables(self) -> list[TableReport]:
        return [service.report(f"{self._url()}/t/{table}/") for table, service in self.queue_services.items()]

    def _wake(self) -> None:
        for service in self.queue_services.values():
            service.wake()


@asynccontextmanager
async def open_hall(
    tables: Sequence[TableWithPages],
    store: Store,
    broker: Broker,
    url: Callable[[], str],
    walk_up: bool,
    waits: Waits | None = None,
) -> AsyncIterator[Hall]:
    """`url` gives the address at which other devices reach this process's pages."""
    hall = Hall(store, await FactStore.load(store), broker, url, waits or Waits(), Random())
    for referee, publish in tables:
        await hall.add_table(referee, publish)
    async with AsyncExitStack() as stack:
        await stack.enter_async_context(hall.sync.connection)
        await hall.set_modes(walk_up)
        for referee, _ in tables:
            stack.callback(referee.listen(hall.queue_services[referee.table].hear))
        running = (service.run() for service in hall.queue_services.values())
        async with unwatched(hall.sync.listen(), hall.keep_time(), *running):
            yield hall
