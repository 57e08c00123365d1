"""A server's webhooks: those in its settings, and those that any console on this data folder has added."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from rules.background import unwatched
from rules.errors import RulesError
from rules.outputs.webhooks.courier import DELIVERED, Courier, DeliveryTiming
from rules.outputs.webhooks.settings import MOST_WEBHOOKS, Webhook
from rules.store.database import Transaction, last_entry_number
from rules.store.documents import Collection
from rules.store.store import Store

ADDED = Collection("webhooks", Webhook, "a webhook", credential=lambda it: it.url)

Plan = dict[str, tuple[Webhook, dict[str, int]]]

log = logging.getLogger(__name__)


class Webhooks:
    """Keeps a courier running for each, which carries the results of this process's tables."""

    def __init__(
        self, store: Store, tables: Sequence[str], in_settings: Sequence[Webhook], timing: DeliveryTiming
    ) -> None:
        self.couriers: dict[str, Courier] = {}
        self.in_settings = {webhook.id: webhook for webhook in in_settings}
        self._store, self._tables, self._timing = store, tables, timing
        self._changing = asyncio.Lock()

    async def add(self, webhook: Webhook) -> None:
        def adding(transaction: Transaction) -> None:
            added = ADDED.within(transaction)
            if webhook.id in added or webhook.id in self.in_settings:
                raise RulesError("That address is here already.")
            if len(added) >= MOST_WEBHOOKS:
                raise RulesError(f"There are {MOST_WEBHOOKS} webhooks already. Remove one first.")
            added[webhook.id] = webhook

        await self._store.transact(adding)
        await self.refresh()

    async def remove(self, webhook: str) -> None:
        def removing(transaction: Transaction) -> None:
            if ADDED.within(transaction).drop(webhook):
                DELIVERED.within(transaction).drop(webhook)

        if webhook in self.in_settings:
            raise RulesError("That one is in the settings file. Take it out there, and restart the table.")
        await self._store.transact(removing)
        await self.refresh()

    async def refresh(self) -> None:
        async with self._changing:
            plan = await self._store.transact(self._plan)
            for key, courier in list(self.couriers.items()):
                if key not in plan or plan[key][0] != courier.webhook:
                    await self.couriers.pop(key).close()
            for number, (key, (webhook, delivered)) in enumerate(plan.items(), 1):
                name = f"Webhook {number}"
                if key not in self.couriers:
                    self.couriers[key] = Courier(self._store, webhook, name, delivered, self._timing)
                self.couriers[key].name = name

    def _plan(self, transaction: Transaction) -> Plan:
        """A new webhook starts at the journal's end, and so does one that was taken out and put back."""
        # Those in the settings are listed first, and win over one that was added at the same address.
        wanted = self.in_settings | ADDED.within(transaction).all() | self.in_settings
        stored, last = DELIVERED.within(transaction), last_entry_number(transaction.sql)
        notes, plan = stored.all(), Plan()
        for key in wanted | notes:
            old = notes.get(key, {})
            note = {table: number for table, number in old.items() if table not in self._tables}
            if key in wanted:
                # A salvaged journal can end before the note.
                ours = {table: min(last, old.get(table, last)) for table in self._tables}
                plan[key], note = (wanted[key], ours), note | ours
            if not note:
                stored.drop(key)
            elif note != old:
                stored[key] = note
        return plan

    def hear_of_entries(self) -> None:
        for courier in self.couriers.values():
            courier.news.set()

    async def follow(self, changed: asyncio.Event) -> None:
        while await changed.wait():
            changed.clear()
            await self.try_refresh()

    async def try_refresh(self) -> None:
        """The table plays on without them."""
        try:
            await self.refresh()
        except RulesError as fault:
            log.error("The webhooks cannot be read. %s", fault)


@asynccontextmanager
async def open_webhooks(
    store: Store, tables: Sequence[str], in_settings: Sequence[Webhook], timing: DeliveryTiming | None = None
) -> AsyncIterator[Webhooks]:
    webhooks, changed = Webhooks(store, tables, in_settings, timing or DeliveryTiming()), asyncio.Event()
    with store.listen(ADDED, changed.set), store.listen(store.journal, webhooks.hear_of_entries):
        try:
            await webhooks.try_refresh()
            async with unwatched(webhooks.follow(changed)):
                yield webhooks
        finally:
            await asyncio.gather(*(courier.close() for courier in webhooks.couriers.values()))
