"""What a duel adds to the hall's facts."""

from rules.convention.decisions import Decisions
from rules.convention.walk_up.queue import Matchup
from rules.wire.hall import Body, DuelResult, Mark
from rules.wire.public import Duel

QUICKEST_EAR_MS = 100  # A slam sooner after the bell was a lucky guess, as athletics also holds.


def facts_of(duel: Duel, matchup: Matchup, table: str, decisions: Decisions) -> list[tuple[str, Body]]:
    """They follow from the duel as it stands, so an undo or a correction just gives others."""
    winners = duel.outcome.winners if duel.outcome else ()
    marks = tuple(
        Mark(
            who=it.visitor.who, name=it.visitor.name, won=it.name in winners, draw_ms=_fastest(duel, it.name)
        )
        for it in matchup.places
        if it.visitor and duel.outcome
    )
    facts: list[tuple[str, Body]] = [(duel.id, DuelResult(event=matchup.event, day=matchup.day, marks=marks))]
    if matchup.match and (match := decisions.match_at(table, *matchup.match)):
        facts.append((match.key, match.call(table, next((mark.who for mark in marks if mark.won), None))))
    return facts


def _fastest(duel: Duel, name: str) -> tuple[float, float] | None:
    draws = [
        (round(slam.earliest_ms - verdict.bell_ms, 3), round(slam.latest_ms - verdict.bell_ms, 3))
        for verdict in (answer.verdict for answer in duel.answers)
        if verdict and verdict.bell_ms is not None and name not in verdict.false_starts
        for slam in verdict.slams
        if slam.who == name
    ]
    honest = [(earliest, latest) for earliest, latest in draws if earliest >= 0 and latest >= QUICKEST_EAR_MS]
    return min(honest, key=lambda draw: draw[1], default=None)
