import pytest

from support.console import client
from support.served import Venue

GARY = {"name": "Gary", "dex": 14, "siz": 13, "hp": 12, "luck": 30, "sanity": 60, "handgun": 65, "rifle": 25}
GARY |= {"gun": ".38 revolver", "skills": {"spot hidden": 55, "Climb": 40}}


@pytest.fixture
def venue(tmp_path):
    with Venue(tmp_path) as venue:
        venue.until(lambda: len(venue.referee.seats.seats) == 2)
        yield venue


@pytest.fixture
def keeper(venue):
    """Gary has the first seat, and Ed the second. A camera reads their dice."""
    with client(venue, venue.keeper_url) as keeper:
        keeper.post("keeper/roster", json={"items": [GARY, GARY | {"name": "Ed"}]}).raise_for_status()
        for name, seat in zip(("Gary", "Ed"), venue.seats, strict=True):
            seating = {"name": name, "seat": seat.id, "dice": "camera"}
            keeper.post("keeper/rolls/roller", json=seating).raise_for_status()
        yield keeper


@pytest.fixture
def throw(venue):
    """Throws at a seat once it is asked, and waits for the referee to take the dice."""

    def throw(seat, *values, **more):
        venue.until(lambda: seat.ask)
        asked = seat.ask
        venue.call(lambda: seat.lift(*values, **more))
        venue.until(lambda: seat.ask != asked)

    return throw
