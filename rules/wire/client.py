"""One MQTT connection, for use from an asyncio loop. paho's thread only stamps and hands over."""

import asyncio
import secrets
import socket
import ssl
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

import paho.mqtt.client as mqtt
from paho.mqtt.enums import CallbackAPIVersion
from pydantic import Field, field_validator

from rules.errors import RulesError
from rules.validation import Strict
from rules.wire.message import Message, Status

PORTS = {"mqtt": 1883, "mqtts": 8883}
KEEPALIVE_S = 2
CONNECT_TIMEOUT_S = 5.0

# The monotonic clock itself on Linux and macOS. On Windows that one can tick as seldom as every 16 ms.
now = time.perf_counter

# Called on the loop with a topic, its payload, and the time of receipt by `now`.
Receiver = Callable[[str, bytes, float], None]


class BrokerError(RulesError):
    """The broker cannot be reached, or will not let us in."""


class Broker(Strict):
    url: str = "mqtt://127.0.0.1:1883"
    username: str | None = None
    password: str | None = Field(None, repr=False)
    ca_file: Path | None = None  # For mqtts, where the system does not know the broker's authority.

    @field_validator("url")
    @classmethod
    def _is_mqtt(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in PORTS or not parts.hostname or parts.port == 0:
            raise ValueError("write the broker's address as mqtt://HOST:PORT or mqtts://HOST:PORT")
        if parts.username:
            raise ValueError("give the login as username and password, not in the address")
        return url

    @property
    def address(self) -> tuple[str, int]:
        parts = urlsplit(self.url)
        return parts.hostname or "", parts.port or PORTS[parts.scheme]


class Connection:
    """Reconnects by itself, with a clean session. Nothing is queued while it is down: senders repeat.

    With a `status` topic and boot id it announces itself on every connection, and leaves a will there.
    """

    def __init__(
        self,
        broker: Broker,
        subscriptions: Sequence[str],
        receive: Receiver,
        *,
        status: tuple[str, str] | None = None,
        on_connect: Callable[[], None] = lambda: None,
    ) -> None:
        self._broker = broker
        self._subscriptions = subscriptions
        self._receive = receive
        self._status = status
        self._on_connect = on_connect
        self._loop = asyncio.get_running_loop()
        self._first: asyncio.Future[str | None] = self._loop.create_future()
        self._leaving = False
        self._client = self._build()

    def _build(self) -> mqtt.Client:
        client = mqtt.Client(CallbackAPIVersion.VERSION2, f"slamcup-{secrets.token_hex(6)}")
        client.suppress_exceptions = True  # Otherwise one ends paho's thread while it still seems connected.
        client.reconnect_delay_set(0.1, 0.5)  # type: ignore[arg-type]
        client.connect_timeout = 2
        client.max_inflight_messages_set(0)
        if self._broker.username is not None:
            client.username_pw_set(self._broker.username, self._broker.password)
        if self._broker.url.startswith("mqtts"):
            try:
                client.tls_set_context(ssl.create_default_context(cafile=self._broker.ca_file))
            except OSError as fault:
                raise BrokerError(f"Cannot use {self._broker.ca_file} as ca_file: {fault}.") from None
        if self._status:
            topic, boot = self._status
            client.will_set(topic, Status(online=False, boot=boot).model_dump_json(), qos=1, retain=True)
        client.on_socket_open = _no_delay
        client.on_connect = self._connected
        client.on_subscribe = lambda *_: self._hand_over(self._ready)
        client.on_connect_fail = lambda *_: self._hand_over(self._settle, self._unreachable())
        client.on_message = lambda _client, _data, message: self._hand_over(
            self._deliver, message.topic, message.payload, now()
        )
        return client

    async def __aenter__(self) -> Self:
        """Waits until it is subscribed. Only this first connection can fail."""
        self._client.connect_async(*self._broker.address, keepalive=KEEPALIVE_S)
        self._client.loop_start()
        try:
            await asyncio.wait([self._first], timeout=CONNECT_TIMEOUT_S)
            fault = self._first.result() if self._first.done() else self._unreachable()
            if fault:
                raise BrokerError(fault)
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        self._leaving = True
        self._say_status(online=False)
        self._client.disconnect()
        await asyncio.to_thread(self._client.loop_stop)

    @property
    def connected(self) -> bool:
        return self._client.is_connected()

    def publish(self, topic: str, message: Message) -> None:
        if self.connected:
            self._client.publish(topic, message.model_dump_json(), message.qos, message.retained)

    def _unreachable(self) -> str:
        advice = "Start `slamcup table` there, or check the address"
        if self._broker.url.startswith("mqtts"):
            advice += " and that its certificate is trusted (ca_file)"
        return f"No MQTT broker answers at {self._broker.url}. {advice}."

    def _connected(self, client: mqtt.Client, _data: Any, _flags: Any, reason: Any, _props: Any) -> None:
        if reason.is_failure:
            fault = (
                f"The broker at {self._broker.url} refused us ({reason}). Check the username and password."
            )
            self._hand_over(self._settle, fault)
        elif topics := {*self._subscriptions, *(self._status or ())[:1]}:
            client.subscribe([(topic, 1) for topic in topics])
        else:
            self._hand_over(self._ready)

    def _ready(self) -> None:
        self._say_status(online=True)
        self._settle(None)
        self._on_connect()

    def _deliver(self, topic: str, payload: bytes, received: float) -> None:
        if self._status and topic == self._status[0] and topic not in self._subscriptions:
            # The broker can send a dead connection's will long after its successor has said hello.
            if not self._leaving and b'"online":false' in payload:
                self._say_status(online=True)
        else:
            self._receive(topic, payload, received)

    def _say_status(self, online: bool) -> None:
        if self._status:
            topic, boot = self._status
            self.publish(topic, Status(online=online, boot=boot))

    def _settle(self, fault: str | None) -> None:
        if not self._first.done():
            self._first.set_result(fault)

    def _hand_over(self, callback: Callable[..., None], *args: object) -> None:
        self._loop.call_soon_threadsafe(callback, *args)


def _no_delay(_client: mqtt.Client, _data: Any, sock: Any) -> None:
    """Nagle's algorithm would hold a slam back for 40 ms."""
    sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
