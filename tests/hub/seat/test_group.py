"""A hub's side of the protocol: orders, pulses, resending and the Keeper's requests."""

import json
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firmware_bridge import Lamp
from hub.seat.group import PollCup, SetLamp
from hub.seat.requests import InspectCamera
from hub.sim import motions
from rules.wire.message import BadMessageError, decode
from rules.wire.seats import TO_HUB, Ack, Order, Probe, Pulse, Request, Slam
from support.seat import Bench, dice


def request(bench, action, seat="red", **args):
    (answer,) = bench.tell(Request(id="r", seat=seat, action=action, args=args))
    return answer


def test_a_probe_is_echoed_at_once():
    bench = Bench()
    (pulse,) = bench.tell(Probe(sent=5.5, referee="ref"))
    assert (pulse.probe, pulse.referee, pulse.clock) == (5.5, "ref", bench.now)


def test_a_hub_that_is_refused_for_its_name_obeys_nothing_until_it_is_let_in():
    bench = Bench()
    (pulse,) = bench.tell(Probe(sent=1, referee="ref"))
    order = Order(referee="ref", serial=1, seat="red")
    assert bench.tell(Probe(sent=2, referee="ref", refused=[pulse.boot]))[-1].probe == 2
    assert bench.tell(order) == bench.tell(Request(id="r", seat="red", action="aim")) == []
    bench.tell(Probe(sent=3, referee="ref", refused=["another"]))
    assert [it.seats[0].serial for it in bench.tell(order) if isinstance(it, Pulse)] == [1]


def test_a_hub_that_hears_no_probes_pulses_twice_a_second():
    bench = Bench().arm()
    bench.run(1)
    bench.sent.clear()
    bench.run(5)
    assert [type(it) for it in bench.sent] == [Pulse] * 10


def test_a_need_is_answered_as_soon_as_the_seat_is_complete_past_it():
    bench = Bench(camera=False).arm()
    bench.run(1)
    need = bench.now + 0.3
    bench.tell(Probe(sent=0, referee="ref", need=need))
    assert bench.group.deadline(bench.now) == need
    bench.sent.clear()
    bench.run(0.6)
    (pulse,) = [it for it in bench.sent if isinstance(it, Pulse)]
    assert need < pulse.seats[0].complete <= pulse.clock < need + 0.011


def test_a_cup_that_holds_up_the_call_is_asked():
    bench = Bench().arm()
    bench.linked = False
    bench.run(0.03)
    assert PollCup("red") in bench.tell(Probe(sent=0, referee="ref", need=bench.now))


def test_a_slam_is_sent_again_until_it_is_acknowledged():
    def copies(seconds):
        bench.sent.clear()
        bench.run(seconds)
        return sum(isinstance(it, Slam) for it in bench.sent)

    bench = Bench().arm()
    bench.slam()
    (slam,) = bench.slams
    bench.tell(Ack(boot="earlier", seq=slam.seq))
    assert copies(1.03) == 5
    bench.tell(Ack(boot=slam.boot, seq=slam.seq))
    assert copies(1) == 0


def test_a_new_ask_drops_what_was_held_for_the_last():
    bench = Bench().arm()
    bench.slam()
    bench.ask("another", due=True)
    bench.sent.clear()
    bench.lift()
    assert bench.slams == bench.reveals == []


def test_a_late_order_is_ignored_unless_the_referee_is_new():
    bench = Bench()
    assert SetLamp("red", Lamp.FIRST) in bench.order(serial=9, lamp="first")
    assert bench.tell(Order(referee="ref", serial=8, seat="red")) == []
    assert SetLamp("red", Lamp.OFF) in bench.tell(Order(referee="new", serial=1, seat="red"))
    assert (bench.report.referee, bench.report.serial) == ("new", 1)


@pytest.mark.parametrize("action", ["aim", "teach", "lesson"])
def test_nothing_is_aimed_or_taught_during_a_duel(action):
    bench = Bench()
    request(bench, "teach", lesson="d8")
    bench.arm()
    assert "duel" in request(bench, action, lesson="d8").error
    bench.order(duel=None, ask=None)
    assert "No lesson" in request(bench, "lesson").error


