"""Close draws between two real hubs, with every connection to the broker through a jittery proxy."""

from contextlib import asynccontextmanager

from rules.wire.public import Verdict
from support.live import FIGHTERS, live_table
from support.proxy import CROWDED, Proxy

SEATS = ("north/red", "south/blue")


@asynccontextmanager
async def crowded_table(broker, folder, seed):
    hubs = {"north": ["red"], "south": ["blue"]}
    async with (
        Proxy(broker, CROWDED, seed) as proxy,
        live_table(proxy.broker, folder, hubs, cameras=False, seed=seed) as table,
    ):
        yield table


async def close_draw(table, gap):
    """Returns who truly drew first, and the verdict."""
    first = table.rng.randrange(2)
    await table.face_down()
    await table.draw_exactly({SEATS[first]: 0, SEATS[1 - first]: gap})
    drawn = await table.subscriber.call("drawn")
    for seat in SEATS:
        table.hand(seat).lift()
    return FIGHTERS[first], Verdict(**drawn.body["data"]["verdict"])
