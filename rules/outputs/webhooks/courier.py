"""Follows the journal for one webhook, and delivers each event before it turns to the next."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from rules.background import wait_at_most
from rules.errors import RulesError
from rules.ids import fresh_id
from rules.outputs.webhooks import discord
from rules.outputs.webhooks.events import WebhookEvent, event_of
from rules.outputs.webhooks.sender import Receipt, WebhookSender
from rules.outputs.webhooks.settings import Webhook
from rules.store.database import Transaction
from rules.store.documents import Collection
from rules.store.store import Store

# By webhook, and then by table: the number of the last entry that has been dealt with. One process hosts a
# table, so no two ever deliver the same result.
DELIVERED = Collection("webhooks delivered", dict[str, int], "the note of what a webhook has been sent")

ENTRIES_AT_ONCE = 50  # Duels wait while they are read.
UNNOTED_ENTRIES = 2000  # Past so many with nothing to send, the place is noted anyway.
# Refusals that can be one message's fault, and how many in a row make that worth finding out.
SUSPECT_AFTER = {400: 3, 413: 1, 415: 3, 422: 3, 500: 8}
LAST_TRIES = 2
LEFT_OUT = "A message is being refused here. If it does not follow, see History in the Keeper's console."

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class DeliveryTiming:
    gather_s: float = 0.1  # After an entry is written, so that the table has announced it first.
    first_retry_s: float = 1
    longest_retry_s: float = 30
    answer_s: float = 30
    closing_s: float = 2  # For a request that is under way, which would otherwise be sent again.


class Courier:
    """`delivered` is its note in `DELIVERED`, for the tables that this process hosts."""

    def __init__(
        self, store: Store, webhook: Webhook, name: str, delivered: dict[str, int], timing: DeliveryTiming
    ) -> None:
        self.webhook, self.name = webhook, name
        self.trouble: str | None = None
        self.left_out = 0
        self.news = asyncio.Event()  # The journal has grown.
        self._store, self._delivered, self._timing = store, delivered, timing
        self._read = self._noted = min(delivered.values())
        self._sender = WebhookSender(webhook, timing.answer_s)
        self._mended, self._idle = asyncio.Event(), asyncio.Event()
        self._idle.set()
        self._closing = False
        self._task = asyncio.create_task(self._run())

    async def close(self) -> None:
        self._closing = True
        await wait_at_most(self._timing.closing_s, self._idle)
        self._task.cancel()
        await asyncio.wait([self._task])
        await self._sender.close()

    async def test(self) -> None:
        """Raises what went wrong. If nothing did, whatever is waiting goes at once."""
        if self._sender.held_s > self._timing.closing_s:
            raise RulesError(f"Its server asks for a pause. Try again in {self._sender.held_s:.0f} seconds.")
        event = WebhookEvent(id=fresh_id(), kind="test", text="Slamcup is testing this webhook.")
        if trouble := (await self._sender.send([event])).trouble:
            raise RulesError(f"The test did not arrive. {trouble}")
        self._mended.set()

    async def _run(self) -> None:
        while not self._closing:
            self.news.clear()
            try:
                await self._sender.client()
                if not await self._follow():
                    await self.news.wait()
                    await asyncio.sleep(self._timing.gather_s)
            except Exception as fault:  # noqa: BLE001  The disk may be full for a while.
                known = isinstance(fault, RulesError)
                self._report(str(fault) if known else "Slamcup has failed to send it.", unforeseen=not known)
                self._idle.set()
                await asyncio.sleep(self._timing.longest_retry_s)

    async def _follow(self) -> bool:
        """Returns whether there were any new entries."""
        journal, everything = self._store.journal, self.webhook.tell == "everything"
        entries = await journal.following(self._read, ENTRIES_AT_ONCE)
        ours = [it for it in entries if it.number > self._delivered.get(it.table, it.number)]
        events = [event for it in ours if (event := await event_of(journal, it, everything))]
        one_each = ([event] for event in events)
        for message in discord.in_messages(events) if self.webhook.format == "discord" else one_each:
            if self._closing:
                return False
            await self._deliver(message)
            await self._note(message[-1].number)
            self._idle.set()
        self._read = entries[-1].number if entries else self._read
        if self._read >= self._noted + UNNOTED_ENTRIES:
            await self._note(self._read)
        return bool(entries)

    async def _deliver(self, message: Sequence[WebhookEvent]) -> None:
        wanted = message[-1].pictures if self.webhook.format == "discord" else ()
        pictures = [jpeg for name in wanted if (jpeg := await self._store.journal.picture(name))]
        pause_s, suspect = self._timing.first_retry_s, 0
        while (receipt := await self._send(message, pictures)).trouble:
            suspect = suspect + 1 if receipt.status in SUSPECT_AFTER else 0
            enough = SUSPECT_AFTER.get(receipt.status or 0)
            if enough and suspect >= enough and await self._get_past(message, bool(pictures)):
                break
            self._report(receipt.trouble)
            self._idle.set()
            self._mended.clear()
            await wait_at_most(None if receipt.gone else self._sender.held_s or pause_s, self._mended)
            pause_s = min(2 * pause_s, self._timing.longest_retry_s)
        self.trouble = None

    async def _get_past(self, message: Sequence[WebhookEvent], pictured: bool) -> bool:
        """A message is given up only if the server takes a plain one, and then still refuses it."""
        if pictured and not (await self._send(message)).trouble:
            return True
        last = message[-1]
        where = {"table": last.table, "game": last.game, "duel": last.duel}
        plain = WebhookEvent(id=f"{last.id}-refused", kind="refused", text=LEFT_OUT).model_copy(update=where)
        if (await self._send([plain])).trouble:
            return False
        for _ in range(LAST_TRIES):
            if (receipt := await self._send(message)).status not in SUSPECT_AFTER:
                return not receipt.trouble
        self.left_out += 1
        log.warning("%s refuses a message about %s, which is left out.", self.name, last.duel)
        return True

    async def _send(self, message: Sequence[WebhookEvent], pictures: Sequence[bytes] = ()) -> Receipt:
        await asyncio.sleep(self._sender.held_s)
        self._idle.clear()
        return await self._sender.send(message, pictures)

    async def _note(self, number: int) -> None:
        self._delivered = {table: max(number, done) for table, done in self._delivered.items()}
        await self._store.transact(partial(_note, self.webhook.id, self._delivered))
        self._noted = number

    def _report(self, trouble: str, unforeseen: bool = False) -> None:
        if trouble != self.trouble:
            log.warning(
                "%s: %s Its results are kept until it works.", self.name, trouble, exc_info=unforeseen
            )
        self.trouble = trouble


def _note(webhook: str, delivered: dict[str, int], transaction: Transaction) -> None:
    notes = DELIVERED.within(transaction)
    if webhook in notes:  # Otherwise it has just been removed.
        notes[webhook] |= delivered
