"""Works out from the journal what each fight and roll has done to the characters in it.

Replaying every roll at each start would be slow, so the result is stored with a note of how far it has got.
"""

import logging
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from rules.campaign.changes import CAUSES, Cause, StateChange, difference
from rules.games import catalogue
from rules.games.game import Scene
from rules.games.kit import listed
from rules.games.replay import replay
from rules.store.database import Transaction, last_entry_number
from rules.store.documents import Collection
from rules.store.entries import Given, Started
from rules.store.journal import NumberedEntry
from rules.store.recent_answers import answers_of, duels_answered
from rules.store.record import DuelRecord
from rules.store.store import Store

log = logging.getLogger(__name__)

FOLLOWED = Collection("characters followed", int, "the note of how far characters have followed the journal")
NOTE = "journal"
MARK = '"character":"'  # In the set-up of a game with a character in it, or in the answer by which one joins.
ENTRIES_AT_ONCE = 2000
MOST_NAMED = 3


class JournalFollower:
    """Keeps `CAUSES` up with the journal. Several processes may each run one."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._done = 0  # The number of the last entry that has been followed.
        self._noted = 0

    def start(self, transaction: Transaction) -> None:
        """With no note, all is from before characters had state. A salvaged journal can end before it."""
        last, notes = last_entry_number(transaction.sql), FOLLOWED.within(transaction)
        self._done = self._noted = min(last, notes.get(NOTE, last))
        if notes.get(NOTE) != self._done:
            notes[NOTE] = self._done

    async def catch_up(self, adjusted_at: Sequence[int]) -> bool:
        """Returns whether there was work. `adjusted_at` is where the Keeper's adjustments fall, in order."""
        last, worked = await self._store.journal.last_number(), False
        while self._done < last:
            upto = min(last, self._done + ENTRIES_AT_ONCE)
            causes = {}
            for duel in await self._store.read(partial(duels_answered, self._done, upto, MARK)):
                try:
                    causes[duel] = cause_of(await self._store.read(partial(answers_of, duel)), adjusted_at)
                except Exception as fault:  # noqa: BLE001  One broken game must not hold up the rest.
                    log.error("The game %s cannot be replayed, so it changes nobody. %s", duel, fault)
            if causes or upto >= self._noted + ENTRIES_AT_ONCE:
                await self._store.transact(partial(self._save, causes, upto))
            self._done, worked = upto, worked or bool(causes)
        return worked

    def _save(self, causes: dict[str, Cause], upto: int, transaction: Transaction) -> None:
        notes, stored = FOLLOWED.within(transaction), CAUSES.within(transaction)
        self._noted = notes.get(NOTE, 0)
        if self._noted >= upto:
            return  # Another process has been quicker.
        for duel, cause in causes.items():
            old = stored.get(duel)
            if cause.changes != (old.changes if old else ()):
                stored[duel] = cause.model_copy(update={"struck_out": bool(old and old.struck_out)})
        if transaction.changed or upto >= self._noted + ENTRIES_AT_ONCE:
            notes[NOTE] = self._noted = upto


def cause_of(entries: Sequence[NumberedEntry], adjusted_at: Sequence[int]) -> Cause:
    """A game is cut at each adjustment that was made while it ran, so that each falls in its right place.

    A corrected answer keeps the place where it was first given.
    """
    start = entries[0]
    first_given: dict[str, int] = {}
    for it in entries:
        if isinstance(it.entry, Given):
            first_given.setdefault(it.entry.answer.key, it.number)
    record = DuelRecord(start.duel, [it.entry for it in entries])
    parts: dict[int, list[int]] = {}
    for number in first_given.values():
        parts.setdefault(bisect_left(adjusted_at, number), []).append(number)
    changes: list[StateChange] = []
    earlier: dict[str, dict[str, Any]] = {}
    for numbers in parts.values():
        answers = {key: it.value for key, it in record.answers.items() if first_given[key] <= numbers[-1]}
        scene = _scene_after(record.started, answers)
        changes += _changes(scene, earlier, numbers[0])
    others = [card.name for card in scene.cards]
    if len(others) > MOST_NAMED:
        others[MOST_NAMED - 1 :] = [f"{len(others) - MOST_NAMED + 1} others"]
    reason = scene.heading if len(others) < 2 else f"{catalogue.find(start.game).title} {listed(others)}"
    return Cause(reason=reason, written=start.written, changes=tuple(changes))


def _scene_after(started: Started, answers: dict[str, Any]) -> Scene:
    game = catalogue.find(started.game).from_journal(started.setup)
    replay(game, answers)
    return game.scene()


def _changes(scene: Scene, earlier: dict[str, dict[str, Any]], at: int) -> Iterator[StateChange]:
    """Since `earlier`, which it brings up to date."""
    for card in scene.cards:
        if card.lasting.get("character"):
            change = difference(card.lasting["before"] | earlier.get(card.name, {}), card.lasting, at)
            earlier[card.name] = card.lasting
            if not change.empty:
                yield change
