"""Runs one table's referee on the loop, between its transport, its timer and its journal."""

import asyncio
import logging
import math
from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager, AsyncExitStack, ExitStack
from functools import partial
from random import Random, SystemRandom
from typing import Any, Self, TypeVar

from pydantic import JsonValue

from rules.errors import RulesError
from rules.games.rolls.names import ROLL_GAMES
from rules.referee import announcements
from rules.referee.commands import Command, Recast, ShowDice, Start
from rules.referee.commit_queue import CommitQueue
from rules.referee.dice_sets import Teaching
from rules.referee.live_duel import LOST
from rules.referee.rolls import FINISHED_SHOWN, MOST_OPEN
from rules.referee.settings import USUAL_LIMITS, RefereeLimits, RefereeSettings
from rules.referee.table import Table
from rules.referee.throws import UnreadThrow, set_name
from rules.referee.transport import Arrival, Transport, rival_rules
from rules.referee.writer import ConfirmedDice, Effects, LearntKeys
from rules.store.database import Transaction
from rules.store.dice_sets import DICE_SETS
from rules.store.store import Store
from rules.wire.connection import Broker, now
from rules.wire.message import BadMessageError, Status
from rules.wire.public import Asking, Duel, HiddenRolls, News, Player, Rolls, RollView, Seats, State
from rules.wire.seats import MAX_WORDS, FromHub, ToHub

RESUMED_ROLLS = 2 * (MOST_OPEN + FINISHED_SHOWN)

log = logging.getLogger(__name__)
Told = TypeVar("Told")
Listener = Callable[[News], None]


