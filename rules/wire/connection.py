"""An MQTT connection for an asyncio loop, which comes back by itself."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from typing import Self

from rules.wire.broker import Broker as Broker
from rules.wire.broker import BrokerError as BrokerError
from rules.wire.in_process import InProcessBroker
from rules.wire.message import Message, Status
from rules.wire.session import BrokerSession, MqttSession, Receiver, Subscriber
from rules.wire.session import now as now

RETRY_S = (0.05, 0.4)  # The pause doubles from the first to the second.

log = logging.getLogger(__name__)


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
        self._first: asyncio.Future[BrokerError | None] = asyncio.get_running_loop().create_future()
        self._session: BrokerSession | None = None  # Once subscribed.
        self._retry_s = RETRY_S[0]

    async def __aenter__(self) -> Self:
        """Waits until it is subscribed. Only this first connection can fail."""
        self._reconnecting = asyncio.create_task(self._stay_connected())
        try:
            if fault := await self._first:
                raise fault
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        self._say_status(online=False)
        self._session = None
        self._reconnecting.cancel()
        await asyncio.wait([self._reconnecting])

    def give_up_status(self) -> None:
        """For a client that finds its status topic to be another's: it says nothing more there."""
        self._status = None

    @property
    def connected(self) -> bool:
        return self._session is not None

    def publish(self, topic: str, message: Message) -> None:
        if self._session:
            self._session.publish(topic, message.model_dump_json(), message.qos, message.retained)

    async def _stay_connected(self) -> None:
        while True:
            try:
                await self._run_session()
            except (OSError, UnicodeError):  # The second is for a host's name that DNS cannot hold.
                pass
            except BrokerError as fault:
                self._settle(fault)
            except Exception as fault:  # Nobody awaits this task, so its end would be a silence for good.
                log.exception("The link to the broker failed")
                problem = f"Cannot log in at {self._broker.url} ({fault})"
                self._settle(BrokerError(f"{problem}. Check the broker's settings."))
            self._session = None
            self._settle(self._unreachable())
            await asyncio.sleep(self._retry_s)
            self._retry_s = min(2 * self._retry_s, RETRY_S[1])

    async def _run_session(self) -> None:
        topics, will = set(self._subscriptions), None
        if self._status:
            topic, boot = self._status
            topics.add(topic)
            will = topic, Status(online=False, boot=boot).model_dump_json()
        broker, subscriber = (
            self._broker,
            Subscriber(topics, self._deliver, lambda: self._ready(session), will),
        )
        session: BrokerSession = (
            broker.session(subscriber)
            if isinstance(broker, InProcessBroker)
            else MqttSession(broker, subscriber)
        )
        await session.run()

    def _unreachable(self) -> BrokerError:
        broker, advice = self._broker, "Start `slamcup table` there, or check the address"
        if broker.pin is not None:
            advice += f" and that its firewall opens port {broker.address[1]}"
        elif broker.encrypted:
            advice += " and that its certificate is trusted (ca_file)"
        return BrokerError(f"No MQTT broker answers at {broker.url}. {advice}.")

    def _ready(self, session: BrokerSession) -> None:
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

    def _settle(self, fault: BrokerError | None) -> None:
        if not self._first.done():
            self._first.set_result(fault)
