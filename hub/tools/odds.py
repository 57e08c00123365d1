"""Works out a showdown's odds on every core, since a crowded one has dozens of slow rows."""

import asyncio
import os
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import Any

from rich.console import Console
from rich.progress import track

from rules.games.draw.odds import Course, weigh
from rules.web.worker import Worker

Row = dict[str, Any]


async def weigh_all(courses: Sequence[Course], seed: int, show_first: Callable[[Row], None]) -> list[Row]:
    """Each row starts from the seed, as on the console, so the number of cores changes nothing."""
    first, *others = (partial(weigh, course, Random(seed)) for course in courses)
    async with Worker(min(len(courses), os.cpu_count() or 1)) as worker:
        rows = [first()]  # Here, since another process would take half as long again to start.
        show_first(rows[0])
        coming, aside = [asyncio.create_task(worker.run(it)) for it in others], Console(stderr=True)
        bar = track(coming, "Playing it out", console=aside, transient=True, disable=not aside.is_terminal)
        return rows + [await row for row in bar]
