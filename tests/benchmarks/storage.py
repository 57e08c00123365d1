"""The store: committing a duel's step, 500 characters, following 10,000 duels' entries, and a backup."""

import argparse
import asyncio
import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1]))

from hub.server.backups import write_backup
from rules.store.documents import Collection
from rules.store.store import FILE_NAME, Store
from support.table import Saloon

SKILLS = Collection("benchmark", dict[str, int], "{name}")


async def timed(work):
    began = time.perf_counter()
    await work
    return 1000 * (time.perf_counter() - began)


async def measure(store, duels):
    saloon = Saloon()
    saloon.outdraw(*saloon.start())
    steps = [[(f"d{n}", place, entry) for _, place, entry in saloon.journal] for n in range(duels)]
    commits = [await timed(store.journal.append("saloon", step, {})) for step in steps]
    print(f"Committing {len(steps[0])} entries: median {statistics.median(commits):.2f} ms")

    sheets = {f"Character {n}": {f"Skill {k}": k for k in range(60)} for n in range(500)}
    writing = await timed(store.transact(lambda it: SKILLS.within(it).update(sheets)))
    print(f"500 of 60 skills: written in {writing:.0f} ms, read in {await timed(SKILLS.all(store)):.0f} ms")
    print(f"Following every entry: {await timed(store.journal.following(0, -1)):.0f} ms")

    heard = asyncio.Event()
    with Store(store.path) as other, store.listen(SKILLS, heard.set):
        await other.transact(lambda it: SKILLS.within(it).clear())
        print(f"Hearing of another connection's change: {await timed(heard.wait()):.1f} ms after its commit")
    backing_up = asyncio.to_thread(write_backup, store.folder, store.folder / "backup.zip")
    print(f"A backup of {store.path.stat().st_size / 1e6:.0f} MB: {await timed(backing_up) / 1000:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--duels", type=int, default=10_000)
    with TemporaryDirectory() as folder, Store(Path(folder, FILE_NAME)) as store:
        asyncio.run(measure(store, parser.parse_args().duels))
