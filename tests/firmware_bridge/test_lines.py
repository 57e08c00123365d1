"""Both halves of the protocol, face to face, with no link between them."""

import itertools
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firmware_bridge import Edge, Switch
from firmware_bridge.lines import (
    LONGEST_LINE,
    Challenge,
    Hello,
    LineBuffer,
    TimeReport,
    read_claim,
)
from support.slow_pico import FIRMWARE

CLOSED = FIRMWARE["CONTACT"] + 1
KEY = bytes(range(16))
streams = st.lists(
    st.binary(max_size=600) | st.sampled_from([b"\n", b"0 call 1 ", b"0 hello 1 red ", b"9" * 999])
)


def new_cup():
    cup = FIRMWARE["Talk"]("red", KEY, edges := FIRMWARE["EdgeLog"](), lambda: (False, None))
    cup.edge = edges.add
    return cup


def lines_of(data):
    return [line for line in LineBuffer().feed(data) if line]


def greet(cup, challenge=None, key=KEY, now=0):
    challenge = challenge or Challenge()
    cup.hear(challenge.line, now)
    (line,) = lines_of(cup.say(now))
    session = challenge.session(read_claim(line), key)
    return session, session.read(line)


def poll(cup, session, edges=0, resend=True, now=0):
    cup.hear(session.poll(edges, resend, "ready")[1], now)
    return lines_of(cup.say(now))


def test_a_cup_greets_and_then_sends_its_edges_in_the_report_that_covers_them():
    cup = new_cup()
    session, hello = greet(cup)
    assert hello == Hello(hello.boot, 0, 0, 0, False, None)
    cup.edge(40, CLOSED)
    assert cup.say(50) == b""
    heard = [session.read(line) for line in poll(cup, session, now=60)]
    assert heard == [TimeReport(1, 60, 1, 0, (Edge(Switch.CONTACT, True, 40 / 1e6),))]
    assert cup.lamp == "ready"


@given(
    st.integers(0, 2**40), st.lists(st.integers(0, 5000), min_size=1, max_size=300), st.integers(-999, 999)
)
def test_edges_keep_their_times_and_no_report_is_complete_past_one_still_unsent(start, gaps, read_at):
    cup, times, heard = new_cup(), list(itertools.accumulate(gaps, initial=start + 1000)), []
    session, _ = greet(cup, now=start)
    for at in times:
        cup.edge(at, CLOSED)
    while len(heard) < len(times):
        (line,) = poll(cup, session, len(heard), now=times[-1] + read_at)
        report = session.read(line)
        heard += [round(edge.at * 1e6) for edge in report.run]
        assert all(report.now_us <= at for at in times[len(heard) :])
    assert heard == times


def test_overwritten_edges_are_never_sent_or_passed_over():
    cup = new_cup()
    session, _ = greet(cup)
    poll(cup, session)
    for at in range(FIRMWARE["KEPT_EDGES"] + 1):
        cup.edge(at, CLOSED)
    assert (cup.say(100_000), cup.polled) == (b"", False)
    assert greet(cup)[1].oldest_edge == 1


def test_an_edge_is_forgotten_before_its_stamp_can_wrap():
    cup = new_cup()
    cup.edge(1, CLOSED)
    oldest = [greet(cup, now=seconds * 10**6)[1].oldest_edge for seconds in range(1, 121)]
    assert (oldest[25], oldest[-1]) == (0, 1)


@pytest.mark.parametrize("edges_a_turn", [0, 1, 30])
def test_a_stalled_radio_is_not_given_enough_to_block_a_send_and_loses_nothing(edges_a_turn):
    cup, stuck = new_cup(), []
    session, _ = greet(cup)
    session.read(*poll(cup, session))
    for now in range(1000, 400_000, 3000):
        for _ in range(edges_a_turn):
            cup.edge(now, CLOSED)
        stuck += lines_of(cup.say(now))
    assert 2 * len(stuck) <= 32  # The segments and bytes that lwIP has, shared with a dying connection.
    assert 2 * sum(len(line) + 100 for line in stuck) <= 8000
    heard = sum(len(session.read(line).run) for line in stuck)
    assert session.owes_poll
    while heard < edges_a_turn * 133:
        heard += len(session.read(*poll(cup, session, heard, False, 400_000)).run)
    assert heard == edges_a_turn * 133


def test_another_key_opens_nothing_in_either_direction():
    cup = new_cup()
    session, hello = greet(cup, key=bytes(16))
    assert (hello, poll(cup, session), cup.lamp) == (None, [], "off")


def test_a_line_is_good_once_and_on_its_own_connection_only():
    cup = new_cup()
    session, _ = greet(cup)
    cup.edge(40, CLOSED)
    (edge,) = poll(cup, session)
    later_session, _ = greet(cup)
    assert later_session.read(edge) is None
    assert session.read(edge) is not None
    assert session.read(edge) is None


def test_a_hubs_old_lines_do_nothing_to_a_cup_even_after_the_same_call():
    cup, challenge = new_cup(), Challenge()
    session, _ = greet(cup, challenge)
    old_poll = session.poll(0, True, "hit")[1]
    cup.hang_up()
    greet(cup, challenge)
    cup.hear(old_poll, 0)
    assert not cup.polled


def test_a_call_repeated_while_the_greeting_was_on_its_way_keeps_the_connection():
    cup, challenge = new_cup(), Challenge()
    session, _ = greet(cup, challenge)
    greet(cup, challenge)
    assert isinstance(session.read(*poll(cup, session)), TimeReport)


def test_no_changed_bit_gets_past_the_tag():
    cup = new_cup()
    session, _ = greet(cup)
    (line,) = poll(cup, session)
    for bit in range(8 * len(line)):
        assert session.read((int.from_bytes(line) ^ 1 << bit).to_bytes(len(line))) is None
    assert session.read(line) is not None


def test_a_cup_falls_quiet_when_its_hub_does():
    cup = new_cup()
    poll(cup, greet(cup)[0])
    assert cup.say(FIRMWARE["SILENCE_US"]) != b""
    assert (cup.say(FIRMWARE["SILENCE_US"] + 1), cup.lamp) == (b"", "off")


@given(streams)
def test_no_stream_crashes_or_swells_either_parser_or_spoils_the_next_line(chunks):
    cup, buffer = new_cup(), LineBuffer()
    session, _ = greet(cup)
    for chunk in chunks:
        cup.hear(chunk, 0)
        for line in buffer.feed(chunk):
            read_claim(line)
            assert session.read(line) is None
        for parser in (buffer, cup):
            assert sys.getsizeof(parser._partial) <= sys.getsizeof(bytes(LONGEST_LINE + 1))
    cup.hear(b"\n", 0)
    (line,) = poll(cup, session)
    assert session.read(buffer.feed(b"\n" + line + b"\r\n")[-1]) == TimeReport(1, 0, 0, 0)


@given(streams)
def test_the_lines_do_not_depend_on_how_the_stream_was_cut(chunks):
    buffer = LineBuffer()
    assert [line for chunk in chunks for line in buffer.feed(chunk)] == LineBuffer().feed(b"".join(chunks))
