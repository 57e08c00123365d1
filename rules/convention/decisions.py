"""Every fact but the results. They are few, so they are kept in memory."""

from collections.abc import Iterable
from typing import TypeVar

from rules.convention.bracket import Match, rounds_of
from rules.convention.names import digest
from rules.convention.people import People
from rules.wire.hall import Alias, Body, Bracket, Fact, HallEvent, MatchCall, Mode, Ruling

FIRST_EVENT = "first"
CODE_DIGITS = 6
SOLE_KEY = ""  # There is one event and one bracket at a time.

Kind = TypeVar("Kind", bound=Body)


class Decisions:
    """How the hall stands: its event, its people, its open tables and its bracket. It never changes."""

    def __init__(self, facts: Iterable[Fact] = ()) -> None:
        self._facts = list(facts)
        self.event = self._of(HallEvent).get(SOLE_KEY, HallEvent(id=FIRST_EVENT)).id
        self.people = People(self._of(Alias))
        self.modes = {table: it for table, it in self._of(Mode).items() if it.mode != "gone"}
        self.bracket = self._of(Bracket).get(SOLE_KEY)
        self.rounds = rounds_of(self.bracket, self._of(MatchCall), self._of(Ruling)) if self.bracket else []
        self.matches = {match.key: match for matches in self.rounds for match in matches}
        self.champion = self.rounds[-1][0].winner if self.rounds else None
        # The match that each open table is to play, and the table that each of those entrants is to go to.
        self.called = {
            match.table: match
            for match in reversed(self.matches.values())
            if match.due and match.table and self.walk_up(match.table)
        }
        self.called_to = {who: table for table, match in self.called.items() for who in match.pair}
        # What a phone must give to be believed as an entrant, by `who`. No page is told the bracket's id.
        self.check_in_codes = (
            {it.who: _code(self.bracket.id, it.who) for it in self.bracket.entrants}
            if self.bracket and not self.champion
            else {}
        )

    def _of(self, kind: type[Kind]) -> dict[str, Kind]:
        return {fact.key: fact.body for fact in self._facts if isinstance(fact.body, kind)}

    def walk_up(self, table: str) -> bool:
        return table in self.modes and self.modes[table].mode == "walk-up"

    def standing_match(self, key: str, call: MatchCall) -> Match | None:
        """The match that was so called, unless it has since been overruled, replayed, redrawn or moved."""
        match = self.matches.get(key)
        return match if match and match.table and match.call(match.table) == call else None


def _code(bracket: str, who: str) -> str:
    return str(int(digest(f"{bracket} {who}"), 16))[-CODE_DIGITS:]
