"""The firmware's protocol code at a Pico's pace, against the hub's, on a simulated clock."""

import pytest

from firmware_bridge import Slam, Switch
from support.slow_pico import CHATTERS, chatter, known_after


@pytest.mark.parametrize("name", CHATTERS)
def test_chatter_does_not_hold_up_the_slam(name):
    slam, known_ms = known_after(CHATTERS[name])
    assert slam == Slam(0.0)
    assert known_ms < 60


def test_a_storm_that_starves_the_main_loop_keeps_its_first_edge():
    slam, known_ms = known_after(chatter(Switch.CONTACT, 1001, gap_us=40))
    assert slam == Slam(0.0)
    assert known_ms < 150
