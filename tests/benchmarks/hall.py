"""What the hall costs: after 1,000 duels and after 10,000, and with 100 full queues in one process.

Every duel is between two people never seen before, which is the worst case for the leaderboard.
"""

import asyncio
import gc
import math
import statistics
import sys
import time
from contextlib import AsyncExitStack
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))

from rules.convention import overview, scores
from rules.convention.fact_store import FactStore
from rules.convention.walk_up.queue import Visitor
from rules.referee.service import Referee
from rules.store.store import Store
from rules.web.server import serve
from rules.web.settings import WebSettings
from support.broker import installed_mosquitto
from support.hall import person, result

TABLES, QUEUED, WATCHED_S = 100, 10, 5


async def median_ms(work, times=200):
    taken = []
    for _ in range(times):
        began = time.perf_counter()
        await work()
        taken.append(time.perf_counter() - began)
    return 1000 * statistics.median(taken)


async def growth(store):
    fact_store, random, duels = await FactStore.load(store), Random(1), 0

    async def duel():
        nonlocal duels
        duels += 1
        draw = random.uniform(150, 600)
        await fact_store.write((f"duel-{duels}", result(f"Left {duels}", f"Right {duels}", (draw, draw + 2))))

    for total in (1000, 10_000):
        recording = await median_ms(duel, total - duels)
        opening = await median_ms(lambda: FactStore.load(store))
        board = await median_ms(lambda: store.read(lambda it: scores.best(it.sql, "first", {})))
        gc.collect()
        print(
            f"{total:>6} duels: a result {recording:.2f} ms, opening {opening:.2f} ms, "
            f"leaderboard {board:.2f} ms, memory {psutil.Process().memory_info().rss / 1e6:.1f} MB"
        )


async def crowd(store, broker):
    async with AsyncExitStack() as stack:
        referees = [await stack.enter_async_context(Referee(f"t{n}", broker, store)) for n in range(TABLES)]
        for hall in (None, broker):
            async with serve(referees, store, WebSettings(port=0, walk_up=True), hall) as site:
                if hall:
                    site.hall.waits.cups_s = math.inf
                for queue_service in site.hall.queue_services.values() if hall else ():
                    # With no phones and no cups they wait for ever, so only the hall's work is timed.
                    queue_service.state.queue += [
                        Visitor(**dict(person(f"Guest {n}"))) for n in range(QUEUED)
                    ]
                    queue_service.wake()
                await asyncio.sleep(2)
                began = time.process_time()
                await asyncio.sleep(WATCHED_S)
                load = (time.process_time() - began) / WATCHED_S
                print(f"{TABLES} tables {'with' if hall else 'without'} the hall: {load:.1%} of a core")
                if hall:
                    page = await median_ms(lambda site=site: overview.overview(site.hall, {}), 50)
                    print(f"The organiser's view of them: {page:.1f} ms")


if __name__ == "__main__":
    with TemporaryDirectory() as folder, Store(Path(folder, "journal.db")) as store:
        asyncio.run(growth(store))
        with installed_mosquitto(Path(folder)) as mosquitto:
            asyncio.run(crowd(store, mosquitto.broker))
