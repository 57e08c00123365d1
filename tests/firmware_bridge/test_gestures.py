from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firmware_bridge import (
    Booted,
    Complete,
    Edge,
    GestureSettings,
    Lift,
    Rattle,
    Recogniser,
    Slam,
    Switch,
    Upright,
)
from hub.sim import motions


def rim(ms, closed=True, slack=0.0):
    return Edge(Switch.CONTACT, closed, ms / 1000, slack)


def ball(ms, closed=True):
    return Edge(Switch.TILT, closed, ms / 1000)


def cup(contact=False, tilt=True, **settings):
    """By default inverted, and in the air."""
    recogniser = Recogniser(GestureSettings(**settings))
    recogniser.feed(Booted("boot", -2.0, contact, tilt))
    return recogniser


def feed(recogniser, edges, until_ms=2000):
    return [gesture for event in [*edges, Complete(until_ms / 1000)] for gesture in recogniser.feed(event)]


def slams(gestures):
    return [gesture for gesture in gestures if isinstance(gesture, Slam)]


def test_ten_thousand_rattles_feints_thumps_and_palms_give_no_slam():
    rng = Random(20)
    for model in (motions.rattle, motions.feint, motions.thump, motions.palm) * 2500:
        motion = model(rng)
        assert not slams(feed(cup(tilt=False), motion.edges, 1000 * motion.end + 500)), model.__name__


def test_ten_thousand_bouncing_tilted_slams_are_caught_soon_and_timed_from_the_first_edge():
    rng, caught_by = Random(21), {40: 0, 58: 0}
    for _ in range(10_000):
        recogniser = cup(tilt=False)
        gestures = feed(recogniser, motions.slam(rng).edges, 0)
        for ms in caught_by:
            gestures += feed(recogniser, [], ms)
            caught_by[ms] += bool(slams(gestures))
        gestures += feed(recogniser, [])
        assert [gesture for gesture in gestures if isinstance(gesture, Slam | Lift)] == [Slam(0.0)]
    assert caught_by[40] > 7000
    assert caught_by[58] > 9900


@pytest.mark.parametrize("brisk", [False, True])
def test_every_rattle_is_heard_and_ends_upright(brisk):
    rng = Random(22)
    for _ in range(300):
        recogniser = cup(tilt=False)
        gestures = feed(recogniser, motions.rattle(rng, brisk).edges, 4000)
        assert Rattle in map(type, gestures)
        assert recogniser.upright


def test_a_flip_or_a_thump_is_no_rattle():
    rng = Random(23)
    for model in (motions.slam, motions.thump, motions.feint) * 200:
        assert Rattle not in map(type, feed(cup(tilt=False), model(rng).edges))


def test_every_lift_is_heard_once_and_the_cup_can_slam_again():
    rng, recogniser = Random(24), cup(tilt=False)
    for start in range(0, 600, 2):
        edges = [*motions.slam(rng).at(start).edges, *motions.lift(rng).at(start + 0.5).edges]
        gestures = feed(recogniser, edges, (start + 1.5) * 1000)
        slam, lift = (gesture for gesture in gestures if isinstance(gesture, Slam | Lift))
        assert slam == Slam(start)
        assert start + 0.5 <= lift.at < start + 0.66


def test_a_finger_held_on_the_rim_through_the_slam_is_never_timed_as_one():
    rng = Random(25)
    for _ in range(300):
        recogniser = cup(tilt=False)
        assert not slams(feed(recogniser, motions.finger_slam(rng).edges))
        assert recogniser.touching


def test_a_cup_that_boots_face_down_has_not_slammed():
    recogniser = cup(contact=True)
    assert feed(recogniser, [rim(0, False), rim(1)]) == []
    assert feed(recogniser, [rim(3000, False), rim(4000)], 5000) == [Slam(4.0)]


def test_time_passes_only_when_the_cup_is_complete():
    recogniser = cup()
    assert recogniser.feed(rim(0)) == recogniser.feed(ball(500, False)) == []
    assert feed(recogniser, [], 29) == []
    assert (recogniser.complete_until, recogniser.deadline) == (0.0, pytest.approx(0.030))
    assert feed(recogniser, [], 31) == [Slam(0.0)]
    assert recogniser.complete_until == 0.031


def test_a_graze_holds_back_completeness_only_until_it_is_surely_over():
    recogniser = cup()
    feed(recogniser, [rim(0), rim(5, False)], 34)
    assert recogniser.complete_until == 0.0
    feed(recogniser, [], 36)
    assert (recogniser.complete_until, recogniser.deadline) == (0.036, None)
    assert feed(recogniser, [rim(40)]) == [Slam(0.040)]


def test_a_first_edge_that_was_read_as_open_still_times_the_slam():
    assert feed(cup(), [rim(0, False), rim(1), rim(2), rim(3)]) == [Slam(0.0)]


def test_a_slam_whose_stamp_was_lost_says_how_early_it_may_be():
    recogniser = cup()
    feed(recogniser, [rim(50, slack=0.04)], 60)
    assert recogniser.complete_until == pytest.approx(0.010)
    assert feed(recogniser, []) == [Slam(0.05, 0.04)]


def test_a_long_string_of_blips_does_not_swallow_the_slam_that_ends_it():
    blips = [edge for ms in range(0, 140, 20) for edge in (rim(ms), rim(ms + 1, False))]
    assert feed(cup(), [*blips, rim(140)]) == [Slam(0.140)]


def test_with_no_tilt_switch_any_lasting_closure_is_a_slam():
    recogniser = cup(tilt=None)
    edges = [rim(0), rim(10, False), rim(200), ball(210, False), rim(900, False)]
    assert feed(recogniser, edges) == [Slam(0.2), Lift(0.9)]
    assert not recogniser.has_tilt


def test_both_polarities_can_be_reversed():
    recogniser = cup(True, True, contact_closed_when="released", tilt_closed_when="upright")
    edges = [ball(-100, False), rim(0, False), rim(500)]
    assert feed(recogniser, edges) == [Upright(-1.9), Slam(0.0), Lift(0.5)]


def test_a_reboot_forgets_a_closure_in_progress():
    recogniser = cup()
    feed(recogniser, [rim(0)], 10)
    assert feed(recogniser, [Booted("again", 0.0, True, True)]) == []


@given(
    st.lists(
        st.tuples(st.sampled_from(Switch), st.booleans(), st.integers(1, 80), st.booleans()), max_size=40
    )
)
def test_reports_change_no_gesture_and_no_slam_is_timed_before_a_claim_of_completeness(steps):
    reported, edges, gestures, ms = cup(), [], [], 0.0
    for switch, closed, wait, report in steps:
        ms += wait + 0.013  # Keeps edges off the deadlines themselves, where rounding would choose.
        edges.append(Edge(switch, closed, ms / 1000))
        reported.feed(edges[-1])
        if report:
            claimed = reported.complete_until
            gestures += (news := feed(reported, [], ms))
            assert all(slam.at >= claimed for slam in slams(news))
            assert claimed <= reported.complete_until <= ms / 1000
    assert gestures + feed(reported, [], 9000) == feed(cup(), reversed(edges), 9000)


def test_contacts_that_chatter_count_as_pressed_but_a_train_of_spikes_does_not():
    assert slams(feed(cup(), [rim(ms, ms % 2 == 0) for ms in range(33)], 32)) == [Slam(0.0)]
    spikes = [edge for ms in range(500) for edge in (rim(ms), rim(ms + 0.05, False))]
    assert slams(feed(cup(), spikes)) == []
