"""A person at a simulated seat, who does what the table asks."""

import asyncio
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from hub.sim.clock import true_time
from hub.sim.dice import Cupful
from hub.sim.rig import SWING_S, Hand
from rules.background import wait_at_most
from rules.wire.seats import Order, SeatReport

# A player commits to a slam this long before it lands.
WIND_UP_S = SWING_S + 0.1
LONGEST_FIDGET_S = 2.8
GIVES_UP_S = 2.0
HOLD = math.inf


@dataclass(frozen=True)
class Pace:
    """Seconds that a player takes before lifting a cup, and before throwing one that is no draw."""

    lift: tuple[float, float]
    throw: tuple[float, float]
    showy: bool


BRISK = Pace((0, 0), (0, 0), showy=False)
SHOWY = Pace((0.9, 1.6), (0.3, 0.7), showy=True)


@dataclass(frozen=True)
class Thrown:
    at: float
    values: list[int]


class _AskedAfreshError(Exception):
    pass


class SimPlayer:
    """Knows what the stage and the lamp would tell a player: the seat's order, and how the seat stands."""

    def __init__(self, hand: Hand, pace: Pace, rng: Random) -> None:
        self.luck = Random(rng.getrandbits(64))  # For the dice alone, so that a seed repeats them.
        self.on_armed: Callable[[], None] = lambda: None
        self.on_thrown: Callable[[str, Thrown], None] = lambda ask, thrown: None
        self._hand = hand
        self._pace = pace
        self._rng = rng
        self._order: Order | None = None
        self._report: SeatReport | None = None
        self._ask: str | None = None
        self._cue: float | None = None
        self._news = asyncio.Event()

    @property
    def free_at(self) -> float:
        return self._hand.free_at

    def hear(self, news: Order | SeatReport) -> None:
        if isinstance(news, SeatReport):
            self._report = news
        else:
            self._order = news
            if news.lamp == "ready" and self._cue is None:
                self.on_armed()
        self._news.set()

    def cue(self, at: float) -> None:
        """Has the player draw at this true time, or `HOLD` the cup."""
        self._cue = at
        self._news.set()

    async def play(self) -> None:
        while True:
            while self._order is None or self._order.ask == self._ask:
                await self._wait()
            self._ask, self._cue = self._order.ask, None
            if self._hand.down:
                self._hand.lift()
            if self._ask:
                with suppress(_AskedAfreshError):
                    await self._take_turn(self._ask, self._order)

    async def _take_turn(self, ask: str, order: Order) -> None:
        cupful = await self._hand.roll(order.dice, self.luck)
        if not order.race:
            await self._linger(self._pace.throw)
        await self._get_ready(brisk=not (self._pace.showy and order.race))
        at = await self._face_down() if order.race else 0.0
        while not await self._slam(ask, cupful, at):
            self._hand.lift()
            cupful = await self._hand.roll(order.dice, self.luck)
            self._hand.rattle()
        await self._until(lambda order, seat: order.due and seat.cup_down and seat.dice != "rolling")
        await self._linger(self._pace.lift)
        self._hand.lift()

    async def _get_ready(self, brisk: bool) -> None:
        ready = False
        while not ready:
            self._hand.rattle(brisk)
            ready = await self._until(lambda _, seat: seat.ready, by=self._hand.free_at + 0.3)

    async def _face_down(self) -> float:
        """Returns when to slam: on the cue or, if the cup was held, once the reply is due."""
        await self._until(lambda order, _: self._cue is not None or not order.race)
        cue = HOLD if self._cue is None else self._cue
        if self._pace.showy and cue - max(self._hand.free_at, true_time()) > LONGEST_FIDGET_S:
            self._rng.choice((self._hand.feint, self._hand.rattle))()
        if not await self._until(lambda order, _: not order.race, by=cue - WIND_UP_S):
            return cue
        await self._until(lambda order, _: order.due)
        await self._linger(self._pace.throw)
        return 0.0

    async def _slam(self, ask: str, cupful: Cupful, at: float) -> bool:
        """Returns False if the seat has not noticed."""
        at = self._hand.slam(cupful, at)
        self.on_thrown(ask, Thrown(at, cupful.values))
        return await self._until(lambda _, seat: seat.cup_down, by=at + GIVES_UP_S)

    async def _linger(self, span: tuple[float, float]) -> None:
        await self._until(lambda *_: False, by=true_time() + self._rng.uniform(*span))

    async def _until(self, holds: Callable[[Order, SeatReport], bool], by: float = math.inf) -> bool:
        """Returns False if the time comes first."""
        while self._order and self._order.ask == self._ask:
            if self._report and self._report.ask == self._ask and holds(self._order, self._report):
                return True
            if true_time() >= by:
                return False
            await self._wait(by)
        raise _AskedAfreshError

    async def _wait(self, by: float = math.inf) -> None:
        self._news.clear()
        await wait_at_most(None if math.isinf(by) else by - true_time(), self._news)
