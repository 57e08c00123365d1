"""A real referee and its pages on a thread of their own, for tests that drive a browser or a socket."""

import asyncio
import threading
import time
from concurrent.futures import Future
from contextlib import AsyncExitStack, contextmanager

from rules.referee.commands import Answer, Start
from rules.referee.service import Referee
from rules.referee.settings import USUAL_LIMITS, RefereeSettings
from rules.store.store import Store
from rules.web.server import serve
from rules.web.settings import WebSettings
from rules.wire.in_process import InProcessBroker
from rules.wire.public import Player
from support.table import ScriptedHub, showdown


class Venue:
    """`with Venue(tmp_path, seats=2) as venue:` Each scripted seat has a hub of its own."""

    def __init__(
        self,
        folder,
        seats=2,
        tables=("saloon",),
        silence_s=10,
        window_s=3,
        patience_s=20,
        limits=None,
        clock=time.time,
        hall=False,
        reader=None,  # Opens what reads pictures, as `open_dice_reader` does.
        referee_limits=USUAL_LIMITS,
        **board,
    ):
        self._limits, self._clock, self._hall = limits, clock, hall
        self._open_reader = reader
        self._file = folder / "journal.db"
        self._tables, self._seat_count = tables, seats
        # The scripted hubs are attached as pages are, but stand for real switches.
        self._settings = RefereeSettings(
            touch_delay_ms=0, silence_s=silence_s, window_s=window_s, patience_s=patience_s
        )
        self._referee_limits = referee_limits
        self._board = WebSettings(**{"port": 0} | board)

    def __enter__(self):
        opened = Future()
        self._thread = threading.Thread(target=asyncio.run, args=(self._run(opened),), daemon=True)
        self._thread.start()
        opened.result()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

    async def _run(self, opened):
        self._loop, self._closing = asyncio.get_running_loop(), asyncio.Event()
        try:
            async with AsyncExitStack() as stack:
                await self._open(stack)
                opened.set_result(None)
                await self._closing.wait()
        except Exception as fault:
            if opened.done():
                raise
            opened.set_exception(fault)

    async def _open(self, stack):
        broker = InProcessBroker()
        store = stack.enter_context(Store(self._file))
        referees = [
            await stack.enter_async_context(
                Referee(table, broker, store, self._settings, seed=1, limits=self._referee_limits)
            )
            for table in self._tables
        ]
        self.referee = referees[0]
        hall = broker if self._board.walk_up or self._hall else None
        reader = self._open_reader and await stack.enter_async_context(self._open_reader())
        self.site = await stack.enter_async_context(
            serve(referees, store, self._board, hall, self._limits, clock=self._clock, dice_reader=reader)
        )
        self.stage_url = self.site.stage_url(self.referee.table)
        self.keeper_url = self.site.keeper_url(self.referee.table)
        self.seats = [self._seat(stack, f"hub{n}") for n in range(self._seat_count)]

    def _seat(self, stack, name):
        soon = self._loop.call_soon_threadsafe
        hub = ScriptedHub(name, ["cup"], self.referee.now, None)

        def deliver(message):
            hub.receive(message)
            if need := getattr(message, "need", None):  # As a real hub does, it reports once that has passed.
                self._loop.call_later(need + 0.001 - hub.clock(), hub.pulse)

        receive = stack.enter_context(self.referee.attach(name, lambda message: soon(deliver, message)))
        hub.send = lambda message: soon(lambda: receive(message, self.referee.now()))
        return hub.seats["cup"]

    @property
    def duel(self):
        return self.referee.state.duel

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    def call(self, function, *args):
        """Runs a function on the referee's loop."""

        async def calling():
            return function(*args)

        return self.run(calling())

    @contextmanager
    def frozen(self):
        """Stops the server's loop, and leaves its connections open."""
        stopped, thawed = threading.Event(), threading.Event()
        self._loop.call_soon_threadsafe(lambda: (stopped.set(), thawed.wait()))
        stopped.wait()
        try:
            yield
        finally:
            thawed.set()

    def command(self, command):
        self.run(self.referee.command(command))

    def until(self, happened):
        deadline = time.monotonic() + 20
        while not self.call(happened):
            assert time.monotonic() < deadline, f"It never happened. The duel stands at {self.duel}"
            time.sleep(0.005)

    def start(self, setup=None, each=None, **options):
        """Seats the fighters of a Draw! set-up in order."""
        setup = setup or showdown()
        pairs = zip(setup["fighters"], self.seats, strict=False)
        players = [Player(name=it["name"], seat=seat.id, **each or {}) for it, seat in pairs]
        self.command(Start(**{"game": "draw", "setup": setup, "players": players} | options))
        return self.seats

    def slam(self, *seats, gap=0.05):
        """Waits to be armed, and then slams each cup in turn."""
        self.until(lambda: self.duel.phase in ("facedown", "window"))
        for seat in seats:
            time.sleep(gap)
            self.call(seat.slam)

    def lift(self, seat, *values, **more):
        """Waits until that seat's throw is due, and for the referee to move on."""
        self.until(lambda: seat.order.due and any(ask.id == seat.ask for ask in self.duel.asks))
        before = self.duel
        self.call(lambda: seat.lift(*values, **more))
        self.until(lambda: self.duel != before)

    def answer(self, value):
        self.command(Answer(ask=self.duel.asks[0].id, value=value))
