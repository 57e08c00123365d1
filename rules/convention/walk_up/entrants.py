"""Who has come for a match.

A rattled cup shows that somebody is there, but not who: anyone may pick up the wrong one. Only a check-in
names a person, so only somebody who has checked in can be given a walkover. Any doubt goes to the organiser.
"""

from collections.abc import Sequence

from rules.convention.bracket import Match
from rules.convention.walk_up import seating
from rules.convention.walk_up.queue import Attendance, Matchup, Place, Visitor
from rules.wire.hall import MatchCall
from rules.wire.public import Duel, SeatState


def as_visitors(match: Match, attendance: Attendance, cups: Sequence[SeatState]) -> list[Visitor]:
    """Where there are cups for both, each has one by their side of the bracket, whoever checks in first."""
    pair = [attendance.checked_in.get(it.who) or Visitor(who=it.who, name=it.name) for it in match.people]
    if len(cups) < 2:
        return pair
    return [visitor.model_copy(update={"cup": cup.id}) for visitor, cup in zip(pair, cups, strict=False)]


def note_rattles(attendance: Attendance, pair: Sequence[Visitor], cups: Sequence[SeatState]) -> None:
    owners = {cup.id: who for who, cup in seating.hand_out(cups, pair).items()}
    for cup in cups:
        # A spare cup could be in the hand of either.
        for who in [owners[cup.id]] if cup.id in owners else [it.who for it in pair]:
            if cup.rattling and who not in attendance.rattled:
                attendance.rattled.append(who)


def both_here(attendance: Attendance, pair: Sequence[Visitor], cups: Sequence[SeatState], late: bool) -> bool:
    """A cup with no tilt switch cannot be heard to rattle, so once the wait is over the duel tries it."""
    if len(seating.next_pair(pair, len(cups))) < 2:
        return False
    given = seating.hand_out(cups, pair)
    return len(attendance.checked_in) == 2 or all(
        who in attendance.rattled or (late and "tilt" not in cup.sensors) for who, cup in given.items()
    )


def after_waiting(match: Match, attendance: Attendance) -> MatchCall:
    """What becomes of a match that has not begun in time."""
    seen = {*attendance.checked_in, *attendance.rattled}
    if len(seen) == 1 and attendance.checked_in:
        return match.walkover_for(seen.pop())
    return match.left_to_organiser(somebody_came=bool(seen))


def after_stalling(match: Match, stayed: Sequence[Place]) -> MatchCall:
    """What becomes of a match in which somebody has stopped playing. Only a phone shows who has not."""
    if len(stayed) == 1 and stayed[0].on_phone and stayed[0].visitor:
        return match.walkover_for(stayed[0].visitor.who)
    return match.left_to_organiser(somebody_came=True)


def played_by_two(matchup: Matchup, duel: Duel) -> bool:
    """False if one person may have rattled both cups, and then played with the absent one's."""
    verdicts = [answer.verdict for answer in duel.answers if answer.race]
    if all(place.on_phone for place in matchup.places) or None in verdicts:  # None: the Keeper ruled on it.
        return True
    slammed = {who for it in verdicts if it for who in (*it.false_starts, *(slam.who for slam in it.slams))}
    return all(place.name in slammed for place in matchup.places)
