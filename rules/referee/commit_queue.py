"""Holds back what a table has to say until it is on disk."""

import asyncio
import math
import time
from collections.abc import Callable

from rules.referee.writer import Effects
from rules.store.journal import Journal

RETRY_S = 1.0
SLOW_S = 0.5


class CommitQueue:
    """Releases each step's effects in order. While the disk refuses, it reports why and keeps trying."""

    def __init__(
        self,
        table: str,
        journal: Journal,
        release: Callable[[Effects], None],
        report: Callable[[str | None], None],
    ) -> None:
        self._table = table
        self._journal = journal
        self._release = release
        self._report = report
        self._unwritten: list[Effects] = []
        self._writer: asyncio.Task[None] | None = None
        self._rested = asyncio.Event()
        self._rested.set()
        self._began = math.inf  # The write in progress.

    @property
    def slow(self) -> bool:
        """Whether the disk is holding things up for long enough that people would notice."""
        return time.monotonic() - self._began > SLOW_S

    def take(self, effects: Effects) -> None:
        if not effects.entries and not self._unwritten:
            self._release(effects)
            return
        self._unwritten.append(effects)
        if self._writer is None:
            self._rested.clear()
            self._writer = asyncio.create_task(self._write())

    async def rest(self) -> None:
        """Waits until everything is released, or the disk has refused."""
        await self._rested.wait()

    async def close(self) -> None:
        await self.rest()
        if self._writer:
            self._writer.cancel()

    async def _write(self) -> None:
        while steps := self._unwritten[:]:
            self._began = time.monotonic()
            try:
                await self._store(steps)
            except Exception as fault:  # noqa: BLE001  Whatever stops the writing, the table must show it.
                self._report(str(fault))
                self._rested.set()
                await asyncio.sleep(RETRY_S)
                continue
            self._rested.clear()
            self._report(None)
            for effects in steps:
                self._release(effects)
            del self._unwritten[: len(steps)]
        self._writer, self._began = None, math.inf
        self._rested.set()

    async def _store(self, steps: list[Effects]) -> None:
        if entries := [entry for effects in steps for entry in effects.entries]:
            pictures = {name: jpeg for effects in steps for name, jpeg in effects.pictures.items()}
            await self._journal.append(self._table, entries, pictures)
