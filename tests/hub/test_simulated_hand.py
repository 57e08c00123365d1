"""The simulated hand moves a cup as a person would."""

import asyncio
from random import Random

from hub.sim.rig import SimRig
from rules.games.asks import PERCENTILE


def test_a_slammed_cup_stays_down_for_long_enough_to_be_a_slam():
    hand = SimRig(["cup"], Random(0), cameras=False).hands["cup"]
    landed = hand.slam(asyncio.run(hand.roll(PERCENTILE, Random(0))))
    assert hand.lift() - landed > 0.2
