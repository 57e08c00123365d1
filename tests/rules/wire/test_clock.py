from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.wire.clock import ClockBound

delays = st.floats(0, 0.5)


@given(
    st.floats(-1e6, 1e6), st.floats(-95e-6, 95e-6), st.lists(st.tuples(delays, delays), min_size=1), delays
)
def test_the_bound_holds_the_truth_however_lopsided_the_delays(offset, drift, trips, idle):
    def theirs(ours):
        return ours * (1 + drift) + offset

    bound = ClockBound()
    for n, (out, back) in enumerate(trips):
        bound.add(n / 4, theirs(n / 4 + out), n / 4 + out + back)
    for ours in (0, len(trips) / 4 + idle * 100):
        earliest, latest = bound.to_ours(theirs(ours))
        assert earliest - 1e-8 <= ours <= latest + 1e-8
        assert earliest - 1e-8 <= bound.best_guess(theirs(ours)) <= latest + 1e-8
        assert bound.to_theirs(ours) >= theirs(ours) - 1e-8


def test_the_best_trip_each_way_sets_the_width():
    bound = ClockBound()
    bound.add(0.0, 50.001, 0.101)
    bound.add(0.2, 50.300, 0.302)
    assert bound.width == pytest.approx(0.003, abs=1e-4)


def test_a_clock_that_jumps_starts_a_new_bound():
    bound = ClockBound()
    bound.add(0.0, 50.001, 0.002)
    bound.add(1.0, 61.001, 1.002)
    assert bound.to_ours(62.0).middle == pytest.approx(2.0, abs=1e-4)


def test_the_guess_follows_the_drift_through_a_silence():
    bound, jitter = ClockBound(), Random(0)
    for sent in (n / 4 for n in range(360)):
        there = sent + 0.002 + jitter.expovariate(500)
        bound.add(sent, there * (1 + 60e-6), there + 0.002 + jitter.expovariate(500))
    assert bound.best_guess(120 * (1 + 60e-6)) == pytest.approx(120, abs=3e-4)
    assert abs(bound.to_ours(120 * (1 + 60e-6)).middle - 120) > 1e-3
