"""Reads the pages' photographs and trays in a process of its own, so that no call at any table waits."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

from rules.background import unwatched
from rules.errors import RulesError
from rules.web.dice_reader import DiceReader, DiceWanted, FrameRead
from rules.web.worker import Worker
from rules.wire.seats import ShownDice
from vision.errors import VisionError

START_AFTER_S = 2.0  # The table's own start-up comes first.


@asynccontextmanager
async def open_dice_reader() -> AsyncIterator[DiceReader]:
    """It soon gets ready unasked, so that the first picture is read as quickly as any other."""
    async with Worker(urgent=True) as worker, unwatched(_get_ready(worker)):
        yield _WorkerReader(worker)


async def _get_ready(worker: Worker) -> None:
    await asyncio.sleep(START_AFTER_S)
    with suppress(RulesError):  # Whoever first sends a picture is told what is wrong.
        await worker.run(partial(_in_worker, "get_ready"))


class _WorkerReader:
    """Each method runs the function of its name in `picture_reading`."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker

    async def read_photograph(self, picture: bytes, wanted: DiceWanted) -> ShownDice:
        shown: ShownDice = await self._worker.run(partial(_in_worker, "read_photograph", picture, wanted))
        return shown

    async def read_frame(
        self, camera: str, picture: bytes, at: float, wanted: Sequence[DiceWanted]
    ) -> FrameRead:
        read: FrameRead = await self._worker.run(
            partial(_in_worker, "read_frame", camera, picture, at, wanted)
        )
        return read


def _in_worker(name: str, *args: object) -> Any:
    from hub.server import picture_reading  # Here, so that the table's own process never loads the models.

    try:
        return getattr(picture_reading, name)(*args)
    except VisionError as fault:
        raise RulesError(str(fault)) from None
