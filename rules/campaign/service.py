"""The campaign as one process holds it in memory, kept up with whatever any process stores."""

import asyncio
import logging
import re
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from rules.background import unwatched
from rules.campaign.changes import CAUSES, Cause, StateChange
from rules.campaign.characters import ROSTER, Character, StoredSheet, character_after, with_ready_made
from rules.campaign.choices import CHOICES, ENCOUNTERS, Encounter, StoredChoices
from rules.campaign.editing import RosterEditor
from rules.campaign.following import JournalFollower
from rules.campaign.guns import GUNS, stock_guns
from rules.errors import RulesError
from rules.games.guns import Gun
from rules.ids import fresh_id
from rules.store.database import Transaction
from rules.store.mirror import Mirror
from rules.store.store import Store

log = logging.getLogger(__name__)

Result = TypeVar("Result")
GATHER_S = 0.03  # A duel's step is announced before its wounds are counted.
REST_S = 0.2  # Between looks, or a busy hall would have one for every step of every duel.


@dataclass(frozen=True)
class CampaignNow:
    """One moment's campaign. Nothing in it changes; the next moment shares whatever is the same."""

    number: int = 0
    characters: dict[str, Character] = field(default_factory=dict)  # By id, the ready-made ones last.
    changed_at: dict[str, int] = field(default_factory=dict)  # For each, the `number` when they last changed.
    causes: dict[str, Cause] = field(default_factory=dict)
    own_guns: dict[str, Gun] = field(default_factory=dict)
    encounters: dict[str, Encounter] = field(default_factory=dict)
    choices: dict[str, StoredChoices] = field(default_factory=dict)  # By table.

    def find(self, wanted: str) -> Character:
        """By id or by name."""
        named = (it for it in self.characters.values() if it.name.casefold() == wanted.strip().casefold())
        if character := self.characters.get(wanted) or next(named, None):
            return character
        raise RulesError(f"{wanted[:40]} is not on the roster.")


class Campaign:
    """Gives the characters as they stand, and tells its listeners whenever the campaign changes."""

    def __init__(self, store: Store) -> None:
        self._boot = fresh_id()
        self.listeners: list[Callable[[CampaignNow], object]] = []
        self._store = store
        self._follower = JournalFollower(store)
        self._sheets, self._causes = Mirror(ROSTER), Mirror(CAUSES)
        self._mirrors: list[Mirror[Any]] = [self._sheets, self._causes]
        self._mirrors += [Mirror(GUNS), Mirror(ENCOUNTERS), Mirror(CHOICES)]
        self._read: list[dict[str, Any]] = []
        self._now = CampaignNow()
        self._changes: dict[str, list[StateChange]] = {}  # By character, in order.
        self._made_from: dict[str, tuple[StoredSheet, list[StateChange]]] = {}
        self._adjusted_at: list[int] = []
        self._turn = asyncio.Lock()
        self._stirred = asyncio.Event()

    async def current(self) -> CampaignNow:
        """With all that has been journalled or stored until now."""
        async with self._turn:
            if not self._read:
                await self._transact(RosterEditor.move_kept_wounds)
            await self._refresh()
            if await self._follower.catch_up(self._adjusted_at):
                await self._refresh()
            return self._now

    def stamp(self, now: CampaignNow) -> str:
        """Names a moment, for a page that will ask what has changed since."""
        return f"{self._boot}-{now.number}"

    def number_in(self, stamp: str) -> int:
        """0 for a stamp from before a restart."""
        found = re.fullmatch(rf"{self._boot}-([0-9]{{1,15}})", stamp)
        return int(found[1]) if found else 0

    async def guns(self) -> dict[str, Gun]:
        own = (await self.current()).own_guns.values()
        return stock_guns(self._store.folder) | {gun.name: gun for gun in own}

    async def edit(self, work: Callable[[RosterEditor], Result]) -> Result:
        """All of the work is stored, or none."""
        await self.current()  # A gun's new name must reach the last fight's cartridges too.
        result = await self._transact(work)
        await self.current()  # So that the consoles hear of it at once.
        return result

    async def _transact(self, work: Callable[[RosterEditor], Result]) -> Result:
        return await self._store.transact(lambda it: work(RosterEditor(it, self._sheets, self._causes)))

    @asynccontextmanager
    async def following(self) -> AsyncIterator["Campaign"]:
        await self._store.transact(self._follower.start)
        with ExitStack() as stack:
            stack.enter_context(self._store.listen(self._store.journal, self._stirred.set))
            for mirror in self._mirrors:
                stack.enter_context(self._store.listen(mirror.collection, self._stirred.set))
            async with unwatched(self._keep_up()):
                yield self

    async def _keep_up(self) -> None:
        told = None
        while True:
            try:
                await self.current()
            except RulesError as fault:
                if str(fault) != told:
                    log.error("The characters cannot be kept up to date. %s", told := str(fault))
            await asyncio.sleep(REST_S)
            await self._stirred.wait()
            await asyncio.sleep(GATHER_S)
            self._stirred.clear()

    def _read_all(self, transaction: Transaction) -> list[dict[str, Any]]:
        return [mirror.read(transaction) for mirror in self._mirrors]

    async def _refresh(self) -> None:
        read = await self._store.read(self._read_all)
        if self._read and all(new is old for new, old in zip(read, self._read, strict=True)):
            return
        sheets, causes, *rest = self._read = read
        before, number = self._now, self._now.number + 1
        if causes is not before.causes:
            self._sort_changes(causes)
        made_from = {key: (it, self._changes.get(key, [])) for key, it in with_ready_made(sheets).items()}
        changed = {key: it for key, it in made_from.items() if it != self._made_from.get(key)}
        self._made_from = made_from
        characters = {
            key: character_after(key, *changed[key]) if key in changed else before.characters[key]
            for key in made_from
        }
        changed_at = {key: number if key in changed else before.changed_at[key] for key in made_from}
        self._now = CampaignNow(number, characters, changed_at, causes, *rest)
        for listener in self.listeners:
            listener(self._now)

    def _sort_changes(self, causes: dict[str, Cause]) -> None:
        """An adjustment comes after the entry that it follows, and after earlier adjustments."""
        counted = sorted((it for it in causes.values() if not it.struck_out), key=lambda it: it.by_keeper)
        changes = sorted((change for it in counted for change in it.changes), key=lambda it: it.at)
        self._changes = defaultdict(list)
        for change in changes:
            self._changes[change.character].append(change)
        self._adjusted_at = sorted({change.at for it in counted if it.by_keeper for change in it.changes})
