"""What counts as a slam, when it was, and how long a seat may swear that there has been none."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firmware_bridge import Connected, Lost, Switch
from hub.sim import motions
from support.seat import FRAME_S, Bench, dice


def the_slam(bench, landed, timed_by):
    (slam,) = bench.slams
    assert slam.timed_by == timed_by
    assert slam.earliest <= landed <= slam.latest
    assert bench.report.complete <= landed
    return slam


def test_a_seat_is_ready_once_its_deck_is_bare_and_its_cup_upright_and_rattled():
    bench = Bench()
    bench.show("cup", bench.do(motions.set_down), dice())
    bench.run(0.1)
    bench.ask()
    assert (bench.report.ready, bench.report.waiting_for) == (False, "lift the cup and clear the deck")
    bench.lift()
    assert (bench.report.ready, bench.report.waiting_for) == (False, "rattle the cup")
    assert bench.report.complete is None
    bench.do(motions.rattle)
    assert bench.report.ready
    assert bench.report.rattling


@pytest.mark.parametrize(("idle", "ready"), [(1, True), (4, False)])
def test_a_rattle_just_before_the_ask_counts(idle, ready):
    bench = Bench()
    bench.do(motions.rattle)
    bench.run(idle)
    bench.ask()
    assert bench.report.ready == ready


def test_a_slam_is_timed_from_its_first_edge():
    bench = Bench().arm()
    assert bench.report.complete > bench.now - 0.1
    slam = the_slam(bench, landed := bench.slam(), "switch")
    assert slam.earliest == slam.latest == landed


def test_a_slam_by_a_pico_is_bounded_on_the_hubs_clock():
    bench = Bench(usb=True).arm()
    slam = the_slam(bench, bench.slam(), "switch")
    assert slam.latest - slam.earliest == pytest.approx(0.001, abs=1e-4)
    assert bench.report.cup_bound_ms == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("seed", range(5))
def test_a_finger_on_the_rim_leaves_the_timing_to_the_frames(seed):
    bench = Bench(seed).arm()
    slam = the_slam(bench, bench.slam(model=motions.finger_slam), "frames")
    assert slam.latest - slam.earliest < 3 * FRAME_S


@pytest.mark.parametrize("seed", range(5))
def test_a_dead_switch_leaves_the_timing_to_the_frames(seed):
    bench = Bench(seed).arm()
    bench.dead.add(Switch.CONTACT)
    the_slam(bench, bench.slam(), "frames")


@pytest.mark.parametrize("seed", range(8))
def test_a_cup_that_bounces_out_of_sight_is_never_timed_late(seed):
    bench = Bench(seed).arm()
    landed = bench.start(motions.slam)
    for after, cover in ((0, "cup"), (0.008, "bare"), (0.05, "cup")):
        bench.show(cover, landed + after)
    bench.run(1)
    (slam,) = bench.slams
    assert slam.earliest <= landed <= slam.latest


def test_a_cup_taken_for_a_hand_at_first_is_never_timed_late():
    bench = Bench().arm()
    landed = bench.start(motions.slam)
    bench.show("hand", landed)
    bench.show("cup", landed + 0.2)
    bench.run(1)
    the_slam(bench, landed, "frames")


def test_a_cup_that_slides_onto_the_deck_lands_when_it_gets_there():
    bench = Bench().arm()
    arrived = bench.start(motions.slam) + 0.4
    bench.show("cup", arrived)
    bench.run(1.2)
    the_slam(bench, arrived, "frames")


def test_a_cup_on_the_wrong_deck_is_nobodys_slam():
    owner, neighbour = Bench().arm(), Bench().arm()
    owner.do(motions.slam)
    neighbour.show("cup", neighbour.now, dice())
    owner.run(1)
    neighbour.run(1)
    assert owner.slams == neighbour.slams == []
    assert owner.report.complete > owner.now - 0.1
    assert "Another cup" in neighbour.report.faults[0]
    assert neighbour.report.complete is None

    neighbour.show("bare")
    neighbour.do(motions.rattle)
    the_slam(neighbour, neighbour.slam(), "switch")


def test_a_closure_holds_completeness_until_the_frames_rule_it_out():
    bench = Bench().arm()
    bench.filming = False
    closed = bench.do(motions.set_down)
    bench.run(0.3)
    assert bench.report.complete < closed
    bench.filming = True
    bench.run(0.1)
    assert bench.report.complete > closed
    assert bench.slams == []


def test_a_doubtful_frame_is_not_believed_against_a_shut_rim():
    bench = Bench().arm()
    bench.clear = False
    landed = bench.do(motions.slam)
    bench.run(1)
    assert bench.slams == []
    bench.clear = True
    bench.lift()
    assert bench.report.complete <= landed
    again = bench.slam()
    assert bench.slams[0].earliest <= landed < again <= bench.slams[0].latest


def test_a_cup_that_lands_before_the_seat_is_ready_is_ignored():
    bench = Bench()
    bench.ask()
    bench.slam()
    assert bench.slams == []
    assert not bench.report.ready


@pytest.mark.parametrize(
    ("lacks", "timed_by", "sensors"),
    [
        ({"tilt": False}, "switch", ("switch", "camera")),
        ({"camera": False}, "switch", ("switch", "tilt")),
        ({"camera": False, "tilt": False}, "switch", ("switch",)),
        ({"switch": False}, "frames", ("camera",)),
    ],
)
def test_a_seat_uses_the_sensors_that_it_has(lacks, timed_by, sensors):
    bench = Bench(**lacks).arm()
    the_slam(bench, bench.slam(), timed_by)
    assert bench.report.sensors == sensors


def test_with_no_camera_a_finger_slam_stops_completeness():
    bench = Bench(camera=False).arm()
    landed = bench.slam(model=motions.finger_slam)
    assert bench.slams == []
    assert bench.report.complete < landed


def test_with_no_camera_a_palm_on_an_upright_cup_holds_nothing_up():
    bench = Bench(camera=False).arm()
    bench.dead.add(Switch.TILT)
    bench.do(motions.set_down)
    bench.run(1)
    assert bench.report.complete > bench.now - 0.2


@pytest.mark.parametrize("reported", [True, False])
def test_the_switch_takes_over_from_a_camera_that_dies(reported):
    bench = Bench().arm()
    bench.filming = False
    if reported:
        bench.lose_camera()
    the_slam(bench, bench.slam(wait=1.6), "switch")
    assert bench.report.sensors == ("switch", "tilt")
    assert "camera" in bench.report.faults[0]


@pytest.mark.parametrize("reported", [True, False])
def test_the_camera_takes_over_from_a_cup_that_falls_silent(reported):
    bench = Bench(usb=True).arm()
    bench.linked = False
    if reported:
        bench.feel(Lost("Plug it in."))
    bench.run(0.5)
    assert bench.report.complete > bench.now - 0.15
    the_slam(bench, bench.slam(), "frames")


def test_with_no_camera_a_slam_made_in_an_outage_keeps_its_time():
    bench = Bench(usb=True, camera=False).arm()
    bench.linked = False
    bench.feel(Lost("Out of range."))
    landed = bench.slam()
    assert not bench.report.ready
    assert bench.report.complete < landed
    bench.linked = True
    bench.feel(Connected())
    bench.run(0.01)
    the_slam(bench, landed, "switch")


def test_with_no_camera_a_cup_that_reboots_swears_to_nothing_until_it_is_ready_again():
    bench = Bench(usb=True, camera=False).arm()
    bench.boot_cup()
    bench.run(0.5)
    assert (bench.report.ready, bench.report.complete) == (False, None)
    bench.do(motions.rattle)
    the_slam(bench, bench.slam(), "switch")


def test_a_cup_that_reboots_from_the_blow_is_timed_by_the_frames():
    bench = Bench(usb=True).arm()
    bench.linked = False
    bench.dead.update(Switch)
    landed = bench.slam(wait=0.1)
    bench.linked = True
    bench.boot_cup(contact=True)
    bench.run(0.5)
    the_slam(bench, landed, "frames")


@settings(max_examples=60)
@given(
    seed=st.integers(0, 2**32),
    usb=st.booleans(),
    model=st.sampled_from([motions.slam, motions.finger_slam]),
    before=st.sampled_from([motions.feint, motions.thump, motions.palm_mid_rattle]),
    dead=st.sets(st.sampled_from(Switch)),
    cover=st.sampled_from(["bare", "hand"]),
    outage=st.tuples(st.sampled_from(["linked", "filming"]), st.floats(0, 1), st.floats(0, 0.7)),
)
def test_whatever_fails_no_promise_passes_the_landing(seed, usb, model, before, dead, cover, outage):
    bench = Bench(seed, usb=usb).arm()
    bench.do(before)
    bench.run(0.4)
    bench.dead = dead
    landed, (feed, after, length) = bench.start(model), outage
    bench.show(cover)
    bench.show("cup", landed + bench.rng.uniform(-0.03, 0.015))
    bench.run(after)
    setattr(bench, feed, False)
    bench.run(length)
    setattr(bench, feed, True)
    bench.run(max(0, landed - bench.now) + 0.8)
    assert bench.promised["draw"] <= landed
    assert all(slam.earliest <= landed <= slam.latest for slam in bench.slams)
    assert bench.slams or Switch.TILT in dead


@pytest.mark.parametrize("switch", [True, False])
def test_a_cup_that_is_known_only_once_its_dice_rest_is_timed_from_its_landing(switch):
    bench = Bench(switch=switch).arm()
    landed = bench.start(motions.slam)
    bench.run(landed - bench.now)
    bench.clear, bench.cup_shaped = False, True
    bench.show("cup", landed + 0.25, dice())
    bench.run(1)
    (slam,) = bench.slams
    assert landed - 0.06 < slam.earliest <= landed <= slam.latest
    assert slam.timed_by == ("switch" if switch else "frames")
