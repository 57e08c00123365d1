"""A knockout, worked out afresh from its entrants, the tables' results and the organiser's rulings."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from rules.convention.names import digest
from rules.wire.hall import Bracket, MatchCall, Person, Ruling


@dataclass(frozen=True, slots=True)
class Match:
    """One place in the bracket, as it stands. Its methods make the facts that move it on."""

    bracket: str
    key: str  # Its round and place, from one.
    sides: tuple[Person | None, Person | None]  # None for a bye, or until an earlier match is settled.
    winner: Person | None = None
    bye: bool = False
    table: str | None = None
    missed: bool = False
    unsure: bool = False
    walkover: bool = False
    overruled: bool = False
    replays: int = 0

    @property
    def people(self) -> tuple[Person, ...]:
        return tuple(side for side in self.sides if side)

    @property
    def pair(self) -> tuple[str, ...]:
        return tuple(side.who for side in self.people)

    @property
    def due(self) -> bool:
        return len(self.people) == 2 and self.winner is None and not self.missed

    @property
    def result_key(self) -> str:
        """Every duel played for this place stores its result here, so only the last one scores."""
        return digest(f"{self.bracket} {self.key}")

    def call(self, table: str | None, winner: str | None = None) -> MatchCall:
        one, other = self.pair
        return MatchCall(
            bracket=self.bracket, pair=(one, other), replays=self.replays, table=table, winner=winner
        )

    def walkover_for(self, winner: str) -> MatchCall:
        return self.call(self.table, winner).model_copy(update={"walkover": True})

    def left_to_organiser(self, somebody_came: bool) -> MatchCall:
        return self.call(self.table).model_copy(update={"missed": True, "unsure": somebody_came})

    def ruling(self, winner: str | None) -> Ruling:
        one, other = self.pair
        return Ruling(bracket=self.bracket, pair=(one, other), replays=self.replays, winner=winner)


def rounds_of(
    bracket: Bracket, calls: Mapping[str, MatchCall], rulings: Mapping[str, Ruling]
) -> list[list[Match]]:
    """The top seeds get the byes, and meet as late as they can."""
    seeds = [0]
    while len(seeds) < len(bracket.entrants):
        seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) - 1 - seed)]
    still_in = [bracket.entrants[seed] if seed < len(bracket.entrants) else None for seed in seeds]
    rounds: list[list[Match]] = []
    while len(still_in) > 1:
        matches = []
        for place, sides in enumerate(zip(still_in[::2], still_in[1::2], strict=True), 1):
            match = Match(bracket.id, f"{len(rounds) + 1}-{place}", sides)
            if not rounds and None in sides:
                matches.append(replace(match, winner=sides[0], bye=True))
            else:
                matches.append(_settled(match, calls.get(match.key), rulings.get(match.key)))
        rounds.append(matches)
        still_in = [match.winner for match in matches]
    return rounds


def _settled(match: Match, call: MatchCall | None, ruling: Ruling | None) -> Match:
    sides = {side.who: side for side in match.people}
    if ruling and ruling.bracket == match.bracket:
        match = replace(match, replays=ruling.replays)
        if ruling.pair == match.pair and ruling.winner in sides:
            return replace(match, winner=sides[ruling.winner], overruled=True)
    if call is None or (call.bracket, call.pair, call.replays) != (match.bracket, match.pair, match.replays):
        return match
    return replace(
        match,
        winner=sides.get(call.winner or ""),
        table=call.table,
        missed=call.missed,
        unsure=call.unsure,
        walkover=call.walkover,
    )
