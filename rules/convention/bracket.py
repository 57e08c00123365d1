"""A knockout, worked out afresh from its entrants, the tables' results and the organiser's rulings."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from rules.wire.hall import Bracket, MatchCall, Person, Ruling


@dataclass(frozen=True, slots=True)
class Match:
    bracket: str
    key: str  # Its round and place, from one.
    sides: tuple[Person | None, Person | None]  # None for a bye, or until an earlier match is settled.
    winner: Person | None = None
    bye: bool = False
    table: str | None = None
    missed: bool = False
    overruled: bool = False

    @property
    def people(self) -> tuple[Person, ...]:
        return tuple(side for side in self.sides if side)

    @property
    def pair(self) -> tuple[str, ...]:
        return tuple(side.who for side in self.people)

    @property
    def due(self) -> bool:
        return len(self.people) == 2 and self.winner is None and not self.missed

    def call(self, table: str | None, winner: str | None = None, missed: bool = False) -> MatchCall:
        one, other = self.pair
        return MatchCall(bracket=self.bracket, pair=(one, other), table=table, winner=winner, missed=missed)

    def ruling(self, winner: str | None) -> Ruling:
        one, other = self.pair
        return Ruling(bracket=self.bracket, pair=(one, other), winner=winner)


def rounds_of(
    bracket: Bracket, calls: Mapping[str, MatchCall], rulings: Mapping[str, Ruling]
) -> list[list[Match]]:
    """The top seeds get the byes, and meet as late as they can."""
    seeds = [0]
    while len(seeds) < len(bracket.entrants):
        seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) - 1 - seed)]
    left = [bracket.entrants[seed] if seed < len(bracket.entrants) else None for seed in seeds]
    rounds: list[list[Match]] = []
    while len(left) > 1:
        matches = []
        for place, sides in enumerate(zip(left[::2], left[1::2], strict=True), 1):
            match = Match(bracket.id, f"{len(rounds) + 1}-{place}", sides)
            if not rounds and None in sides:
                matches.append(replace(match, winner=sides[0], bye=True))
            else:
                matches.append(_settled(match, calls.get(match.key), rulings.get(match.key)))
        rounds.append(matches)
        left = [match.winner for match in matches]
    return rounds


def _settled(match: Match, call: MatchCall | None, ruling: Ruling | None) -> Match:
    named = {side.who: side for side in match.people}
    if ruling and (ruling.bracket, ruling.pair) == (match.bracket, match.pair) and ruling.winner in named:
        return replace(match, winner=named[ruling.winner], overruled=True)
    if call and (call.bracket, call.pair) == (match.bracket, match.pair):
        return replace(match, winner=named.get(call.winner or ""), table=call.table, missed=call.missed)
    return match
