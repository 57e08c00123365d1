"""Work that goes on for as long as a block does, and the wait between its rounds."""

import asyncio
import logging
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any

Work = Coroutine[Any, Any, None]

log = logging.getLogger(__name__)


@asynccontextmanager
async def in_background(work: Work) -> AsyncIterator[asyncio.Task[None]]:
    """For a block that watches the task. If it has failed, leaving the block raises its fault."""
    task = asyncio.create_task(work)
    try:
        yield task
    finally:
        await _stop([task])
        if not task.cancelled():
            task.result()


@asynccontextmanager
async def unwatched(*work: Work) -> AsyncIterator[None]:
    """For chores that the block can do without. One that fails is logged at once, and the rest go on."""
    tasks = [asyncio.create_task(each) for each in work]
    for task in tasks:
        task.add_done_callback(_log_failure)
    try:
        yield
    finally:
        await _stop(tasks)


async def wait_at_most(seconds: float | None, event: asyncio.Event) -> None:
    """Returns once the event is set or the time is up. With None, there is no limit."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()


def _log_failure(task: asyncio.Task[None]) -> None:
    if not task.cancelled() and (fault := task.exception()):
        log.error("Part of Slamcup has failed, and stays off until it is restarted.", exc_info=fault)


async def _stop(tasks: list[asyncio.Task[None]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)
