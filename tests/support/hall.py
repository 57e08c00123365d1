"""Results for the hall's tests, and visitors for a served table."""

from contextlib import contextmanager

from rules.convention.people import People
from rules.referee.settings import RefereeLimits
from rules.wire.hall import DuelResult, Mark
from support.console import client
from support.served import Venue

DAY = "1881-10-26"
QUICK_BELL = RefereeLimits(bell_s=(0.3, 0.3), telling_s=0)

person = People({}).named


def result(winner, loser, draw_ms=None, day=DAY, event="first"):
    won = Mark(**dict(person(winner)), won=True, draw_ms=draw_ms)
    return DuelResult(event=event, day=day, marks=(won, Mark(**dict(person(loser)), won=False)))


@contextmanager
def walk_up_venue(folder, **options):
    """A served walk-up table that never pauses between duels, nor gives up on a slow test."""
    with Venue(folder, walk_up=True, referee_limits=QUICK_BELL, **options) as venue:
        brisk = {"after_practice_s": 0, "after_duel_s": 0.4, "between_pairs_s": 0, "heartbeat_s": 0.1}
        patient = dict.fromkeys(("rival_s", "entrants_s", "step_up_s", "idle_s"), 999)
        for name, seconds in (brisk | patient).items():
            setattr(venue.site.hall.waits, name, seconds)
        venue.until(lambda: len(venue.referee.seats.seats) == len(venue.seats))
        yield venue


@contextmanager
def visitor(venue, name=None):
    """A phone that has scanned the code and, given a name, joined."""
    with client(venue, f"{venue.stage_url}queue") as phone:
        if name is not None:
            phone.post("queue/place", json={"name": name}).raise_for_status()
        yield phone