@pytest.mark.parametrize(
    ("sensors", "asked", "says"),
    [
        ({}, {"action": "aim", "seat": "blue"}, "no seat blue"),
        ({}, {"action": "dance"}, "cannot dance"),
        ({}, {"action": "teach"}, "Lesson: missing"),
        ({}, {"action": "teach", "lesson": "d8", "dice_set": 5}, "damaged"),
        ({}, {"action": "learn", "seen": "draw", "values": [40, 7]}, "does not hold"),
        ({"camera": False}, {"action": "aim"}, "no working camera"),
    ],
)
def test_a_bad_request_is_refused_with_its_reason(sensors, asked, says):
    assert says in request(Bench(**sensors), **asked).error


def test_aiming_is_left_to_a_worker():
    assert request(Bench(), "aim") == InspectCamera("red", "r")


def test_a_lesson_is_moved_on_by_the_camera_and_ends_with_the_new_set():
    bench = Bench()
    assert not request(bench, "teach", lesson="tens").result["finished"]
    bench.run(0.1)
    bench.show("cup", holding=replace(dice(), dice=dice().dice[1:]))
    bench.run(0.5)
    step = request(bench, "lesson").result
    assert step["finished"]
    assert step["dice_set"]["tens_colour"]


@pytest.mark.parametrize(("confirmed", "trusted"), [([40, 7], True), ([40, 8], False)])
def test_a_new_players_dice_are_doubted_until_he_confirms_them(confirmed, trusted):
    bench = Bench(trusting=False).arm(due=True)
    bench.slam(dice(47))
    bench.lift()
    (first,) = bench.reveals
    assert all(die.doubt for die in first.dice)
    learnt = request(bench, "learn", seen=first.seen, values=confirmed, dice_set=None).result
    assert (learnt["mismatch"] is None) == trusted

    bench.order(dice_set=learnt["dice_set"])
    bench.arm(ask="second", due=True)
    bench.slam(dice(47, seed=1))
    bench.lift()
    assert (not any(die.doubt for die in bench.reveals[1].dice)) == trusted


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=5,
)
DIE = st.fixed_dictionaries(
    {
        "sides": st.sampled_from([-1, 0, 3, 6, 10, 10**30]),
        "role": st.sampled_from(["plain", "tens", "units", "draw"]),
    }
)
ARGS = st.dictionaries(
    st.sampled_from(["lesson", "number", "seen", "values", "dice_set"]),
    ANYTHING | st.sampled_from(["d8", "tens", "draw", [40, 7], [-1, 10**9]]),
    max_size=3,
)
PLAUSIBLE = {
    "probe": {"sent": st.floats(), "referee": st.just("ref"), "need": st.floats()},
    "ack": {"boot": st.just("boot"), "seq": st.integers()},
    "order": {
        "referee": st.just("other"),
        "serial": st.integers(),
        "seat": st.just("red"),
        "ask": st.sampled_from([None, "draw", "more"]),
        "dice": st.lists(DIE, max_size=9),
        "due": st.booleans(),
        "dice_set": ANYTHING,
    },
    "request": {
        "id": st.just("r"),
        "seat": st.just("red"),
        "action": st.sampled_from(["aim", "teach", "lesson", "stop-lesson", "learn"]),
        "args": ARGS,
    },
}


@st.composite
def payloads(draw):
    """Noise, or a message with at most one field spoilt, since noise alone never gets past the decoder."""
    channel = draw(st.sampled_from([*PLAUSIBLE, "unknown"]))
    if channel not in PLAUSIBLE or draw(st.integers(0, 5)) == 0:
        return channel, draw(st.binary(max_size=40))
    message = draw(st.fixed_dictionaries(PLAUSIBLE[channel]))
    message |= draw(st.dictionaries(st.sampled_from(list(message)), ANYTHING, max_size=1))
    return channel, json.dumps(message)


@settings(max_examples=60)
@given(st.lists(payloads(), max_size=12))
def test_no_message_keeps_a_seat_from_its_next_duel(messages):
    bench = Bench(tilt=False, trusting=False)
    for channel, payload in messages:
        with suppress(BadMessageError):
            for output in bench.tell(decode(TO_HUB, channel, payload)):
                assert not isinstance(output, Pulse) or output.model_dump_json()
    bench.slam(wait=0.3)
    bench.show("bare", bench.do(motions.lift) + 0.2)
    bench.run(0.3)
    bench.order(referee="fresh")
    bench.ask("fresh", due=True)
    bench.slam(dice(12, seed=1), wait=0.3)
    bench.lift()
    assert [die.value for die in bench.reveals[-1].dice] == [10, 2]