class Referee:
    """A running table, as the rest of the process meets it. With no broker, its only seats are pages."""

    def __init__(
        self,
        table: str,
        broker: Broker | None,
        store: Store,
        settings: RefereeSettings | None = None,
        seed: int | None = None,
        limits: RefereeLimits = USUAL_LIMITS,
    ) -> None:
        self.table = table
        self.state = State(table=table, now=self.now(), duel=None)
        self.seats = Seats(seats=())
        self.rolls = Rolls(now=self.now(), rolls=())
        self.hidden_rolls = HiddenRolls(now=self.now(), rolls=())
        self._broker = broker
        self._store = store
        self._machine = Table(
            table, settings or RefereeSettings(), SystemRandom() if seed is None else Random(seed), limits
        )
        self._transport = Transport(table, self._machine.boot, self._receive, self._claimed, limits)
        self._teaching = Teaching(store, self._transport)
        self._commits = CommitQueue(table, store.journal, self._release, self._report)
        self._listeners: list[Listener] = []
        self._keepers: list[Callable[[HiddenRolls], None]] = []
        self._lessons: set[asyncio.Task[None]] = set()
        self._timer: asyncio.TimerHandle | None = None
        self._wakes = math.inf
        self._open = False
        self._exits = AsyncExitStack()

    now = staticmethod(now)

    @property
    def away_s(self) -> float:
        """For how long in all it could not listen. Whoever times the players adds that to their time."""
        return self._machine.away_s(self.now())

    @property
    def unread_throws(self) -> list[UnreadThrow]:
        """What a page's camera may read, be it due or still in a cup."""
        return self._machine.unread_throws

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as exits:
            if not self._store.locks.take(self.table, exits.enter_context(ExitStack())):
                raise RulesError(
                    f"Another Slamcup is running the table {self.table}. Use that one, or stop it."
                )
            await self._resume()
            if self._broker is not None:
                await exits.enter_async_context(self._transport.connect(self._broker))
            exits.push_async_callback(self._close)
            self._open = True
            self._step()
            await self._commits.rest()
            self._exits = exits.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._exits.aclose()

    def listen(self, listener: Listener) -> Callable[[], None]:
        """Calls the listener with each public message, once it is journalled. Returns a way to stop."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def listen_as_keeper(self, listener: Callable[[HiddenRolls], None]) -> Callable[[], None]:
        """As `listen`, for what the public must never hear."""
        self._keepers.append(listener)
        return lambda: self._keepers.remove(listener)

    def roll(self, roll: str) -> RollView | None:
        """One that is open or lately finished. It may be hidden."""
        return next((it for it in self.rolls.rolls + self.hidden_rolls.rolls if it.id == roll), None)

    def open_asking(self, ask: str) -> tuple[Duel, Asking]:
        """With the duel or roll that asks it. That may be a hidden roll."""
        for duel in (self.state.duel, *self.rolls.rolls, *self.hidden_rolls.rolls):
            for asking in duel.asks if duel else ():
                if duel and asking.id == ask:
                    return duel, asking
        raise RulesError("That has been answered already, or is no longer asked.")

    async def command(self, command: Command | ShowDice) -> str:
        """Returns once what follows from it is journalled and published, with the id of its duel or roll."""
        if command.duel and command.duel != self._machine.duel and command.duel not in self._machine.rolls:
            await self._recall_roll(command.duel)
        if isinstance(command, Start | Recast):
            await self._fetch_dice(list(command.players) if isinstance(command, Start) else [command.player])
        if not self._playing:
            raise RulesError(self.state.fault or f"The table {self.table} has closed.")
        try:
            duel = self._machine.obey(command, self.now())
        except RulesError:
            raise
        except Exception:  # noqa: BLE001
            self._call_off_for_a_bug()
            raise RulesError(LOST) from None
        finally:
            self._step()
        await self._commits.rest()
        if self.state.fault:
            raise RulesError(self.state.fault)
        return duel

    def flag_nudge(self, ask: str, seats: Collection[str]) -> None:
        """A page's camera at those seats saw dice move after they had answered that ask."""
        if self._playing:
            self._step(partial(self._machine.flag_nudge, ask, seats))

    async def request(
        self, seat: str, action: str, args: Mapping[str, Any], dice_set: str | None = None
    ) -> dict[str, Any]:
        """Passes a request to a seat's hub. The named set of dice goes with it, and a new one is stored."""
        if not any(known.id == seat and known.online for known in self.seats.seats):
            raise RulesError(f"The seat {seat} is not connected. Check its hub.")
        result = await self._teaching.request(seat, action, args, dice_set)
        if dice_set is not None and (learnt := result.get("dice_set")) is not None:
            self._step(partial(self._machine.store_dice, {dice_set: learnt}))
        return result

    def attach(
        self, hub: str, send: Callable[[ToHub], None]
    ) -> AbstractContextManager[Callable[[FromHub, float], None]]:
        """Seats a page as a hub. A later page of that name takes over, as when one reloads."""
        return self._transport.attach(hub, send)

    @property
    def _playing(self) -> bool:
        return self._open and not self.state.fault

    @property
    def _cut_off(self) -> bool:
        """Whether the broker is away, and a player's seat may be behind it."""
        return self._transport.broker_away and not all(
            self._transport.is_page(seat) for player in self._machine.players for seat in player.seats
        )

    async def _resume(self) -> None:
        rolls = await self._store.journal.duels(self.table, RESUMED_ROLLS, kinds="rolls")
        for last in (*await self._store.journal.duels(self.table, limit=1), *reversed(rolls)):
            entries = await self._store.journal.entries(last.id)
            try:
                self._machine.resume(last.id, entries)
            except Exception as fault:  # noqa: BLE001  A duel that no longer replays must not keep the table shut.
                log.error("A game at %s stays in the journal, but cannot go on. %s", self.table, fault)
        await self._fetch_dice(self._machine.players + self._machine.rolls.players)

    async def _recall_roll(self, roll: str) -> None:
        """Takes up an old roll again, so that it can be corrected."""
        await self._commits.rest()
        past = await self._store.journal.duel(roll)
        if past and past.table == self.table and past.game in ROLL_GAMES:
            entries = await self._store.journal.entries(roll)
            await self._fetch_dice(list(past.players))
            self._machine.resume(roll, entries)

    async def _close(self) -> None:
        self._open = False
        self._wake_at(math.inf)
        await self._commits.close()
        for lesson in self._lessons:
            lesson.cancel()

    async def _fetch_dice(self, players: list[Player]) -> None:
        wanted = {set_name(player) for player in players if player.dice == "camera"}

        def read(transaction: Transaction) -> dict[str, JsonValue]:
            return {name: DICE_SETS.within(transaction).get(name) for name in wanted}

        self._machine.store_dice(await self._store.read(read) if wanted else {})

    def _receive(self, hub: str, message: Arrival, received: float) -> None:
        if isinstance(message, BadMessageError):
            if self._machine.refuse(hub, str(message), received):
                log.warning("Table %s, hub %s: %r", self.table, hub, str(message))
                self._step()
        # A hub repeats everything but its status, which comes before the table is known to be ours.
        elif self._playing or isinstance(message, Status):
            self._step(partial(self._machine.hear, hub, message, received, self._transport.is_page(hub)))

    def _claimed(self, ours: bool) -> None:
        if not ours:
            self._report(rival_rules(self.table))
            self._open = False
        elif self._open:  # A restarted broker has forgotten what was retained.
            for retained in (self.state, self.seats, self.rolls):
                self._transport.broadcast(retained)
            self._step()

    def _call_off_for_a_bug(self) -> None:
        """A fault in one game would otherwise come again with every pulse."""
        log.exception("Table %s calls off its duel", self.table)
        self._machine.call_off(LOST)

    def _step(self, news: Callable[[], None] = lambda: None) -> None:
        """While the disk refuses, the table stands still: nothing is said that is not stored."""
        try:
            news()
            if not self._playing:
                return
            effects = self._machine.tick(self.now(), listening=not (self._commits.slow or self._cut_off))
        except Exception:  # noqa: BLE001
            self._call_off_for_a_bug()
            effects = self._machine.tick(self.now())
        for hub, probe in effects.probes:
            self._transport.send(hub, probe)
        self._commits.take(effects)
        self._wake_at(self._machine.deadline)

    def _wake_at(self, deadline: float) -> None:
        if deadline == self._wakes:
            return
        if self._timer:
            self._timer.cancel()
        self._wakes = deadline
        if deadline < math.inf:
            self._timer = asyncio.get_running_loop().call_later(deadline - self.now(), self._wake)

    def _wake(self) -> None:
        self._wakes = math.inf
        self._step()

    def _release(self, effects: Effects) -> None:
        for public in effects.public:  # First, since people are waiting for it.
            self._publish(public)
        for hub, message in effects.to_hubs:
            self._transport.send(hub, message)
        for hidden in effects.hidden:
            self.hidden_rolls = hidden
            _tell(self._keepers, hidden)
        for lesson in effects.lessons:
            self._lessons.add(learning := asyncio.create_task(self._learn(lesson)))
            learning.add_done_callback(self._lessons.discard)

    async def _learn(self, lesson: ConfirmedDice | LearntKeys) -> None:
        if isinstance(lesson, LearntKeys):
            changed = await self._teaching.add_keys(lesson.dice_set, lesson.keys)
            self._step(partial(self._machine.store_dice, {lesson.dice_set: changed}))
            return
        args = {"seen": lesson.seen, "values": lesson.values}
        try:
            learnt = await self.request(lesson.seat, "learn", args, lesson.dice_set)
        except RulesError as fault:
            log.warning("The dice of %s: %s", lesson.dice_set, fault)
            return
        if advice := learnt.get("mismatch"):
            call = announcements.mismatch(lesson.dice_set, str(advice)[:MAX_WORDS])
            self._step(partial(self._machine.remark, call, lesson.duel))

    def _publish(self, message: News) -> None:
        if isinstance(message, State):
            if self.state.fault and not self._open:
                message = message.model_copy(update={"fault": self.state.fault})
            self.state = message
        elif isinstance(message, Seats):
            self.seats = message
        elif isinstance(message, Rolls):
            self.rolls = message
        self._transport.broadcast(message)
        _tell(self._listeners, message)

    def _report(self, fault: str | None) -> None:
        if self._open and fault != self.state.fault:
            log.error(fault or "The journal can be written again.")
            self._publish(self.state.model_copy(update={"fault": fault}))
            self._step()


def _tell(listeners: list[Callable[[Told], None]], message: Told) -> None:
    for listener in list(listeners):
        try:
            listener(message)
        except Exception:  # A broken page must not stop the table.
            log.exception("A listener failed")
