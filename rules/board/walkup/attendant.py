"""Runs one table's usher on the loop: keeps his sheet on disk, records results and tells the pages."""

import asyncio
import logging
from contextlib import suppress
from datetime import date
from random import Random
from typing import Any, Literal

from rules.board.feed import Feed
from rules.board.hall import names
from rules.board.hall.book import Book
from rules.board.walkup import casting, results
from rules.board.walkup.lobby import Lobby, lobby_of, troubles
from rules.board.walkup.sheet import FORMAT_VERSION, Bill, Sheet, Visitor
from rules.board.walkup.usher import Sight, Usher
from rules.errors import RulesError
from rules.referee.commands import Start
from rules.referee.journal import Journal
from rules.referee.service import Referee
from rules.validation import validate
from rules.wire.hall import Body, TableReport
from rules.wire.message import Message
from rules.wire.public import Announcement, Duel, State

SHEETS, OWNERS = "walk-up", "walk-up names"
LOOK_EVERY_S = 0.5
HUBS_RETURN_S = 1.5  # After a restart, before a table is taken to have no cups.

log = logging.getLogger(__name__)


class Attendant:
    def __init__(self, referee: Referee, feed: Feed, journal: Journal, book: Book, kept: Any) -> None:
        if kept and kept["version"] > FORMAT_VERSION:
            raise RulesError("The queue was written by a newer Slamcup. Upgrade to open it.")
        self.sheet = validate(Sheet, kept or {}, f"The queue of {referee.table}")
        self._referee, self._feed, self._journal, self._book = referee, feed, journal, book
        self._usher = Usher(referee.table, self.sheet, Random())
        self._saved = self.sheet.model_dump(mode="json")
        self._shown: Lobby | None = None
        self._billed: Duel | None = None  # The bill's duel as last seen, even if another has replaced it.
        self._recorded: list[tuple[str, Body]] = []
        self._fault: str | None = None
        self._odd_dice: dict[str | None, str] = {}  # Why each set wants teaching, until it is read surely.
        self._news = asyncio.Event()
        self.hear(referee.state)

    def hear(self, message: Message) -> None:
        bill = self.sheet.bill
        if isinstance(message, State) and bill and message.duel and message.duel.id == bill.duel:
            self._billed = message.duel
        if not isinstance(message, Announcement):
            if bill or self._open:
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
        return self._book.notices.walk_up(self._referee.table)

    async def join(self, typed: str, fighter: str | None, ticket: str | None, source: str, most: int) -> str:
        """Returns his `who`."""
        if not self._open:
            raise RulesError("This table takes no walk-up duels just now.")
        if fighter is not None and fighter not in casting.fighters():
            raise RulesError("There is no such fighter. Pick one from the list.")
        if ticket is None and not casting.working_cups(self._referee.seats):
            raise RulesError("This table has no cups just now. Scan the code, and play on your phone.")
        named = names.person(typed.strip() or names.made_up(Random()))
        named = names.lent(self._book.notices.aliases).get(named.who, named)
        owner = await self._journal.get(OWNERS, named.who)
        if owner and owner["ticket"] not in (None, ticket):
            raise RulesError("That name has played from another phone. Choose another.")
        visitor = Visitor(**dict(named), fighter=fighter, ticket=ticket, source=source, practised=bool(owner))
        self.sheet.join(visitor, most)
        await self._keep()
        return visitor.who

    async def leave(self, ticket: str) -> None:
        self.sheet.leave(ticket)
        await self._keep()

    def report(self, url: str) -> TableReport:
        notices, table, duel = self._book.notices, self._referee.table, self._referee.state.duel
        doing: Literal["free", "calling", "practice", "duel", "busy"] = "free"
        if self.sheet.on:
            doing = self.sheet.on.act
        elif duel and not duel.outcome:
            doing = "busy"
        elif table in notices.called:
            doing = "calling"
        return TableReport(
            table=table,
            url=url,
            doing=doing,
            cups=len(casting.working_cups(self._referee.seats)),
            troubles=troubles(
                self.sheet, self._sight(), self._referee.state.fault or self._fault, *self._odd_dice.values()
            ),
            playing=tuple(map(notices.shown, self.sheet.on.visitors if self.sheet.on else ())),
            queue=tuple(map(notices.shown, self.sheet.queue)),
        )

    async def run(self) -> None:
        self._show()
        if self.sheet.queue:
            await asyncio.sleep(HUBS_RETURN_S)
        while True:
            self._news.clear()
            try:
                await self._attend()
                self._fault = None
            except RulesError as fault:
                if str(fault) != self._fault:
                    log.error("Walk-up at %s: %s", self._referee.table, fault)
                self._fault = str(fault)
                await asyncio.sleep(LOOK_EVERY_S)
            waiting = self._fault or self.sheet.queue or self.sheet.on or self._usher.until
            with suppress(TimeoutError):
                async with asyncio.timeout(LOOK_EVERY_S if waiting else None):
                    await self._news.wait()

    async def _attend(self) -> None:
        """A result is recorded before the table moves on, and the sheet is stored before it is acted on."""
        while await self._record():
            pass
        action = self._usher.step(self._sight())
        await self._save()
        if isinstance(action, tuple):
            await self._book.write(action)
        elif action:
            await self._referee.command(action)
            if isinstance(action, Start) and self.sheet.bill and self._referee.state.duel:
                await self._begun(self.sheet.bill, self._referee.state.duel)
        self._show()

    async def _begun(self, bill: Bill, duel: Duel) -> None:
        bill.duel = duel.id
        self._recorded = results.facts_of(duel, bill, self._referee.table, self._book.notices)
        await self._save()

    async def _record(self) -> bool:
        bill, duel = self.sheet.bill, self._billed
        if not (bill and duel and duel.id == bill.duel and bill.act == "duel"):
            return False
        self._billed = None
        facts = results.facts_of(duel, bill, self._referee.table, self._book.notices)
        if facts[:1] == self._recorded[:1]:
            return False
        try:
            await self._book.write(*facts)
            for visitor in bill.visitors if duel.outcome else ():
                await self._claim_name(visitor)
        except RulesError:
            self._billed = self._billed or duel
            raise
        self._recorded = facts
        return True

    async def _claim_name(self, visitor: Visitor) -> None:
        """A name belongs to the first phone that plays under it."""
        owner = await self._journal.get(OWNERS, visitor.who)
        if not (owner and owner["ticket"]):
            await self._journal.put(
                OWNERS, visitor.who, {"version": FORMAT_VERSION, "ticket": visitor.ticket}
            )

    def _sight(self) -> Sight:
        referee = self._referee
        return Sight(referee.now(), today(), referee.state.duel, referee.seats, self._book.notices)

    async def _keep(self) -> None:
        self.wake()
        await self._save()
        self._show()

    async def _save(self) -> None:
        if (sheet := self.sheet.model_dump(mode="json")) != self._saved:
            await self._journal.put(SHEETS, self._referee.table, sheet)
            self._saved = sheet

    def _show(self) -> None:
        if self._open or self._shown or self.sheet.on:
            lobby = lobby_of(self._referee.table, self.sheet, self._usher.until, self._sight())
            if lobby != self._shown:
                self._shown = lobby
                self._feed.publish(lobby)


def today() -> str:
    return date.today().isoformat()
