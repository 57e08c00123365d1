"""How soon the call and the result reach a subscriber, on loopback through Mosquitto.

Two real hubs and the referee share this process, and the journal is on disk. The loser's cup lands 0.2 s
late, so the call has to wait for their seat to say that it is complete.
"""

import argparse
import asyncio
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from hub.lifetime import start_up_ends
from support.broker import Mosquitto
from support.live import FIGHTERS, live_table

SEATS = ("north/red", "south/blue")
SETTLE_S = 0.2


async def duel(table, winner):
    hear = table.subscriber
    await table.face_down()
    contact, _ = table.draw({SEATS[winner]: table.rng.uniform(0, 1 / 30), SEATS[1 - winner]: 0.2})
    call = await hear.call("first", "dead_heat")
    assert call.body["data"]["who"] == FIGHTERS[winner]
    await hear.call("drawn")
    await asyncio.sleep(SETTLE_S)
    for seat in SEATS:
        table.hand(seat).lift()
    result = await hear.call("result", "doubt", "rethrow")
    if not result.announces("result"):
        return call.at - contact, np.nan
    lifts = []
    for seat in SEATS:
        # This pulse is stamped by the step that recognises the lift.
        down = await hear.seat(seat, cup_down=True)
        up = await hear.seat(seat, start=hear.heard.index(down), cup_down=False)
        lifts.append(table.rigs[seat].clock.at(result.at) - up.body["clock"])
    return call.at - contact, min(lifts)


async def measure(broker, folder, cameras, duels):
    async with live_table(broker, folder, {"north": ["red"], "south": ["blue"]}, cameras) as table:
        start_up_ends()
        return 1000 * np.array([await duel(table, number % 2) for number in range(duels)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--duels", type=int, default=100)
    duels = parser.parse_args().duels
    program = shutil.which("mosquitto") or shutil.which("mosquitto", path="/usr/sbin")
    print(f"{'ms, over ' + str(duels) + ' duels':44}   p50    p99    max")
    for cameras, rig in ((False, "switches alone"), (True, "cameras")):
        with TemporaryDirectory() as folder, Mosquitto(program, Path(folder)) as mosquitto:
            times = asyncio.run(measure(mosquitto.broker, Path(folder), cameras, duels))
        for what, column in zip(("contact to call", "last lift to result"), times.T, strict=True):
            figures = "".join(f"{figure:7.1f}" for figure in np.nanpercentile(column, (50, 99, 100)))
            print(f"{what + ', ' + rig:43}{figures}", flush=True)


if __name__ == "__main__":
    main()
