"""A real referee and real hubs on one loop, with simulated hardware that the caller moves by hand."""

import asyncio
import json
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from random import Random

from hub.seat.daemon import Daemon
from hub.settings import Settings
from hub.sim.clock import true_time
from hub.sim.rig import SWING_S, SimRig
from rules.games import catalogue
from rules.games.asks import PERCENTILE
from rules.referee.commands import Start
from rules.referee.service import Referee
from rules.store.store import Store
from rules.wire.connection import Connection
from rules.wire.public import Player
from support.waiting import PATIENCE_S

TABLE = "saloon"
FIGHTERS = ("Gary", "Ed")


@dataclass(frozen=True)
class Heard:
    topic: str
    body: dict
    at: float

    @property
    def duel(self):
        return (self.body["duel"] or {}) if self.topic.endswith("/state") else {}

    def announces(self, *kinds):
        return self.topic.endswith("/announce") and self.body["kind"] in kinds


@dataclass
class Subscriber:
    """Hears everything on the broker."""

    heard: list = field(default_factory=list)
    _news: asyncio.Event = field(default_factory=asyncio.Event)

    def connect(self, broker):
        return Connection(broker, ["#"], self._hear)

    def _hear(self, topic, payload, at):
        self.heard.append(Heard(topic, json.loads(payload), at))
        self._news.set()

    async def find(self, wanted, start=0):
        async with asyncio.timeout(PATIENCE_S):
            while True:
                self._news.clear()
                if found := next(filter(wanted, self.heard[start:]), None):
                    return found
                start = len(self.heard)
                await self._news.wait()

    async def call(self, *kinds):
        return await self.find(lambda heard: heard.announces(*kinds))

    async def seat(self, seat, start=0, **condition):
        """Waits for a pulse that shows the seat in this condition."""
        hub, name = seat.split("/")

        def shows(heard):
            reports = heard.body["seats"] if heard.topic.endswith(f"/hub/{hub}/pulse") else ()
            return any(report.items() >= (condition | {"seat": name}).items() for report in reports)

        return await self.find(shows, start)


@dataclass
class LiveTable:
    referee: Referee
    store: Store
    subscriber: Subscriber
    rigs: dict
    rng: Random

    def hand(self, seat):
        return self.rigs[seat].hands[seat.partition("/")[2]]

    async def face_down(self, window_s=1.0):
        """Starts a round between the two seats, and returns once it is armed."""
        self.subscriber.heard.clear()
        setup = {**catalogue.find("draw").example(), "after_round": "stop"}
        players = tuple(
            Player(
                name=name,
                seat=seat,
                follow_ups="rolled",
                dice="camera" if self.hand(seat).camera else "rolled",
            )
            for name, seat in zip(FIGHTERS, self.rigs, strict=True)
        )
        await self.referee.command(Start(game="draw", setup=setup, players=players, window_s=window_s))
        self.cupfuls = {seat: await self.hand(seat).roll(PERCENTILE, self.rng) for seat in self.rigs}
        async with asyncio.timeout(PATIENCE_S):
            while not await self._rattle():
                pass

    async def _rattle(self):
        """Whether that armed the round. As with people, one rattle may go unnoticed."""
        for seat in self.rigs:
            self.hand(seat).rattle()
        rested = max(self.hand(seat).free_at for seat in self.rigs)
        with suppress(TimeoutError):
            async with asyncio.timeout(rested + 1 - true_time()):
                return await self.subscriber.call("armed")

    def draw(self, gaps):
        """Slams each seat's cup so long after a common moment. Returns their true times."""
        start = max(true_time(), *(self.hand(seat).free_at for seat in gaps)) + SWING_S + 0.05
        return [self.hand(seat).slam(self.cupfuls[seat], start + gap) for seat, gap in gaps.items()]

    async def draw_exactly(self, gaps):
        """As `draw`, but if a starved hand comes late, the round is played out and another begun."""
        while True:
            starts = [at - gap for at, gap in zip(self.draw(gaps), gaps.values(), strict=True)]
            if max(starts) - min(starts) < 1e-6:
                return
            await self.subscriber.call("drawn")
            for seat in gaps:
                self.hand(seat).lift()
            await self.face_down()


@asynccontextmanager
async def live_table(broker, folder, hubs, cameras=True, seed=0):
    """`hubs` gives each hub's seats by name."""
    rng, subscriber, rigs = Random(seed), Subscriber(), {}
    async with AsyncExitStack() as stack:
        await stack.enter_async_context(subscriber.connect(broker))
        store = stack.enter_context(Store(folder / "journal.db"))
        referee = await stack.enter_async_context(Referee(TABLE, broker, store, seed=seed))
        for hub, names in hubs.items():
            rig = SimRig(names, rng, cameras)
            settings = Settings(table=TABLE, hub=hub, broker=broker, seat=rig.seats)
            await stack.enter_async_context(Daemon(settings, rig.hardware))
            rigs |= {f"{hub}/{name}": rig for name in names}
        await subscriber.find(lambda heard: _bounded(heard) == len(rigs))
        yield LiveTable(referee, store, subscriber, rigs, rng)


def _bounded(heard):
    seats = heard.body["seats"] if heard.topic.endswith("/seats") else ()
    return sum(seat["bound_ms"] is not None for seat in seats)
