"""One stay at a broker, from logging in until the link ends. Nothing outlives it to be sent again.

paho speaks the protocol, driven by the asyncio loop through its hooks for an outside event loop. Its own loop
would take a thread for each connection, and a hundred of those fight the referee for the interpreter.
"""

import asyncio
import secrets
import socket
import ssl
import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Protocol

import paho.mqtt.client as mqtt
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from rules.wire.broker import Broker, LoginRefusedError
from rules.wire.pinning import split_password

KEEPALIVE_S = 5  # For the broker's sake. A session notices silence much sooner.
DIAL_TIMEOUT_S = 3.0
MESSAGES_PER_TURN = 32  # Of the loop, so that a flood on one connection holds up no other.
BEAT_S = 0.3
# Silence is counted in beats, so that a busy loop is not mistaken for a dead link.
PING_AFTER_BEATS, DEAD_AFTER_BEATS, LOGIN_BEATS = 2, 5, 15
# paho has no call that pings. A broker answers as promptly when asked to drop a topic that we never took.
PING_TOPIC = "slamcup/ping"

# The monotonic clock itself on Linux and macOS. On Windows that one can tick as seldom as every 16 ms.
now = time.perf_counter

# Called on the loop with a topic, its payload, and the time of receipt by `now`.
Receiver = Callable[[str, bytes, float], None]


@dataclass(frozen=True)
class Subscriber:
    """What a client wants of a session."""

    topics: Collection[str]
    receive: Receiver
    on_subscribed: Callable[[], None]
    will: tuple[str, str] | None = None  # A topic and a payload, which is retained.


class BrokerSession(Protocol):
    async def run(self) -> None:
        """Returns once the link has closed or fallen silent. Cancelled, it says goodbye first."""

    def publish(self, topic: str, payload: str, qos: int, retain: bool) -> None: ...


class MqttSession:
    """A session over the network."""

    def __init__(self, broker: Broker, subscriber: Subscriber) -> None:
        self._broker, self._subscriber = broker, subscriber
        self._loop = asyncio.get_running_loop()
        self._ended: asyncio.Future[ReasonCode | None] = self._loop.create_future()  # With a refusal.
        self._silent_beats = 0
        self._waiting_to_write = self._delivered = False
        client = self._client = mqtt.Client(CallbackAPIVersion.VERSION2, f"slamcup-{secrets.token_hex(6)}")
        client.connect_timeout = DIAL_TIMEOUT_S
        client.max_inflight_messages_set(0)
        client.on_socket_open = self._opened
        if context := broker.tls_context():
            client.tls_set_context(context)
        if broker.username is not None:
            client.username_pw_set(broker.username, split_password(broker.password)[1])
        if subscriber.will:
            client.will_set(*subscriber.will, qos=1, retain=True)

    async def run(self) -> None:
        await self._dial()
        self._attach()
        try:
            await asyncio.wait([self._ended])
        except asyncio.CancelledError:
            self._client.disconnect()
            self._mind_backlog()
            await asyncio.wait([self._ended], timeout=BEAT_S)
            raise
        finally:
            self._detach()
            self._hang_up()
        if refusal := self._ended.result():
            advice = "Check the username and password."
            if not self._broker.encrypted:
                advice += " If it is a referee's login from an older Slamcup, revoke it and make another."
            raise LoginRefusedError(f"The broker at {self._broker.url} refused us ({refusal}). {advice}")

    def publish(self, topic: str, payload: str, qos: int, retain: bool) -> None:
        self._client.publish(topic, payload, qos, retain)
        self._mind_backlog()

    async def _dial(self) -> None:
        """paho connects in a blocking call. A thread of its own keeps a dead broker off the shared pool."""
        pool = ThreadPoolExecutor(1, "mqtt-dial")
        dialling = pool.submit(self._client.connect, *self._broker.address, KEEPALIVE_S)
        pool.shutdown(wait=False)
        try:
            await asyncio.wrap_future(dialling)
        except BaseException:
            dialling.add_done_callback(lambda _: self._hang_up())
            raise

    def _opened(self, _client: Any, _data: Any, link: Any) -> None:
        """Runs in the dialling thread, before the login is sent."""
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or a slam can be held back for 40 ms.
        if self._broker.pin is not None:
            self._broker.check_pin(link)

    def _hang_up(self) -> None:
        if link := self._client.socket():
            link.close()

    def _attach(self) -> None:
        client, link = self._client, self._client.socket()
        if link is None:
            raise ConnectionResetError
        self._descriptor = link.fileno()
        self._tls_link = link if isinstance(link, ssl.SSLSocket) else None
        client.on_connect, client.on_subscribe = self._logged_in, self._subscribed
        client.on_message = self._deliver
        client.on_socket_close = lambda *_: self._detach()
        self._loop.add_reader(self._descriptor, self._read)
        self._next_beat = self._loop.call_later(BEAT_S, self._beat)
        self._mind_backlog()

    def _detach(self, refusal: ReasonCode | None = None) -> None:
        if not self._ended.done():
            self._ended.set_result(refusal)
            self._next_beat.cancel()
            self._loop.remove_reader(self._descriptor)
            self._loop.remove_writer(self._descriptor)

    def _beat(self) -> None:
        client = self._client
        self._next_beat = self._loop.call_later(BEAT_S, self._beat)
        self._silent_beats += 1
        if self._silent_beats > (DEAD_AFTER_BEATS if client.is_connected() else LOGIN_BEATS):
            self._detach()
            return
        if self._silent_beats == PING_AFTER_BEATS + 1 and client.is_connected():
            client.unsubscribe(PING_TOPIC)
        client.loop_misc()
        self._mind_backlog()

    def _read(self) -> None:
        """paho reads one packet at a call, and does not say whether there was one."""
        self._silent_beats = 0
        for _ in range(MESSAGES_PER_TURN):
            self._delivered = False
            self._client.loop_read()
            if not self._delivered:
                break
        # What TLS has already decrypted does not make the socket readable.
        while self._tls_link and not self._ended.done() and self._tls_link.pending():
            self._client.loop_read()
        self._mind_backlog()

    def _write(self) -> None:
        self._client.loop_write()
        self._mind_backlog()

    def _mind_backlog(self) -> None:
        """paho writes each packet at once. What the socket could not take waits until it has room."""
        if self._client.want_write() != self._waiting_to_write and not self._ended.done():
            self._waiting_to_write = not self._waiting_to_write
            if self._waiting_to_write:
                self._loop.add_writer(self._descriptor, self._write)
            else:
                self._loop.remove_writer(self._descriptor)

    def _logged_in(self, _client: Any, _data: Any, _flags: Any, reason: ReasonCode, _props: Any) -> None:
        if reason.is_failure:
            self._detach(reason)
        elif self._subscriber.topics:
            # Nothing outlives a session to be sent again, so receipts would only cost time.
            self._client.subscribe([(topic, 0) for topic in self._subscriber.topics])
        else:
            self._subscribed()

    def _subscribed(self, *_: object) -> None:
        self._loop.call_soon(self._report_subscribed)

    def _report_subscribed(self) -> None:
        if not self._ended.done():
            self._subscriber.on_subscribed()

    def _deliver(self, _client: Any, _data: Any, message: mqtt.MQTTMessage) -> None:
        """Outside paho's call, so that a listener's fault cannot leave a packet half read."""
        self._delivered = True
        self._loop.call_soon(self._subscriber.receive, message.topic, bytes(message.payload), now())
