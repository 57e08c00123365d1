"""Both halves of the protocol, face to face, with no link between them."""

import runpy
import sys

from hypothesis import given
from hypothesis import strategies as st

from firmware_bridge.flash import firmware_folder
from firmware_bridge.lines import LONGEST_LINE, Challenge, EdgeLine, Hello, LineBuffer, TimeLine, read_claim

FIRMWARE = runpy.run_path(str(firmware_folder() / "talk.py"))
KEY = bytes(range(16))
streams = st.lists(
    st.binary(max_size=600) | st.sampled_from([b"\n", b"0 call 1 ", b"0 hello 1 red ", b"9" * 999])
)


def new_cup():
    return FIRMWARE["Talk"]("red", KEY, False, None)


def lines_of(data):
    return [line for line in LineBuffer().feed(data) if line]


def greet(cup, challenge=None, key=KEY):
    challenge = challenge or Challenge()
    cup.hear(challenge.line, 0)
    (line,) = lines_of(cup.say(0))
    session = challenge.session(read_claim(line), key)
    return session, session.read(line)


def poll(cup, session, edges=0, resend=True, now=0):
    cup.hear(session.poll(edges, resend, "ready")[1], now)
    return lines_of(cup.say(now))


def test_a_cup_greets_and_then_sends_its_edges_before_the_report_that_covers_them():
    cup = new_cup()
    session, hello = greet(cup)
    assert hello == Hello(hello.boot, 0, 0, 0, False, None)
    cup.edge("c", True, 40)
    assert cup.say(50) == b""
    heard = [session.read(line) for line in poll(cup, session, now=60)]
    assert heard == [EdgeLine(0, True, True, 40, 0), TimeLine(1, 60, 1, 0)]
    assert cup.lamp == "ready"


def test_another_key_opens_nothing_in_either_direction():
    cup = new_cup()
    session, hello = greet(cup, key=bytes(16))
    assert (hello, poll(cup, session), cup.lamp) == (None, [], "off")


def test_a_line_is_good_once_and_on_its_own_connection_only():
    cup = new_cup()
    session, _ = greet(cup)
    cup.edge("c", True, 40)
    edge, _ = poll(cup, session)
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
    assert isinstance(session.read(*poll(cup, session)), TimeLine)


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
    assert session.read(buffer.feed(b"\n" + line + b"\r\n")[-1]) == TimeLine(1, 0, 0, 0)


@given(streams)
def test_the_lines_do_not_depend_on_how_the_stream_was_cut(chunks):
    buffer = LineBuffer()
    assert [line for chunk in chunks for line in buffer.feed(chunk)] == LineBuffer().feed(b"".join(chunks))
