"""A table's lines to its hubs, whether they come through the broker or are pages of this process."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import lru_cache

from rules.errors import RulesError
from rules.referee.hubs import MAX_HUBS
from rules.referee.settings import RefereeLimits
from rules.referee.table_lock import TableLock
from rules.wire.connection import Broker, Connection, now
from rules.wire.message import BadMessageError, Status, decode
from rules.wire.public import Public
from rules.wire.rate_limit import RateLimit
from rules.wire.seats import FROM_HUB, FromHub, Pulse, Request, Response, Reveal, Slam, ToHub
from rules.wire.topics import Topics, is_slug

HUB_MESSAGES_PER_S = 200
BYTES_PER_MESSAGE = 16_000  # A longer one counts as several.
REQUEST_TIMEOUT_S = 10.0
TOO_FAST = f"Its hub sends over {HUB_MESSAGES_PER_S} messages a second, and the rest are dropped. Restart it."

Arrival = Status | Pulse | Slam | Reveal | BadMessageError


def rival_rules(table: str) -> str:
    return f"Another referee already rules the table {table}. Stop it, or choose another name."


class Transport:
    """Sends messages, and hands on whatever arrives. It needs no broker for pages.

    `receive` gets a hub's name, its message or why that was dropped, and the time of arrival. `claimed`
    learns whether the table is ours at the broker, after a new connection or a rival's word.
    """

    def __init__(
        self,
        table: str,
        boot: str,
        receive: Callable[[str, Arrival, float], None],
        claimed: Callable[[bool], None],
        limits: RefereeLimits,
    ) -> None:
        self._topics = Topics(table)
        self._status_topic = self._topics.public(Status.channel)
        self._boot = boot
        self._receive, self._tell_claim = receive, claimed
        self._connection: Connection | None = None
        self._lock = TableLock(boot, self.broadcast, self._claimed, limits.challenge_s)
        self._claim_s = limits.claim_s
        self._pages: dict[str, Callable[[ToHub], None]] = {}
        self._requests: dict[tuple[str, str], asyncio.Future[Response]] = {}
        self._rate_limit = lru_cache(2 * MAX_HUBS)(lambda _hub: RateLimit(HUB_MESSAGES_PER_S))

    @property
    def broker_away(self) -> bool:
        return self._connection is not None and not (self._connection.connected and self._lock.ruling)

    def is_page(self, hub_or_seat: str) -> bool:
        return hub_or_seat.partition("/")[0] in self._pages

    @asynccontextmanager
    async def connect(self, broker: Broker) -> AsyncIterator[None]:
        """Raises `RulesError` if the broker cannot be joined, or another referee has the table."""
        self._connection = Connection(
            broker,
            [self._topics.from_hub("+", "+"), self._status_topic],
            self._on_mqtt,
            status=(self._status_topic, self._boot),
            on_connect=self._lock.claim,
        )
        async with self._connection:
            try:
                await self._claim()
                yield
            finally:
                self._lock.close()

    def _claimed(self, ours: bool) -> None:
        if not ours and self._connection:
            # Our farewell would be retained, and the next referee to come would think the table free.
            self._connection.give_up_status()
        self._tell_claim(ours)

    async def _claim(self) -> None:
        try:
            async with asyncio.timeout(self._claim_s):
                await self._lock.decided.wait()
        except TimeoutError:  # A broker drops a forbidden message in silence.
            raise RulesError(
                f"The broker does not let this login rule the table {self._topics.table}. "
                "Check the table's name, and the login's rights."
            ) from None
        if self._lock.lost:
            raise RulesError(rival_rules(self._topics.table))

    @contextmanager
    def attach(self, hub: str, send: Callable[[ToHub], None]) -> Iterator[Callable[[FromHub, float], None]]:
        def receive(message: FromHub, received: float) -> None:
            if self._pages.get(hub) is send:
                self._on_message(hub, message, received)

        self._pages[hub] = send
        receive(Status(online=True, boot=""), now())
        try:
            yield receive
        finally:
            receive(Status(online=False, boot=""), now())
            if self._pages.get(hub) is send:
                del self._pages[hub]

    def send(self, hub: str, message: ToHub) -> None:
        if page := self._pages.get(hub):
            page(message)
        elif self._connection and self._lock.ruling:
            self._connection.publish(self._topics.to_hub(hub, message.channel), message)

    def broadcast(self, message: Public) -> None:
        if self._connection and self._lock.ruling:
            self._connection.publish(self._topics.public(message.channel), message)

    async def ask(self, hub: str, request: Request) -> Response:
        reply = self._requests[hub, request.id] = asyncio.get_running_loop().create_future()
        try:
            self.send(hub, request)
            async with asyncio.timeout(REQUEST_TIMEOUT_S):
                response: Response = await reply
                return response
        except TimeoutError:
            raise RulesError(f"The hub {hub} did not answer. Check its power and its link.") from None
        finally:
            del self._requests[hub, request.id]

    def _on_mqtt(self, topic: str, payload: bytes, received: float) -> None:
        hub, channel = topic.split("/")[-2:]
        if topic == self._status_topic:
            with suppress(BadMessageError):
                self._lock.hear(decode([Status], channel, payload))
        elif hub in self._pages or not is_slug(hub):
            return
        elif not self._rate_limit(hub).take(max(1, len(payload) / BYTES_PER_MESSAGE)):
            self._receive(hub, BadMessageError(TOO_FAST), received)
        else:
            try:
                message = decode(FROM_HUB, channel, payload)
            except BadMessageError as fault:
                self._receive(hub, BadMessageError(f"A message from its hub was dropped. {fault}"), received)
            else:
                self._on_message(hub, message, received)

    def _on_message(self, hub: str, message: FromHub, received: float) -> None:
        if not isinstance(message, Response):
            self._receive(hub, message, received)
        elif (reply := self._requests.get((hub, message.id))) and not reply.done():
            reply.set_result(message)
