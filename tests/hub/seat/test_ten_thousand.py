"""Every modelled motion, thousands of times, through a seat with all its sensors."""

import itertools
import math
from random import Random

from firmware_bridge import Booted, Complete, Edge, Switch
from hub.seat.seat import Seat
from hub.sim import motions
from rules.wire.seats import Order
from support.seat import EXPOSURE_S, FRAME_S, seat_settings
from vision.watcher import Observation

TRIALS = 10_000
SETTINGS, DRAW = seat_settings(), Order(referee="ref", serial=1, seat="red", ask="draw", race=True)
NOT_SLAMS = (
    motions.rattle,
    motions.feint,
    motions.thump,
    motions.palm,
    motions.palm_mid_rattle,
    motions.set_down,
)
# Righted, and then three swings: the least that makes a cup ready.
READYING = [Edge(Switch.TILT, swing % 2 == 0, 0.15 + 0.03 * swing) for swing in range(6)]


def ready_seat():
    seat = Seat(SETTINGS, "boot", itertools.count(), 0.0)
    for event in (Booted("cup", 0.0, False, False), *READYING, Complete(0.5)):
        seat.hear_cup(event, 0.5)
    seat.see(Observation(0.49, 0.5, "bare"), 0.5)
    seat.follow(DRAW, 0.5)
    assert seat.watching
    return seat


def play(seat, motion, until, cover, cup_seen, rng):
    """Returns the seat's first news. The cup reports with each frame."""
    edges, now = list(reversed(motion.edges)), motion.start - rng.uniform(0, FRAME_S)
    while now < until:
        now += FRAME_S
        while edges and edges[-1].at <= now:
            seat.hear_cup(edges.pop(), now)
        look = Observation(
            now - EXPOSURE_S, now, "cup" if cup_seen[0] <= now - EXPOSURE_S / 2 < cup_seen[1] else cover
        )
        if news := seat.hear_cup(Complete(now), now) or seat.see(look, now):
            return news
    return None


def test_ten_thousand_other_motions_give_no_slam():
    rng = Random(1)
    for trial in range(TRIALS):
        seat, model = ready_seat(), NOT_SLAMS[trial % len(NOT_SLAMS)]
        motion, cover = model(rng), rng.choice(("bare", "bare", "hand"))
        motion = motion.at(0.6 - motion.start)
        # A feint dips so close to the plate that the camera takes it for landed.
        dips = rng.uniform(motion.start, motion.end - 0.1) if model is motions.feint else math.inf
        until = motion.end + (0.35 if cover == "hand" else 0.1)
        assert play(seat, motion, until, cover, (dips, dips + 0.1), rng) is None, trial
        assert seat.complete > until - 0.32, trial


def test_ten_thousand_slams_are_all_caught_and_timed_from_their_first_edge():
    rng = Random(2)
    for trial in range(TRIALS):
        seen = 1.0 + rng.uniform(-0.03, 0.015)  # On its way down or, if it is tilted, only once it is flat.
        news = play(ready_seat(), motions.slam(rng).at(1.0), 1.3, "bare", (seen, math.inf), rng)
        assert (news.earliest, news.latest, news.timed_by) == (1.0, 1.0, "switch"), trial
