"""An MQTT connection for an asyncio loop, which comes back by itself."""

import asyncio
import logging
import secrets
import ssl
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from rules.errors import RulesError
from rules.validation import Strict
from rules.wire.message import Message, Status
from rules.wire.session import MqttSession, Receiver
from rules.wire.session import now as now

PORTS = {"mqtt": 1883, "mqtts": 8883}
KEEPALIVE_S = 5  # For the broker's sake. Each session notices silence much sooner.
DIAL_TIMEOUT_S = 3.0
RETRY_S = (0.05, 0.4)  # The pause doubles from the first to the second.

log = logging.getLogger(__name__)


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
    """Reconnects with a clean session. Nothing is queued while it is down: senders repeat.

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
        self._name = f"slamcup-{secrets.token_hex(6)}"
        self._tls = _trust(broker.ca_file) if broker.url.startswith("mqtts") else None
        self._loop = asyncio.get_running_loop()
        self._first: asyncio.Future[str | None] = self._loop.create_future()
        self._session: MqttSession | None = None  # Once subscribed.
        self._retry_s = RETRY_S[0]

    async def __aenter__(self) -> Self:
        """Waits until it is subscribed. Only this first connection can fail."""
        self._keeper = asyncio.create_task(self._stay_connected())
        try:
            if fault := await self._first:
                raise BrokerError(fault)
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        self._say_status(online=False)
        self._session = None
        self._keeper.cancel()
        await asyncio.wait([self._keeper])

    @property
    def connected(self) -> bool:
        return self._session is not None

    def publish(self, topic: str, message: Message) -> None:
        if self._session:
            self._session.client.publish(topic, message.model_dump_json(), message.qos, message.retained)
            if message.qos == 0:  # A probe or its echo, whose every moment of waiting widens a bound.
                self._session.flush()

    async def _stay_connected(self) -> None:
        while True:
            try:
                await self._converse()
            except (OSError, UnicodeError):  # The second is for a host's name that DNS cannot hold.
                pass
            except Exception as fault:  # Nobody awaits this task, so its end would be a silence for good.
                log.exception("The link to the broker failed")
                self._settle(f"Cannot log in at {self._broker.url} ({fault}). Check the broker's settings.")
            self._session = None
            self._settle(self._unreachable())
            await asyncio.sleep(self._retry_s)
            self._retry_s = min(2 * self._retry_s, RETRY_S[1])

    async def _converse(self) -> None:
        async with asyncio.timeout(DIAL_TIMEOUT_S):
            transport, session = await self._loop.create_connection(
                lambda: MqttSession(self._name, self._deliver), *self._broker.address, ssl=self._tls
            )
        with closing(transport):
            self._log_in(session)
            await session.run()

    def _log_in(self, session: MqttSession) -> None:
        client = session.client
        if self._broker.username is not None:
            client.username_pw_set(self._broker.username, self._broker.password)
        if self._status:
            topic, boot = self._status
            client.will_set(topic, Status(online=False, boot=boot).model_dump_json(), qos=1, retain=True)
        client.on_connect = partial(self._logged_in, session)
        client.on_subscribe = partial(self._subscribed, session)
        client.connect(*self._broker.address, keepalive=KEEPALIVE_S)

    def _unreachable(self) -> str:
        advice = "Start `slamcup table` there, or check the address"
        if self._tls:
            advice += " and that its certificate is trusted (ca_file)"
        return f"No MQTT broker answers at {self._broker.url}. {advice}."

    def _logged_in(
        self, session: MqttSession, _client: Any, _data: Any, _flags: Any, reason: Any, _props: Any
    ) -> None:
        if reason.is_failure:
            self._settle(
                f"The broker at {self._broker.url} refused us ({reason}). Check the username and password."
            )
        elif topics := {*self._subscriptions, *(self._status or ())[:1]}:
            session.client.subscribe([(topic, 1) for topic in topics])
        else:
            self._subscribed(session)

    def _subscribed(self, session: MqttSession, *_: object) -> None:
        self._loop.call_soon(self._ready, session)

    def _ready(self, session: MqttSession) -> None:
        if not session.client.is_connected():
            return
        self._session, self._retry_s = session, RETRY_S[0]
        self._say_status(online=True)
        self._settle(None)
        self._on_connect()

    def _deliver(self, topic: str, payload: bytes, received: float) -> None:
        if self._status and topic == self._status[0] and topic not in self._subscriptions:
            # The broker can send a dead connection's will long after its successor has said hello.
            if b'"online":false' in payload:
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


def _trust(ca_file: Path | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=ca_file)
    except OSError as fault:
        raise BrokerError(f"Cannot use {ca_file} as ca_file: {fault}.") from None
