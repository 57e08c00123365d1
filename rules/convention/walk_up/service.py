"""Runs one table's scheduler on the loop: stores its queue, records results and tells the pages."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from random import Random
from typing import Literal

from rules.convention import names
from rules.convention.fact_store import FactStore
from rules.convention.walk_up import results, seating
from rules.convention.walk_up.lobby import Lobby, lobby_of, troubles
from rules.convention.walk_up.queue import OWNERS, QUEUES, Matchup, NameOwner, QueueState, Visitor
from rules.convention.walk_up.scheduler import Scheduler, TableSnapshot
from rules.errors import RulesError
from rules.referee.commands import MovedOnError, Start
from rules.referee.service import Referee
from rules.store.store import Store
from rules.wire.hall import Body, TableReport
from rules.wire.message import Message
from rules.wire.public import Announcement, Duel, State

LOOK_EVERY_S = 0.5
HUBS_RETURN_S = 1.5  # After a restart, before a table is taken to have no cups.

log = logging.getLogger(__name__)


class QueueService:
    def __init__(
        self,
        referee: Referee,
        publish: Callable[[Message], None],
        store: Store,
        fact_store: FactStore,
        queue_state: QueueState,
    ) -> None:
        self.queue_state = queue_state
        self._referee, self._publish, self._store, self._fact_store = referee, publish, store, fact_store
        self._scheduler = Scheduler(referee.table, self.queue_state, Random())
        self._saved = self.queue_state.model_dump(mode="json")
        self._shown: Lobby | None = None
        self._playing: Duel | None = None  # The matchup's duel as last seen, even if another has replaced it.
        self._recorded: list[tuple[str, Body]] = []
        self._fault: str | None = None
        self._odd_dice: dict[str | None, str] = {}  # Why each set wants teaching, until it is read surely.
        self._news = asyncio.Event()
        self.hear(referee.state)

    def hear(self, message: Message) -> None:
        matchup = self.queue_state.matchup
        if isinstance(message, State) and matchup and message.duel and message.duel.id == matchup.duel:
            self._playing = message.duel
        if not isinstance(message, Announcement):
            if matchup or self._open:
                self.wake()
        elif message.kind == "mismatch":
            self._odd_dice[message.data["dice_set"]] = message.text
        elif message.kind == "dice" and message.data["source"] == "camera":
            duel = self._referee.state.duel
            for player in duel.players if duel else ():
                if player.name == message.data["who"]:
                    self._odd_dice.pop(player.dice_set, None)

    def wake(self) -> None:
        self._news.set()

    @property
    def _open(self) -> bool:
        return self._fact_store.decisions.walk_up(self._referee.table)

    async def join(self, typed: str, fighter: str | None, ticket: str | None, source: str, most: int) -> str:
        """Returns his `who`."""
        if not self._open:
            raise RulesError("This table takes no walk-up duels just now.")
        if fighter is not None and fighter not in seating.fighters():
            raise RulesError("There is no such fighter. Pick one from the list.")
        if ticket is None and not seating.working_cups(self._referee.seats):
            raise RulesError("This table has no cups just now. Scan the code, and play on your phone.")
        named = names.person(typed.strip() or names.made_up(Random()))
        named = names.lent(self._fact_store.decisions.aliases).get(named.who, named)
        owner = await OWNERS.get(self._store, named.who)
        if owner and owner.ticket not in (None, ticket):
            raise RulesError("That name has played from another phone. Choose another.")
        visitor = Visitor(**dict(named), fighter=fighter, ticket=ticket, source=source, practised=bool(owner))
        self.queue_state.join(visitor, most)
        await self._keep()
        return visitor.who

    async def leave(self, ticket: str) -> None:
        self.queue_state.leave(ticket)
        await self._keep()

    def report(self, url: str) -> TableReport:
        decisions, table, duel = self._fact_store.decisions, self._referee.table, self._referee.state.duel
        doing: Literal["free", "calling", "practice", "duel", "busy"] = "free"
        if self.queue_state.on:
            doing = self.queue_state.on.act
        elif duel and not duel.outcome:
            doing = "busy"
        elif table in decisions.called:
            doing = "calling"
        return TableReport(
            table=table,
            url=url,
            doing=doing,
            cups=len(seating.working_cups(self._referee.seats)),
            troubles=troubles(
                self.queue_state,
                self._snapshot(),
                self._referee.state.fault or self._fault,
                *self._odd_dice.values(),
            ),
            playing=tuple(map(decisions.shown, self.queue_state.on.visitors if self.queue_state.on else ())),
            queue=tuple(map(decisions.shown, self.queue_state.queue)),
        )

    async def run(self) -> None:
        self._show()
        if self.queue_state.queue:
            await asyncio.sleep(HUBS_RETURN_S)
        while True:
            self._news.clear()
            try:
                await self._advance()
                self._fault = None
            except RulesError as fault:
                if str(fault) != self._fault:
                    log.error("Walk-up at %s: %s", self._referee.table, fault)
                self._fault = str(fault)
                await asyncio.sleep(LOOK_EVERY_S)
            waiting = self._fault or self.queue_state.queue or self.queue_state.on or self._scheduler.until
            with suppress(TimeoutError):
                async with asyncio.timeout(LOOK_EVERY_S if waiting else None):
                    await self._news.wait()

    async def _advance(self) -> None:
        """A result is recorded before the table moves on, and the queue is stored before it is acted on."""
        while await self._record():
            pass
        action = self._scheduler.step(self._snapshot())
        await self._save()
        if isinstance(action, tuple):
            await self._fact_store.write(action)
        elif action:
            try:
                duel = await self._referee.command(action)
            except MovedOnError:
                self.wake()
                return
            if isinstance(action, Start) and self.queue_state.matchup:
                await self._begun(self.queue_state.matchup, duel)
        self._show()

    async def _begun(self, matchup: Matchup, duel: str) -> None:
        matchup.duel, shown = duel, self._referee.state.duel
        if shown and shown.id == duel:
            self._recorded = results.facts_of(shown, matchup, self._referee.table, self._fact_store.decisions)
        await self._save()

    async def _record(self) -> bool:
        matchup, duel = self.queue_state.matchup, self._playing
        if not (matchup and duel and duel.id == matchup.duel and matchup.act == "duel"):
            return False
        self._playing = None
        facts = results.facts_of(duel, matchup, self._referee.table, self._fact_store.decisions)
        if facts[:1] == self._recorded[:1]:
            return False
        try:
            await self._fact_store.write(*facts)
            for visitor in matchup.visitors if duel.outcome else ():
                await self._claim_name(visitor)
        except RulesError:
            self._playing = self._playing or duel
            raise
        self._recorded = facts
        return True

    async def _claim_name(self, visitor: Visitor) -> None:
        """A name belongs to the first phone that plays under it."""
        claim = NameOwner(ticket=visitor.ticket)
        await OWNERS.update(self._store, visitor.who, lambda was: was if was and was.ticket else claim)

    def _snapshot(self) -> TableSnapshot:
        referee = self._referee
        return TableSnapshot(
            referee.now(),
            today(),
            referee.state.duel,
            referee.seats,
            self._fact_store.decisions,
            referee.away_s,
        )

    async def _keep(self) -> None:
        self.wake()
        await self._save()
        self._show()

    async def _save(self) -> None:
        if (queue_state := self.queue_state.model_dump(mode="json")) != self._saved:
            await QUEUES.put(self._store, self._referee.table, self.queue_state)
            self._saved = queue_state

    def _show(self) -> None:
        if self._open or self._shown or self.queue_state.on:
            lobby = lobby_of(self._referee.table, self.queue_state, self._scheduler.until, self._snapshot())
            if lobby != self._shown:
                self._shown = lobby
                self._publish(lobby)


def today() -> str:
    return date.today().isoformat()
