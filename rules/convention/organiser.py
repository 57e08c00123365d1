"""What the organiser can do. Each change is checked here, and written as facts that reach every machine."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any, Literal

from rules.convention import names
from rules.convention.bracket import Match
from rules.convention.decisions import SOLE_KEY
from rules.convention.hall import Hall
from rules.convention.people import People
from rules.convention.walk_up.service import today
from rules.errors import RulesError
from rules.ids import fresh_id
from rules.wire.hall import MOST_ENTRANTS, Alias, Bracket, DuelResult, HallEvent, Mode, Person

_LIST_MARK = re.compile(r"^\s*(?:\d{1,3}(?:[.)]\s|\t)|[-*•]\s)")  # As in a pasted list of seeds.


class Organiser:
    """Changes the hall's tables, people, bracket and event."""

    def __init__(self, hall: Hall) -> None:
        self._hall, self._facts = hall, hall.facts

    @property
    def _people(self) -> People:
        return self._facts.decisions.people

    async def switch(self, tables: Collection[str], mode: Literal["keeper", "walk-up", "gone"]) -> None:
        if unknown := set(tables) - self._facts.decisions.modes.keys() - self._hall.tables.keys():
            raise RulesError(f"There is no table called {min(unknown)}.")
        await self._facts.write(*((table, Mode(mode=mode, by_organiser=True)) for table in set(tables)))

    async def find(self, typed: str) -> Person:
        return self._people.shown(await self._hall.person_named(typed))

    async def hide(self, person: Person) -> None:
        await self.rename(person, (await self._hall.register.newcomer()).name)

    async def rename(self, person: Person, typed: str, vacate: bool = False) -> None:
        """With `vacate`, their old name is free for somebody else. Otherwise it still leads to them."""
        name = names.tidy(typed)
        if await self._taken(self._people.named(name).who, person):
            raise RulesError(f"Somebody else is called {name}. Choose another name, or merge the two.")
        vacated = vacate or self._people.alias_of(person).vacated
        await self._facts.write(self._changed(person, name=name, vacated=vacated))

    async def restore(self, person: Person) -> None:
        """Undoes a merge or, if there is none, a change of name."""
        alias = self._people.alias_of(person)
        name = alias.name if alias.same_as and alias.name else alias.was
        if await self._taken(self._people.bearer_of(name), person):
            raise RulesError(f"Somebody else is called {name} now. Change that name first.")
        undone: dict[str, Any] = {"same_as": None} if alias.same_as else {"name": None, "vacated": False}
        await self._facts.write(self._changed(person, **undone))

    async def release(self, person: Person) -> None:
        """The next phone or kiosk to give their name has it, with its score."""
        await self._facts.write(self._changed(person, releases=self._people.alias_of(person).releases + 1))

    async def remove_from_queue(self, person: Person) -> None:
        await self._facts.write(self._changed(person, removals=self._people.removals(person.who) + 1))

    async def merge(self, person: Person, typed: str) -> None:
        """Makes them one with the person of that name. It is released, as it may have had two phones."""
        other = await self.find(typed)
        name = other.name
        if not await self._taken(other.who, person):
            raise RulesError(f"Nobody else is called {name}. Check the spelling, or change to it.")
        active = self._hall.active
        if person.who in active and other.who in active:
            raise RulesError("Both are in a queue, a duel or the bracket. Take one of them out first.")
        # The id that a queue or the bracket holds has to be the one that goes on.
        kept, gone = (person, other) if person.who in active else (other, person)
        changes: dict[str, Any] = {"name": name} if kept is person else {}
        await self._facts.write(
            self._changed(kept, releases=self._people.alias_of(kept).releases + 1, **changes),
            self._changed(gone, same_as=kept.who),
        )

    async def draw_bracket(self, lines: Iterable[str]) -> None:
        """With no names, it clears the bracket."""
        entrants = []
        for number, line in enumerate(lines, 1):
            name = _LIST_MARK.sub("", line).strip()
            try:
                entrants += [await self._hall.person_named(name)] if name else []
            except RulesError as fault:
                raise RulesError(f"Line {number}: {fault}") from None
        if len(entrants) == 1 or len(entrants) > MOST_ENTRANTS:
            raise RulesError(f"A bracket takes from 2 to {MOST_ENTRANTS} names, one on each line.")
        times = Counter(entrant.who for entrant in entrants)
        if twice := [self._people.shown(entrant).name for entrant in entrants if times[entrant.who] > 1]:
            raise RulesError(f"{twice[0]} is entered twice. Take one out, or tell them apart.")
        await self._facts.write(self._bracket_of(entrants))

    async def rule(self, key: str, pair: tuple[str, ...], winner: str | None) -> None:
        """With no winner, a ruling is taken back. `pair` is as the organiser saw it."""
        await self._facts.write((key, self._match(key, pair, winner).ruling(winner)))

    async def replay(self, key: str, pair: tuple[str, ...]) -> None:
        """The match goes back to wait for a table, and what it scored is taken off the boards."""
        match = self._match(key, pair)
        again = replace(match, replays=match.replays + 1)
        unscored = DuelResult(event=self._facts.decisions.event, day=today(), marks=())
        await self._facts.write(
            (key, again.ruling(None)), (key, again.call(None)), (match.result_key, unscored)
        )

    async def begin_event(self) -> None:
        """The old scores stay in the journal, and are no longer shown. Changed names stay, and merges end."""
        merged = (Person(who=who, name=it.was) for who, it in self._people.aliases.items() if it.same_as)
        await self._facts.write(
            (SOLE_KEY, HallEvent(id=fresh_id())),
            self._bracket_of([]),
            *(self._changed(person, same_as=None) for person in merged),
        )

    def _changed(self, person: Person, **changes: Any) -> tuple[str, Alias]:
        return person.who, self._people.alias_of(person).model_copy(update=changes)

    async def _taken(self, who: str, asker: Person) -> bool:
        """Whether `who` is a person in the hall, other than the asker."""
        alias = self._people.aliases.get(who)
        return who != asker.who and bool(
            (alias and alias.name) or who in self._hall.active or await self._facts.score_of(who)
        )

    def _bracket_of(self, entrants: Iterable[Person]) -> tuple[str, Bracket]:
        steward = min(self._hall.queue_services)
        return SOLE_KEY, Bracket(id=fresh_id(), steward=steward, entrants=tuple(entrants))

    def _match(self, key: str, pair: tuple[str, ...], winner: str | None = None) -> Match:
        match = self._facts.decisions.matches.get(key)
        if match is None or match.pair != pair or winner not in (None, *pair):
            raise RulesError("That match has changed. Look at the bracket again.")
        return match
