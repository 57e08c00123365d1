"""Scripted hubs for any number of tables. Their players slam when they may, and lift on recorded readings."""

import asyncio
import base64
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from itertools import product
from random import Random

from rules.games.asks import PERCENTILE
from rules.referee.commands import Start
from rules.referee.service import Referee
from rules.store.store import Store
from rules.web.server import serve
from rules.web.settings import WebSettings
from rules.wire.connection import Connection, now
from rules.wire.public import Announcement, Player
from rules.wire.seats import Order
from rules.wire.topics import Topics
from support.table import connected_hub, showdown

PLAYERS = (Player(name="Gary", seat="west/cup"), Player(name="Ed", seat="east/cup"))
START = Start(game="draw", setup=showdown(), players=PLAYERS)


@dataclass(frozen=True)
class Pace:
    """Seconds, at most, that each step takes a player."""

    rattle: float = 0.8
    stare: float = 1.5
    settle: float = 0.3
    lift: float = 1.0


HASTY = Pace(0, 0.05, 0, 0)


class Crowd:
    """Two hubs at each table, each with a connection of its own, and one subscriber to all the calls."""

    def __init__(self, readings, pace, seed=0):
        self.lift_to_result = []
        self._readings, self._pace, self._rng = readings, pace, Random(seed)
        self._turns, self._ordered, self._lifted = {}, {}, {}

    @asynccontextmanager
    async def gather(self, broker, tables):
        async with AsyncExitStack() as stack:
            await stack.enter_async_context(Connection(broker, [Topics("+").public("announce")], self._hear))
            for table, name in product(tables, ("west", "east")):
                await stack.enter_async_context(
                    connected_hub(broker, table, name, ["cup"], partial(self._obey, table))
                )
            yield

    def _hear(self, topic, payload, received):
        if Announcement.model_validate_json(payload).kind == "result":
            self.lift_to_result.append(received - self._lifted.pop(topic.split("/")[2]))

    def _obey(self, table, hub, message):
        seat = hub.seats["cup"]
        if isinstance(message, Order) and message.ask != seat.ask:
            seat.condition |= {"ready": False, "cup_down": False}
            if turn := self._turns.pop(seat, None):
                turn.cancel()
            if message.ask:
                self._ordered[seat] = asyncio.Event()
                self._turns[seat] = asyncio.create_task(self._take_turn(table, seat))
        hub.receive(message)
        if isinstance(message, Order) and message.ask:
            self._ordered[seat].set()

    async def _take_turn(self, table, seat):
        seat.set(rattling=True)
        await self._linger(self._pace.rattle)
        seat.set(ready=True, rattling=False)
        await self._until(seat, lambda order: order.lamp == "ready" or not order.race)
        await self._linger(self._pace.stare if seat.order.race else 0)
        seat.slam()
        seat.set(cup_down=True, dice="rolling")
        await self._linger(self._pace.settle)
        seat.set(dice="settled")
        await self._until(seat, lambda order: order.due)
        await self._linger(self._pace.lift)
        values, jpeg = self._rng.choice(self._readings)
        if seat.order.dice != PERCENTILE:
            values = [self._rng.choice(die.faces) for die in seat.order.dice]
        picture = base64.b64encode(jpeg + self._rng.randbytes(8)).decode()  # The journal keeps twins once.
        self._lifted[table] = now()
        seat.lift(*values, picture=picture)
        seat.set(cup_down=False)

    async def _until(self, seat, holds):
        while not holds(seat.order):
            self._ordered[seat].clear()
            await self._ordered[seat].wait()

    async def _linger(self, most):
        await asyncio.sleep(self._rng.uniform(most / 2, most))


async def record_readings(broker, folder):
    """What a real hub sends for some rendered throws: their values and pictures."""
    from support.live import live_table  # The referee's process has no use for OpenCV.

    seats, reveals = ("pi/red", "pi/blue"), []
    async with live_table(broker, folder, {"pi": ["red", "blue"]}) as table:
        for _ in range(4):
            await table.face_down()
            table.draw(dict(zip(seats, (0, 0.02), strict=True)))
            for seat in seats:
                await table.subscriber.seat(seat, cup_down=True, dice="settled")
                table.hand(seat).lift()
            await table.subscriber.call("result", "doubt")
            reveals += [heard.body for heard in table.subscriber.heard if heard.topic.endswith("/reveal")]
    return [([die["value"] for die in it["dice"]], base64.b64decode(it["picture"])) for it in reveals]


@asynccontextmanager
async def hosted(broker, path, tables):
    """The referees, their pages and the hall, as `slamcup table` runs them."""
    async with AsyncExitStack() as stack:
        store = stack.enter_context(Store(path))
        referees = [await stack.enter_async_context(Referee(table, broker, store)) for table in tables]
        site = await stack.enter_async_context(serve(referees, store, WebSettings(port=0), broker))
        yield site
