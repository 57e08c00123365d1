"""Passes encoded messages among the clients of one asyncio loop, as a broker would, with no socket."""

import asyncio
from functools import lru_cache

from paho.mqtt.client import topic_matches_sub
from pydantic import PrivateAttr

from rules.wire.broker import Broker
from rules.wire.session import Subscriber, now

_matches = lru_cache(4096)(topic_matches_sub)


class InProcessBroker(Broker):
    """Stands wherever a broker's address does. It has wildcards and retained messages, but no logins."""

    _sessions: list["InProcessSession"] = PrivateAttr(default_factory=list)
    _retained: dict[str, bytes] = PrivateAttr(default_factory=dict)

    def session(self, subscriber: Subscriber) -> "InProcessSession":
        return InProcessSession(self._sessions, self._retained, subscriber)


class InProcessSession:
    """Its link never breaks, so its will is never sent."""

    def __init__(
        self, sessions: list["InProcessSession"], retained: dict[str, bytes], subscriber: Subscriber
    ) -> None:
        self._sessions, self._retained, self._subscriber = sessions, retained, subscriber
        self._loop = asyncio.get_running_loop()

    async def run(self) -> None:
        self._sessions.append(self)
        try:
            for topic, payload in self._retained.items():
                self._offer(topic, payload)
            self._subscriber.on_subscribed()
            await self._loop.create_future()
        finally:
            self._sessions.remove(self)

    def publish(self, topic: str, payload: str, qos: int, retain: bool) -> None:
        encoded = payload.encode()
        if retain:
            self._retained[topic] = encoded
        for session in self._sessions:
            session._offer(topic, encoded)

    def _offer(self, topic: str, payload: bytes) -> None:
        if any(_matches(wanted, topic) for wanted in self._subscriber.topics):
            self._loop.call_soon(self._deliver, topic, payload)

    def _deliver(self, topic: str, payload: bytes) -> None:
        if self in self._sessions:
            self._subscriber.receive(topic, payload, now())
