"""Many tables in one referee process, each duelling every 10 s through Mosquitto, with its journal on disk.

The hubs run in this process, and send readings that real hubs have just made of rendered dice. The time is
from a hub's sending of the last lift to a subscriber's hearing of the result.
"""

import argparse
import asyncio
import gc
import multiprocessing
import sys
from pathlib import Path
from random import Random
from statistics import mean, quantiles
from tempfile import TemporaryDirectory

import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))

from hub.lifetime import start_up_ends
from support.broker import installed_mosquitto
from support.crowd import START, Crowd, Pace, hosted, record_readings

EVERY_S = 10


async def keep_duelling(referee, rng):
    await asyncio.sleep(rng.uniform(0, EVERY_S))
    while True:
        await asyncio.gather(referee.command(START), asyncio.sleep(EVERY_S))


async def rule(broker, folder, tables, ready):
    async with hosted(broker, folder / f"{len(tables)}.db", tables) as site:
        start_up_ends()  # As `slamcup table` does.
        ready.set()
        rng = Random(1)
        await asyncio.gather(*(keep_duelling(table.referee, rng) for table in site.tables.values()))


def run_referee(*args):
    asyncio.run(rule(*args))


async def measure(broker, folder, count, readings, seconds):
    tables, spawning = (
        [f"of-{count}-{number}" for number in range(count)],
        multiprocessing.get_context("spawn"),
    )
    crowd, ready = Crowd(readings, Pace()), spawning.Event()
    referee = spawning.Process(target=run_referee, args=(broker, folder, tables, ready))
    async with crowd.gather(broker, tables):
        referee.start()
        try:
            assert await asyncio.to_thread(ready.wait, 60)
            process = psutil.Process(referee.pid)
            process.cpu_percent()
            gc.disable()  # A pause of ours would be counted against the referee.
            await asyncio.sleep(seconds)
            memory, load = process.memory_info().rss / 1e6, process.cpu_percent()
        finally:
            referee.kill()
    cuts = quantiles(crowd.lift_to_result, n=100, method="inclusive")
    times = " | ".join(f"{1000 * it:.1f}" for it in (cuts[49], cuts[98], max(crowd.lift_to_result)))
    print(f"| {count} | {len(crowd.lift_to_result)} | {times} | {memory:.0f} | {load:.0f}% |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", type=int, nargs="*", default=[1, 10, 100])
    parser.add_argument("--seconds", type=float, default=120)
    options = parser.parse_args()
    with TemporaryDirectory() as name, installed_mosquitto(folder := Path(name)) as mosquitto:
        readings = asyncio.run(record_readings(mosquitto.broker, folder))
        print(f"Pictures average {mean(len(jpeg) for _, jpeg in readings) / 1000:.0f} kB.\n")
        print("| Tables | Results | p50 ms | p99 ms | Worst ms | Referee's MB | Of one core |")
        print("|---|---|---|---|---|---|---|")
        for count in options.tables:
            asyncio.run(measure(mosquitto.broker, folder, count, readings, options.seconds))


if __name__ == "__main__":
    main()
