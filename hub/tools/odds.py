"""Works out a showdown's odds on every core, since a crowded one has dozens of slow rows."""

import asyncio
import os
from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any

from rich.console import Console
from rich.progress import Progress

from rules.games.draw.odds import Course, weigh
from rules.web.worker import Worker


async def weigh_all(courses: Sequence[Course], seed: int) -> list[dict[str, Any]]:
    """Each row starts from the seed, as on the console, so the number of cores changes nothing."""
    aside = Console(stderr=True)
    with Progress(console=aside, transient=True, disable=not aside.is_terminal) as progress:
        bar = progress.add_task("Playing it out", total=len(courses))

        async def row(course: Course) -> dict[str, Any]:
            weighed = await worker.run(partial(weigh, course, Random(seed)))
            progress.advance(bar)
            return weighed

        async with Worker(min(len(courses), os.cpu_count() or 1)) as worker:
            return await asyncio.gather(*map(row, courses))
