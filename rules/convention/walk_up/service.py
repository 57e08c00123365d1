"""Runs one table's scheduler on the loop."""

import asyncio
import logging
import math
from collections.abc import Callable, Set
from datetime import date
from typing import Literal

from rules.background import wait_at_most
from rules.convention.fact_store import FactStore
from rules.convention.register import NameRegister
from rules.convention.walk_up import results
from rules.convention.walk_up.lobby import Lobby, lobby_of, troubles
from rules.convention.walk_up.queue import QUEUES
from rules.convention.walk_up.scheduler import Action, Scheduler
from rules.convention.walk_up.snapshot import TableSnapshot, working_cups
from rules.errors import RulesError
from rules.referee.commands import MovedOnError, Start
from rules.referee.service import Referee
from rules.store.store import Store
from rules.wire.hall import Body, TableReport
from rules.wire.message import Message
from rules.wire.public import Announcement, Duel, State

SHORTEST_REST_S = 0.5  # Between steps that no news has called for.
HUBS_RETURN_S = 1.5  # After a restart, before a table is taken to have no cups.

log = logging.getLogger(__name__)


class QueueService:
    """Carries out what the scheduler decides, stores its state, records results and tells the pages."""

    def __init__(
        self,
        referee: Referee,
        publish: Callable[[Message], None],
        scheduler: Scheduler,
        *,
        store: Store,
        facts: FactStore,
        register: NameRegister,
        playing_elsewhere: Callable[[], Set[str]],
    ) -> None:
        self.table, self.state = referee.table, scheduler.state
        self._referee, self._publish, self._scheduler = referee, publish, scheduler
        self._store, self._facts, self._register = store, facts, register
        self._playing_elsewhere = playing_elsewhere
        self._saved = self.state.model_dump(mode="json")
        self._shown: Lobby | None = None
        self._unrecorded: Duel | None = None  # The matchup's duel as last heard, even if another replaced it.
        self._recorded: list[tuple[str, Body]] = []
        self._fault: str | None = None
        # Why each set of dice needs teaching, until it reads well.
        self._untaught: dict[str | None, str] = {}
        self._woken = asyncio.Event()
        self.due = -math.inf  # When it must next `advance`, on the referee's clock.
        self.hear(referee.state)

    @property
    def cups(self) -> int:
        return len(working_cups(self._referee.seats))

    def hear(self, message: Message) -> None:
        matchup = self.state.matchup
        if isinstance(message, State) and matchup and message.duel and message.duel.id == matchup.duel:
            self._unrecorded = message.duel
        if isinstance(message, Announcement):
            self._note_dice(message)
        elif matchup or self._open:
            self.wake()

    def wake(self) -> None:
        self.due = -math.inf
        self._woken.set()

    async def announce_change(self) -> None:
        """For whoever else has changed `state`."""
        self.wake()
        await self._save()
        self._show()

    def report(self, url: str) -> TableReport:
        snapshot, people = self._snapshot(), self._facts.decisions.people
        doing: Literal["free", "calling", "practice", "duel", "busy"] = "free"
        if self.state.on:
            doing = self.state.on.act
        elif snapshot.duel_running:
            doing = "busy"
        elif self.table in snapshot.decisions.called:
            doing = "calling"
        fault = self._referee.state.fault or self._fault
        return TableReport(
            table=self.table,
            url=url,
            doing=doing,
            cups=self.cups,
            troubles=troubles(self.state, snapshot, fault, *self._untaught.values()),
            playing=tuple(map(people.shown, self.state.playing)),
            queue=tuple(map(people.shown, self.state.queue)),
        )

    async def run(self) -> None:
        self._show()
        if self.state.queue or self.state.attendance:
            await asyncio.sleep(HUBS_RETURN_S)
        while True:
            try:
                await self.advance()
                self._fault = None
            except RulesError as fault:
                if str(fault) != self._fault:
                    log.error("Walk-up at %s: %s", self.table, fault)
                self._fault = str(fault)
                await asyncio.sleep(SHORTEST_REST_S)
                continue
            rest_s = max(SHORTEST_REST_S, self.due - self._referee.now())
            await wait_at_most(rest_s if rest_s < math.inf else None, self._woken)

    async def advance(self) -> None:
        """A result is recorded before the table moves on, and the queue is stored before it is acted on."""
        self._woken.clear()
        if self._open and self.cups and self._scheduler.passer_by is None:
            person = await self._register.newcomer()
            await self._register.claim(person, None)
            self._scheduler.passer_by = person
        while await self._record():
            pass
        snapshot = self._snapshot()
        action = self._scheduler.step(snapshot)
        changed = await self._save()
        if action:
            await self._carry_out(action)
        self._show()
        unsettled = changed or action or self._woken.is_set()
        self.due = snapshot.now if unsettled else self._scheduler.next_due(snapshot.now)

    @property
    def _open(self) -> bool:
        return self._facts.decisions.walk_up(self.table)

    async def _carry_out(self, action: Action) -> None:
        if isinstance(action, tuple):
            await self._facts.write(action)
            return
        try:
            duel = await self._referee.command(action)
        except MovedOnError:
            self.wake()
            return
        if isinstance(action, Start) and (matchup := self.state.matchup):
            matchup.duel = duel
            self.hear(self._referee.state)
            await self._save()

    async def _record(self) -> bool:
        """Returns whether it wrote anything, since the duel may have moved on meanwhile."""
        matchup, duel = self.state.matchup, self._unrecorded
        if not (matchup and duel and duel.id == matchup.duel and matchup.act == "duel"):
            return False
        facts = results.facts_of(duel, matchup, self._facts.decisions)
        changed = facts != self._recorded
        if changed:
            await self._facts.write(*facts)
            self._recorded = facts
        if self._unrecorded is duel:
            self._unrecorded = None
        return changed

    def _note_dice(self, said: Announcement) -> None:
        if said.kind == "mismatch":
            self._untaught[said.data["dice_set"]] = said.text
        elif said.kind == "dice" and said.data["source"] == "camera":
            duel = self._referee.state.duel
            for player in duel.players if duel else ():
                if player.name == said.data["who"]:
                    self._untaught.pop(player.dice_set, None)

    def _snapshot(self) -> TableSnapshot:
        referee, decisions = self._referee, self._facts.decisions
        return TableSnapshot(
            now=referee.now(),
            away_s=referee.away_s,
            day=today(),
            duel=referee.state.duel,
            seats=referee.seats,
            decisions=decisions,
            playing_elsewhere=self._playing_elsewhere() if self.table in decisions.called else set(),
        )

    async def _save(self) -> bool:
        """Returns whether there was any change to store."""
        stored = self.state.model_dump(mode="json")
        if changed := stored != self._saved:
            await QUEUES.put(self._store, self.table, self.state)
            self._saved = stored
        return changed

    def _show(self) -> None:
        if self._open or self._shown or self.state.on:
            lobby = lobby_of(self.table, self.state, self._scheduler.countdown.ends, self._snapshot())
            if lobby != self._shown:
                self._shown = lobby
                self._publish(lobby)


def today() -> str:
    return date.today().isoformat()
