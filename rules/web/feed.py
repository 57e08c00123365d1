"""Carries a table's news to its pages. A socket message is a JSON list of `{"channel", "body"}` items."""

import asyncio
import json
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket, WebSocketDisconnect

from rules.referee.service import Referee
from rules.web import limits
from rules.wire.message import Message
from rules.wire.rate_limit import RateLimit

HEARTBEAT_S = 1.0
MAX_BACKLOG = 200


def _item(channel: str, body: str) -> str:
    return f'{{"channel":"{channel}","body":{body}}}'


class PageLink:
    """One page's socket. It has a backlog of its own, so a slow page delays nobody else."""

    def __init__(self, socket: WebSocket, referee: Referee) -> None:
        self._socket = socket
        self._referee = referee
        self._backlog: deque[str] = deque(maxlen=MAX_BACKLOG)
        self._standing: dict[str, str] = {}
        self._news = asyncio.Event()

    def send(self, message: Message) -> None:
        """To this page alone. Never waits."""
        self.queue(message, _item(message.channel, message.model_dump_json()))

    def queue(self, message: Message, item: str) -> None:
        if message.retained:
            self._standing[message.channel] = item
        else:
            self._backlog.append(item)
        self._news.set()

    async def __aiter__(self) -> AsyncIterator[str]:
        """What the page sends, until it leaves or passes the limit."""
        rate_limit = RateLimit(limits.SOCKET_MESSAGES_PER_S)
        while (received := await self._socket.receive())["type"] == "websocket.receive":
            if received.get("text") is None or not rate_limit.take():
                reason = f"Send text, at most {limits.SOCKET_MESSAGES_PER_S} messages a second."
                await self._socket.close(WS_1008_POLICY_VIOLATION, reason)
                return
            yield received["text"]

    async def pump(self) -> None:
        """Sends the clock even when there is no news, so that a page can tell silence from a dead link."""
        # Starlette raises RuntimeError for a socket that our side has closed.
        with suppress(WebSocketDisconnect, RuntimeError):
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(HEARTBEAT_S):
                        await self._news.wait()
                self._news.clear()
                clock = _item("clock", json.dumps(self._referee.now()))
                items = ",".join((clock, *self._backlog, *self._standing.values()))
                self._backlog.clear()
                self._standing.clear()
                await self._socket.send_text(f"[{items}]")


class Feed:
    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._lines: set[PageLink] = set()
        self._standing: dict[str, Message] = {"seats": referee.seats, "state": referee.state}

    def publish(self, message: Message) -> None:
        """To every page. The latest retained message of each channel also greets pages that come later."""
        if message.retained:
            self._standing[message.channel] = message
        if self._lines:
            item = _item(message.channel, message.model_dump_json())
            for line in self._lines:
                line.queue(message, item)

    @asynccontextmanager
    async def connect(self, socket: WebSocket) -> AsyncIterator[PageLink]:
        await socket.accept()
        line = PageLink(socket, self._referee)
        for message in self._standing.values():
            line.send(message)
        self._lines.add(line)
        pump = asyncio.create_task(line.pump())
        try:
            yield line
        finally:
            self._lines.discard(line)
            pump.cancel()
