"""Runs one table's referee on the loop: MQTT in and out, timers, and the journal before any announcement."""

import asyncio
import logging
import math
from collections import deque
from collections.abc import Callable, Coroutine, Iterator, Mapping
from contextlib import AsyncExitStack, contextmanager
from random import Random, SystemRandom
from typing import Any, Self

from rules.errors import RulesError
from rules.referee.commands import Command, Recast, Start
from rules.referee.desk import Effects, Lesson, fresh_id
from rules.referee.journal import Journal, JournalError
from rules.referee.settings import RefereeSettings
from rules.referee.table import Table
from rules.referee.tenure import Tenure
from rules.referee.throws import set_name
from rules.validation import validate
from rules.wire.client import Broker, Connection, now
from rules.wire.message import BadMessageError, Status, decode
from rules.wire.public import Announcement, Player, Public, Seats, State
from rules.wire.seats import FROM_HUB, FromHub, Request, Response, ToHub
from rules.wire.topics import Topics, is_slug

DICE_SHELF = "dice"
REQUEST_TIMEOUT_S = 10.0
RETRY_JOURNAL_S = 1.0

log = logging.getLogger(__name__)
Listener = Callable[[State | Seats | Announcement], None]


class Referee:
    def __init__(
        self,
        table: str,
        broker: Broker,
        journal: Journal,
        settings: RefereeSettings | None = None,
        seed: int | None = None,
    ) -> None:
        self.table = table
        self.state = State(table=table, now=self.now(), duel=None)
        self.seats = Seats(seats=())
        self._broker = broker
        self._journal = journal
        self._topics = Topics(table)
        self._machine = Table(
            table, settings or RefereeSettings(), SystemRandom() if seed is None else Random(seed)
        )
        self._tenure = Tenure(self._machine.boot, self._broadcast, self._restate, self._step_down)
        self._rival = f"Another referee already rules the table {table}. Stop it, or choose another name."
        self._listeners: list[Listener] = []
        self._pages: dict[str, Callable[[ToHub], None]] = {}
        self._requests: dict[tuple[str, str], asyncio.Future[Response]] = {}
        self._unwritten: deque[Effects] = deque()
        self._written = asyncio.Event()
        self._tasks: set[asyncio.Task[None]] = set()
        self._timer: asyncio.TimerHandle | None = None
        self._open = False
        self._exits = AsyncExitStack()

    now = staticmethod(now)

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as exits:
            exits.enter_context(self._journal.hold(self.table))
            await self._resume()
            await exits.enter_async_context(self._connect())
            exits.callback(self._tenure.close)
            await self._tenure.decided.wait()
            if self._tenure.lost:
                raise RulesError(self._rival)
            self._exits = exits.pop_all()
        self._open = True
        self._tick()
        await self._written.wait()
        return self

    async def _resume(self) -> None:
        for last in await self._journal.duels(self.table, limit=1):
            try:
                self._machine.resume(last.id, await self._journal.entries(last.id))
            except RulesError as fault:
                log.error("The last duel at %s stays in the journal, but cannot go on. %s", self.table, fault)
        await self._fetch_dice(self._machine.players)

    def _connect(self) -> Connection:
        status = self._topics.public(Status.channel)
        self._connection = Connection(
            self._broker,
            [self._topics.from_hub("+", "+"), status],
            self._on_mqtt,
            status=(status, self._machine.boot),
            on_connect=self._tenure.claim,
        )
        return self._connection

    async def __aexit__(self, *_: object) -> None:
        self._open = False
        if self._timer:
            self._timer.cancel()
        if self._unwritten:
            await self._written.wait()
        for task in self._tasks:
            task.cancel()
        await self._exits.aclose()

    def listen(self, listener: Listener) -> Callable[[], None]:
        """Calls the listener with each public message, once it is journalled. Returns a way to stop."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    async def command(self, command: Command) -> None:
        """Returns once what follows from it is journalled and published."""
        if isinstance(command, Start | Recast):
            await self._fetch_dice(list(command.players) if isinstance(command, Start) else [command.player])
        if not self.state.fault:
            self._machine.obey(command, self.now())
            self._tick()
            await self._written.wait()
        if self.state.fault:
            raise RulesError(self.state.fault)

    async def request(
        self, seat: str, action: str, args: Mapping[str, Any], dice_set: str | None = None
    ) -> dict[str, Any]:
        """Passes a request to a seat's hub. The named set of dice goes with it, and a new one is stored."""
        if not any(known.id == seat and known.online for known in self.seats.seats):
            raise RulesError(f"The seat {seat} is not connected. Check its hub.")
        if dice_set is not None:
            args = {**args, "dice_set": await self._journal.get(DICE_SHELF, dice_set)}
        hub, _, name = seat.partition("/")
        request = validate(
            Request, {"id": fresh_id(), "seat": name, "action": action, "args": args}, "The request"
        )
        reply: asyncio.Future[Response] = asyncio.get_running_loop().create_future()
        self._requests[hub, request.id] = reply
        self._send(hub, request)
        try:
            response = await asyncio.wait_for(reply, REQUEST_TIMEOUT_S)
        except TimeoutError:
            raise RulesError(f"The hub {hub} did not answer. Check its power and its link.") from None
        finally:
            del self._requests[hub, request.id]
        if response.error:
            raise RulesError(response.error)
        if dice_set is not None and (learnt := response.result.get("dice_set")) is not None:
            await self._journal.put(DICE_SHELF, dice_set, learnt)
            self._machine.store_dice(dice_set, learnt)
            self._tick()
        return response.result

    @contextmanager
    def attach(self, hub: str, send: Callable[[ToHub], None]) -> Iterator[Callable[[FromHub, float], None]]:
        """Seats a page as a hub. A later page of that name takes over, as when one reloads."""

        def receive(message: FromHub, received: float) -> None:
            if self._pages.get(hub) is send:
                self._on_message(hub, message, received)

        self._pages[hub] = send
        receive(Status(online=True, boot=""), self.now())
        try:
            yield receive
        finally:
            receive(Status(online=False, boot=""), self.now())
            if self._pages.get(hub) is send:
                del self._pages[hub]

    async def _fetch_dice(self, players: list[Player]) -> None:
        wanted = {set_name(player) for player in players + self._machine.players if player.dice == "camera"}
        self._machine.dice_sets = {name: await self._journal.get(DICE_SHELF, name) for name in wanted}

    def _on_mqtt(self, topic: str, payload: bytes, received: float) -> None:
        hub, channel = topic.split("/")[-2:]
        try:
            message = decode(FROM_HUB, channel, payload)
        except BadMessageError as fault:
            log.debug("Ignoring %s: %s", hub, fault)
            return
        if isinstance(message, Status) and topic == self._topics.public(channel):
            self._tenure.hear(message)
        elif hub not in self._pages and is_slug(hub):
            self._on_message(hub, message, received)

    def _on_message(self, hub: str, message: FromHub, received: float) -> None:
        if isinstance(message, Response):
            reply = self._requests.get((hub, message.id))
            if reply and not reply.done():
                reply.set_result(message)
        elif self._open and not self.state.fault:
            self._machine.hear(hub, message, received, page=hub in self._pages)
            self._tick()

    def _tick(self) -> None:
        if not self._open or self.state.fault:
            return
        effects = self._machine.tick(self.now())
        for hub, probe in effects.probes:
            self._send(hub, probe)
        if effects.entries or self._unwritten:
            self._unwritten.append(effects)
            if len(self._unwritten) == 1:
                self._written.clear()
                self._spawn(self._write())
        else:
            self._release(effects)
            self._written.set()
        if self._timer:
            self._timer.cancel()
        if not math.isinf(deadline := self._machine.deadline):
            self._timer = asyncio.get_running_loop().call_later(max(0, deadline - self.now()), self._tick)

    async def _write(self) -> None:
        """While the disk refuses, the table stands still: nothing is said that is not stored."""
        while self._unwritten:
            effects = self._unwritten[0]
            try:
                if effects.entries:
                    await self._journal.append(self.table, effects.entries, effects.pictures)
            except JournalError as fault:
                self._report(str(fault))
                self._written.set()
                await asyncio.sleep(RETRY_JOURNAL_S)
                continue
            if self.state.fault and self._open:
                self._report(None)
                self._tick()
            self._release(effects)
            self._unwritten.popleft()
        self._written.set()

    def _report(self, fault: str | None) -> None:
        if fault != self.state.fault:
            log.error(fault or "The journal can be written again.")
            self._publish(self.state.model_copy(update={"fault": fault}))

    def _release(self, effects: Effects) -> None:
        for hub, message in effects.to_hubs:
            self._send(hub, message)
        for public in effects.public:
            self._publish(public)
        for lesson in effects.lessons:
            self._spawn(self._learn(lesson))

    async def _learn(self, lesson: Lesson) -> None:
        try:
            await self.request(
                lesson.seat, "learn", {"seen": lesson.seen, "values": lesson.values}, lesson.dice_set
            )
        except RulesError as fault:
            log.warning("The dice of %s: %s", lesson.dice_set, fault)

    def _publish(self, message: State | Seats | Announcement) -> None:
        if isinstance(message, State):
            self.state = message
        elif isinstance(message, Seats):
            self.seats = message
        self._broadcast(message)
        for listener in list(self._listeners):
            try:
                listener(message)
            except Exception:  # A broken page must not stop the table.
                log.exception("A listener failed")

    def _restate(self) -> None:
        """A restarted broker has forgotten what was retained."""
        self._broadcast(self.state)
        self._broadcast(self.seats)

    def _step_down(self) -> None:
        if self._open:
            self._open = False
            self._report(self._rival)

    def _broadcast(self, message: Public) -> None:
        if self._tenure.ruling:
            self._connection.publish(self._topics.public(message.channel), message)

    def _send(self, hub: str, message: ToHub) -> None:
        if page := self._pages.get(hub):
            page(message)
        elif self._tenure.ruling:
            self._connection.publish(self._topics.to_hub(hub, message.channel), message)

    def _spawn(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
