"""Runs a long-lived command so that Ctrl-C and SIGTERM both unwind it."""

import asyncio
import signal
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any


def run_until_stopped(work: Coroutine[Any, Any, None]) -> None:
    async def stoppable() -> None:
        loop, task = asyncio.get_running_loop(), asyncio.create_task(work)
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: loop.call_soon_threadsafe(task.cancel))
        with suppress(asyncio.CancelledError):
            await task

    asyncio.run(stoppable())
