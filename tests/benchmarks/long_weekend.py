"""Memory, start-up and the leaderboard after 1,000 duels and after 10,000.

Twenty tables play flat out through Mosquitto, and each duel puts two newcomers on the leaderboard.
"""

import argparse
import asyncio
import multiprocessing
import os
import statistics
import sys
import time
from collections import defaultdict
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))

from hub.lifetime import start_up_ends
from rules.store.rebuild import snapshot
from rules.store.store import FILE_NAME
from rules.wire.hall import DuelResult, Mark
from support.broker import installed_mosquitto
from support.crowd import HASTY, START, Crowd, hosted, record_readings
from support.programs import read_until, running

TABLES = [f"table-{number}" for number in range(20)]
REPEATS = 7


async def score(fact_store, duel, rng):
    marks = [
        Mark(who=f"{duel}-{won}", name="Stranger", won=won, draw_ms=(draw, draw + 5))
        for won in (True, False)
        for draw in [rng.uniform(200, 900)]
    ]
    await fact_store.write((duel, DuelResult(event=fact_store.decisions.event, day="saturday", marks=marks)))


async def play(referee, fact_store, duels):
    over, rng = asyncio.Event(), Random()
    stop = referee.listen(lambda said: getattr(said, "kind", None) == "over" and over.set())
    for _ in duels:
        over.clear()
        await referee.command(START)
        await over.wait()
        await score(fact_store, referee.state.duel.id, rng)
    stop()


async def rule(broker, folder, step):
    async with hosted(broker, folder / FILE_NAME, TABLES) as site:
        start_up_ends()  # As `slamcup table` does.
        for played in range(step, 10 * step + 1, step):
            duels = iter(range(step))
            await asyncio.gather(*(play(it.referee, site.hall.facts, duels) for it in site.tables.values()))
            print(f"{played:6,} duels: {psutil.Process().memory_info().rss / 1e6:.0f} MB", flush=True)
            if played in (step, 10 * step):
                (folder / str(played)).mkdir()
                snapshot(site.store.path, folder / str(played) / FILE_NAME)


def run_referee(*args):
    asyncio.run(rule(*args))


async def weekend(broker, folder, step):
    readings = await record_readings(broker, folder / "recording")
    referee = multiprocessing.get_context("spawn").Process(target=run_referee, args=(broker, folder, step))
    async with Crowd(readings, HASTY).gather(broker, TABLES):
        referee.start()
        try:
            await asyncio.to_thread(referee.join)
        finally:
            referee.kill()


def start_up(url, data):
    began = time.perf_counter()
    options = ["--broker", url, "--host", "127.0.0.1", "--port", 0, "--table", TABLES[0]]
    with running("table", *options, env=os.environ | {"SLAMCUP_DATA": str(data)}) as process:
        read_until(process, "Keeper:")
        return time.perf_counter() - began


async def open_and_rank(broker, data):
    """A new result comes first, so that the leaderboard is read from the journal."""
    began = time.perf_counter()
    async with hosted(broker, data / FILE_NAME, TABLES) as site:
        opened = time.perf_counter() - began
        await score(site.hall.facts, os.urandom(8).hex(), Random())
        began = time.perf_counter()
        assert (await site.hall.facts.best())["leaders"]
        return opened, time.perf_counter() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--duels", type=int, default=10_000)
    step, times = parser.parse_args().duels // 10, defaultdict(list)
    with TemporaryDirectory() as name, installed_mosquitto(folder := Path(name)) as mosquitto:
        asyncio.run(weekend(mosquitto.broker, folder, step))
        for data in [folder / str(step), folder / str(10 * step)] * REPEATS:
            inside = asyncio.run(open_and_rank(mosquitto.broker, data))
            times[data].append((start_up(mosquitto.url, data), *inside))
        print("\n| Duels | Journal, MB | `slamcup table`, ms | Opening 20 tables, ms | Leaderboard, ms |")
        print("|---|---|---|---|---|")
        for data, rows in times.items():
            medians = " | ".join(f"{1000 * statistics.median(it):.1f}" for it in zip(*rows, strict=True))
            print(f"| {int(data.name):,} | {(data / FILE_NAME).stat().st_size / 1e6:.0f} | {medians} |")


if __name__ == "__main__":
    main()
