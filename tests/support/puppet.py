"""Run as a program: one real hub on simulated hardware, whose cup obeys the lines of standard input."""

import asyncio
import logging
import sys
from random import Random

from hub.seat.daemon import Daemon
from hub.settings import load
from hub.sim.rig import SimRig
from rules.games.asks import PERCENTILE


async def main(name, url, seed):
    rng = Random(seed)
    rig = SimRig(["cup"], rng)
    hand = rig.hands["cup"]
    cupful = await hand.roll(PERCENTILE, rng)
    moves = {"rattle": hand.rattle, "slam": lambda: hand.slam(cupful), "lift": hand.lift}
    async with Daemon(load(hub=name, broker=url, seat=rig.seats), rig.hardware):
        print(cupful.values, flush=True)
        while move := await asyncio.to_thread(sys.stdin.readline):
            moves[move.strip()]()


if __name__ == "__main__":
    logging.basicConfig(level=logging.DEBUG)
    logging.getLogger("asyncio").setLevel(logging.INFO)
    asyncio.run(main(*sys.argv[1:]))
