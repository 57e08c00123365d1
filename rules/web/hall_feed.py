"""Keeps the hall's screens, and each table's records of the day, up to date."""

import asyncio
import math
from collections.abc import Sequence

from rules.convention import overview
from rules.convention.hall import Hall
from rules.convention.walk_up.service import today
from rules.web.feed import Feed, keepers
from rules.wire.connection import now
from rules.wire.message import Message

LOOK_EVERY_S = 0.5
FRESH_S = 0.2


class HallFeed(Feed):
    """The hall changes with every table's heartbeat, so it is gathered on a timer, once for all who watch."""

    def __init__(self, hall: Hall, tables: Sequence[Feed]) -> None:
        super().__init__(now)
        self.kiosks: dict[str, str] = {}  # The secret link of each of this server's tables.
        self._hall = hall
        self._tables = tables
        self._sent: dict[str, Message] = {}
        self._gathered = -math.inf

    @property
    def stale(self) -> bool:
        return now() - self._gathered > FRESH_S

    async def run(self) -> None:
        while True:
            await (self.refresh() if self.watchers else self._refresh_today())
            await asyncio.sleep(LOOK_EVERY_S)

    async def refresh(self) -> None:
        self._gathered = now()
        await self._refresh_today()
        whole = await overview.overview(self._hall, self.kiosks)
        if self._changed(whole):
            self.publish(whole, to=keepers)
            if self._changed(public := whole.public()):
                self.publish(public)

    async def _refresh_today(self) -> None:
        records = await overview.records(self._hall.facts, today())
        if self._changed(records):
            for feed in self._tables:
                feed.publish(records)

    def _changed(self, message: Message) -> bool:
        before, self._sent[message.channel] = self._sent.get(message.channel), message
        return message != before
