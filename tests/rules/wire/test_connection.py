import asyncio
import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.errors import RulesError
from rules.validation import validate
from rules.wire.connection import Broker, BrokerError, Connection
from rules.wire.in_process import InProcessBroker
from rules.wire.message import MAX_PAYLOAD_BYTES, BadMessageError, Status, decode
from rules.wire.seats import FROM_HUB, Ack, Response
from support.proxy import Proxy
from support.waiting import until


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
        (b'{"id":"a","result":{"a":' + b"[" * 9000, "cannot be read as JSON"),
    ],
    ids=["size", "nesting"],
)
def test_a_message_past_a_limit_is_refused(payload, complaint):
    with pytest.raises(BadMessageError, match=complaint):
        decode(FROM_HUB, "response", payload)


@pytest.fixture(params=["mosquitto", "in process"])
def any_broker(request):
    return InProcessBroker() if request.param == "in process" else request.getfixturevalue("mosquitto").broker


def test_a_latecomer_hears_what_was_retained_and_then_only_its_own_topics_in_order(any_broker):
    async def run():
        early, late = [], []
        async with Connection(any_broker, ["#"], lambda *it: early.append(it[0])) as speaker:
            speaker.publish("a/status", Status(online=True, boot="kept"))
            speaker.publish("a/ack", Ack(boot="b", seq=1))
            await until(lambda: len(early) == 2)
            async with Connection(any_broker, ["a/+"], lambda *it: late.append(it[0])):
                for topic in ("b/ack", "a/1", "a/deeper/still", "a/2"):
                    speaker.publish(topic, Ack(boot="b", seq=1))
                await until(lambda: "a/2" in late)
        return late

    assert asyncio.run(run()) == ["a/status", "a/1", "a/2"]


def test_more_than_the_socket_holds_arrives_whole(mosquitto):
    async def run():
        heard = []
        async with Connection(mosquitto.broker, ["big"], lambda *it: heard.append(it[1])) as line:
            for number in range(60):
                line.publish("big", Response(id=str(number), result={"x": "x" * 200_000}))
            await until(lambda: len(heard) == 60)
        return [Response.model_validate_json(it).id for it in heard]

    assert asyncio.run(run()) == [str(number) for number in range(60)]


def test_an_idle_link_is_kept_and_a_silent_one_is_replaced(mosquitto):
    async def run():
        kept, replaced = [], []
        async with (
            Proxy(mosquitto.broker) as proxy,
            Connection(mosquitto.broker, [], print, on_connect=lambda: kept.append(1)),
            Connection(proxy.broker, [], print, on_connect=lambda: replaced.append(1)),
        ):
            proxy.half_open()
            await until(lambda: len(replaced) == 2)
        return kept

    assert asyncio.run(run()) == [1]
