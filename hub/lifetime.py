"""Runs a long-lived command so that Ctrl-C and SIGTERM both unwind it, and its output never stops it."""

import asyncio
import gc
import signal
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from hub.output import never_waiting

# paho leaves a cycle for each message. At Python's 700, collections would mostly walk what is still in use.
YOUNG_OBJECTS = 5000


def run_until_stopped(work: Coroutine[Any, Any, None]) -> None:
    async def finish() -> None:
        await work
        while unwritten():
            await asyncio.sleep(0.01)

    async def stoppable() -> None:
        loop, task = asyncio.get_running_loop(), asyncio.create_task(finish())
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: loop.call_soon_threadsafe(task.cancel))
        with suppress(asyncio.CancelledError):
            await task

    with never_waiting() as unwritten:
        asyncio.run(stoppable())


def start_up_begins() -> None:
    """Start-up makes many objects and little garbage, so looking for any would only delay it."""
    gc.disable()


def start_up_ends() -> None:
    gc.freeze()  # A full collection would walk all that start-up made, and hold up a call.
    gc.set_threshold(YOUNG_OBJECTS)
    gc.enable()
