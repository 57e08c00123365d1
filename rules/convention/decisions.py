"""What the organiser has decided, as of now: the few facts that are kept in memory."""

from collections.abc import Iterable
from typing import TypeVar

from rules.convention.bracket import Match, rounds_of
from rules.wire.hall import Alias, Body, Bracket, Fact, HallEvent, MatchCall, Mode, Person, Ruling

FIRST_EVENT = "first"
ONLY = ""  # The key of the event and of the bracket.

Kind = TypeVar("Kind", bound=Body)


class Decisions:
    def __init__(self, facts: Iterable[Fact] = ()) -> None:
        self._facts = list(facts)
        self.aliases = {who: alias for who, alias in self._of(Alias).items() if alias.name}
        self.modes = {table: it.mode for table, it in self._of(Mode).items() if it.mode != "gone"}
        self.event = self._of(HallEvent).get(ONLY, HallEvent(id=FIRST_EVENT)).id
        self.bracket = self._of(Bracket).get(ONLY)
        self.rounds = rounds_of(self.bracket, self._of(MatchCall), self._of(Ruling)) if self.bracket else []
        self.matches = {match.key: match for matches in self.rounds for match in matches}
        self.called = {it.table: it for it in reversed(self.matches.values()) if it.due and it.table}

    def _of(self, kind: type[Kind]) -> dict[str, Kind]:
        return {fact.key: fact.body for fact in self._facts if isinstance(fact.body, kind)}

    def walk_up(self, table: str) -> bool:
        return self.modes.get(table) == "walk-up"

    def name_of(self, who: str, given: str) -> str:
        return (self.aliases[who].name if who in self.aliases else None) or given

    def shown(self, person: Person) -> Person:
        """Every name goes through here, or through `name_of`, on its way to a page or a duel."""
        return Person(who=person.who, name=self.name_of(person.who, person.name))

    def match_at(self, table: str, key: str, call: MatchCall) -> Match | None:
        """That match, unless it has since been overruled, redrawn or sent elsewhere."""
        match = self.matches.get(key)
        return (
            match
            if match and (match.bracket, match.pair, match.table) == (call.bracket, call.pair, table)
            else None
        )
