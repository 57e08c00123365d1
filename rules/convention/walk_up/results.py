"""What a duel adds to the hall's facts."""

from rules.convention.decisions import Decisions
from rules.convention.walk_up import entrants
from rules.convention.walk_up.queue import Matchup
from rules.wire.hall import Body, DuelResult, Mark
from rules.wire.public import Duel

FASTEST_REACTION_MS = 100  # A slam sooner after the bell was a lucky guess, as athletics also holds.


def facts_of(duel: Duel, matchup: Matchup, decisions: Decisions) -> list[tuple[str, Body]]:
    """They follow from the duel as it stands, so an undo, a correction or a restart states them afresh."""
    key, result = matchup.result_key or duel.id, _result(duel, matchup)
    if matchup.match is None:
        return [(key, result)]
    match = decisions.standing_match(*matchup.match)
    if match is None or (duel.outcome is None and (match.walkover or match.missed)):
        return []  # The match has been taken out of this duel's hands.
    if duel.outcome and not entrants.played_by_two(matchup, duel):
        unscored = result.model_copy(update={"marks": ()})
        return [(key, unscored), (match.key, match.left_to_organiser(somebody_came=True))]
    winner = next((mark.who for mark in result.marks if mark.won), None)
    return [(key, result), (match.key, match.call(match.table, winner))]


def _result(duel: Duel, matchup: Matchup) -> DuelResult:
    marks = []
    for place in matchup.places:
        if duel.outcome and (visitor := place.visitor):
            won, draw_ms = place.name in duel.outcome.winners, _fastest(duel, place.name)
            marks.append(Mark(who=visitor.who, name=visitor.name, won=won, draw_ms=draw_ms))
    return DuelResult(event=matchup.event, day=matchup.day, marks=tuple(marks))


def _fastest(duel: Duel, name: str) -> tuple[float, float] | None:
    draws = [
        (round(slam.earliest_ms - verdict.bell_ms, 3), round(slam.latest_ms - verdict.bell_ms, 3))
        for verdict in (answer.verdict for answer in duel.answers)
        if verdict and verdict.bell_ms is not None and name not in verdict.false_starts
        for slam in verdict.slams
        if slam.who == name
    ]
    honest = [
        (earliest, latest) for earliest, latest in draws if earliest >= 0 and latest >= FASTEST_REACTION_MS
    ]
    return min(honest, key=lambda draw: draw[1], default=None)
