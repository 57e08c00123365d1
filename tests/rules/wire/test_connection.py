import asyncio
import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.errors import RulesError
from rules.validation import validate
from rules.wire.connection import Broker, BrokerError, Connection
from rules.wire.message import MAX_PAYLOAD_BYTES, BadMessageError, Status, decode
from rules.wire.seats import FROM_HUB


def test_a_missing_broker_gets_one_message_that_says_what_to_do():
    async def connect(port):
        async with Connection(Broker(url=f"mqtt://127.0.0.1:{port}"), [], print):
            pass

    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(BrokerError, match=r"No MQTT broker answers.*slamcup table"):
            asyncio.run(connect(unused.getsockname()[1]))


@pytest.mark.parametrize(
    "url", ["localhost", "http://pi", "mqtt://", "mqtt://pi:99999", "mqtt://me:secret@pi"]
)
def test_a_bad_address_is_refused_without_echoing_it(url):
    with pytest.raises(RulesError) as refusal:
        validate(Broker, {"url": url}, "--broker")
    assert "secret" not in str(refusal.value)


def test_a_login_that_cannot_be_sent_is_an_error_and_not_a_hang(mosquitto):
    async def run():
        async with Connection(Broker(url=mosquitto.url, username="hub", password="x" * 70_000), [], print):
            pass

    with pytest.raises(BrokerError, match="Cannot log in"):
        asyncio.run(run())


def test_a_late_will_does_not_leave_a_live_hub_marked_offline(mosquitto):
    async def run():
        heard = asyncio.Queue()
        async with (
            Connection(mosquitto.broker, ["status"], lambda *it: heard.put_nowait(it[1])) as watcher,
            Connection(mosquitto.broker, [], print, status=("status", "new")),
        ):
            await heard.get()
            watcher.publish("status", Status(online=False, boot="old"))
            return [Status.model_validate_json(await heard.get()).online for _ in range(2)]

    assert asyncio.run(run()) == [False, True]


@given(st.sampled_from(["pulse", "slam", "reveal", "status", "other"]), st.binary(max_size=60))
def test_garbage_is_refused_with_our_own_error(channel, payload):
    with pytest.raises(BadMessageError):
        decode(FROM_HUB, channel, payload)


@pytest.mark.parametrize(
    ("payload", "complaint"),
    [
        (b" " * (MAX_PAYLOAD_BYTES + 1), "at most"),
        (b'{"id":"a","result":{"a":' + b"[" * 9000, "recursion limit"),
    ],
    ids=["size", "nesting"],
)
def test_a_message_past_a_limit_is_refused(payload, complaint):
    with pytest.raises(BadMessageError, match=complaint):
        decode(FROM_HUB, "response", payload)
