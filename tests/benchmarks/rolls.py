"""How soon a waiting HTTP call has its dice once a deck's cup is lifted, on loopback through Mosquitto.

A real hub, the referee and its server share this process, and the journal is on disk. The cup, its switch and
the camera's frames are simulated, at 30 a second. As in latency.py, the lift is the moment when the hub
recognises it. Before that, so that no bounce or slide uncovers dice, the rim must have been free for 120 ms,
and the camera must have missed the cup for 90.
"""

import argparse
import asyncio
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from hub.sim.clock import true_time
from rules.games.asks import PERCENTILE
from rules.web.server import serve
from rules.web.settings import WebSettings
from support.broker import Mosquitto
from support.live import TABLE, live_table

SEAT = "north/red"
TARGET_MS = 50


async def one_roll(table, program):
    """From the lift, and from the cup's first moving. Not a number if a die was doubted or cocked."""
    hear, hand = table.subscriber, table.hand(SEAT)
    hear.heard.clear()
    asked = (await program.post("api/rolls", json={"seat": SEAT, "skill": 50})).raise_for_status().json()
    path = f"api/rolls/{asked['id']}"
    waiting = asyncio.create_task(program.get(path, params={"wait": 5}))
    cupful = await hand.roll(PERCENTILE, table.rng)
    hand.rattle()
    await hear.seat(SEAT, ready=True)
    hand.slam(cupful, 0)
    down = await hear.seat(SEAT, cup_down=True)
    await asyncio.sleep(0.4 + table.rng.uniform(0, 1 / 30))
    moved = hand.lift()
    roll, answered = (await waiting).json(), true_time()
    if roll["status"] != "done":
        await program.delete(path)
        return np.nan, np.nan
    assert [die["value"] for die in roll["dice"]] == cupful.values
    up = await hear.seat(SEAT, start=hear.heard.index(down), cup_down=False)
    return table.rigs[SEAT].clock.at(answered) - up.body["clock"], answered - moved


async def measure(broker, folder, rolls):
    async with (
        live_table(broker, folder, {"north": ["red"]}) as table,
        serve([table.referee], table.store, WebSettings(host="127.0.0.1", port=0)) as site,
        httpx.AsyncClient(base_url=site.stage_url(TABLE), trust_env=False, timeout=30) as program,
    ):
        await program.get(site.keeper_url(TABLE))
        token = (await program.post(f"{site.url}/access/tokens", json={"name": "Benchmark"})).json()["token"]
        program.cookies.clear()
        program.headers["authorization"] = f"Bearer {token}"
        return 1000 * np.array([await one_roll(table, program) for _ in range(rolls)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rolls", type=int, default=200)
    rolls = parser.parse_args().rolls
    program = shutil.which("mosquitto") or shutil.which("mosquitto", path="/usr/sbin")
    with TemporaryDirectory() as folder, Mosquitto(program, Path(folder)) as mosquitto:
        times = asyncio.run(measure(mosquitto.broker, Path(folder), rolls))
    print(f"{'ms to the answer':44}   p50    p99    max")
    for what, column in zip(
        (f"from the lift (target: {TARGET_MS} at p99)", "from the cup's first moving"), times.T, strict=True
    ):
        print(f"{what:43}" + "".join(f"{it:7.1f}" for it in np.nanpercentile(column, (50, 99, 100))))
    print(f"{np.isnan(times[:, 0]).sum()} of {rolls} rolls needed a person, and are left out.")


if __name__ == "__main__":
    main()
