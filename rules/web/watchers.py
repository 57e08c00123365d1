"""How a feed reaches a page: by server-sent events or, for a seat that times slams, by a socket.

A browser allows six connections to one origin across all its tabs, so only a few of its pages may hold a
response open. The rest are answered at once, and ask again shortly. Either way a response ends with `resume`,
and the page's news is kept until its next request. A page that does not come back is forgotten.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace

from fastapi import HTTPException
from pydantic import BaseModel, Field
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketDisconnect

from rules.web.addresses import address_of
from rules.web.feed import Feed, Watcher
from rules.web.limits import WebLimits
from rules.wire.message import Message
from rules.wire.rate_limit import RateLimit

ASK_AGAIN_S = 0.25
STREAM_HEADERS = [
    (b"content-type", b"text/event-stream"),
    # So that a proxy neither compresses nor buffers it.
    (b"cache-control", b"no-store, no-transform"),
    (b"x-accel-buffering", b"no"),
]


class FeedGreeting(Message):
    """A page's first message: the secret by which its requests can name its feed."""

    channel = "hello"

    watcher: str


class Resume(Message):
    """The last message of a response. After `wait_s`, the page asks again with `resume` set to `watcher`."""

    channel = "resume"

    watcher: str
    wait_s: float


class StreamRequest(BaseModel):
    """The query of a request for a feed. A script may leave it all out."""

    browser: str = Field("", max_length=40)  # The same in all of one browser's tabs.
    hidden: bool = False  # A hidden tab gives its connection up to one that is shown.
    resume: str = Field("", max_length=40)


@dataclass
class _Stream:
    watcher: Watcher
    asked: StreamRequest
    held: bool = False  # It may keep a response open.
    expiry: asyncio.TimerHandle | None = None  # Set between one response and the next.


class Watchers:
    """Every open page of one server."""

    def __init__(self, limits: WebLimits, is_keeper: Callable[[HTTPConnection], bool]) -> None:
        self._limits = limits
        self._is_keeper = is_keeper
        self._watchers: dict[str, Watcher] = {}
        self._streams: dict[str, _Stream] = {}

    def get(self, watcher: str) -> Watcher | None:
        return self._watchers.get(watcher)

    def end(self, which: Callable[[Watcher], bool]) -> None:
        """Cuts these pages off at once. Each that asks again is checked afresh."""
        for watcher in [*filter(which, self._watchers.values())]:
            watcher.end()

    def close(self) -> None:
        """For a server that is stopping, which would wait for every open response."""
        self._limits = replace(self._limits, watchers=0)
        self.end(lambda _watcher: True)

    def stream(self, feed: Feed, connection: HTTPConnection, asked: StreamRequest) -> Response:
        if asked.resume:
            stream = self._resumed(feed, connection, asked.resume)
        else:
            watcher = self._admit(feed, connection)
            stream = self._streams[watcher.id] = _Stream(watcher, asked)
        stream.asked = asked
        stream.held = stream.held or self._make_room(stream)
        return _EventStream(stream, self._limits)

    @asynccontextmanager
    async def socket(
        self, feed: Feed, socket: WebSocket
    ) -> AsyncIterator[tuple[Watcher, AsyncIterator[str]]]:
        """Gives the page, and what it sends until it leaves, is ended or passes the limit."""
        watcher = self._admit(feed, socket)
        sending = None
        try:
            await socket.accept()
            sending = asyncio.create_task(_send_on_socket(watcher, socket))
            yield watcher, self._read(watcher, socket)
        finally:
            if sending:
                sending.cancel()
            watcher.end()

    async def _read(self, watcher: Watcher, socket: WebSocket) -> AsyncIterator[str]:
        most = self._limits.socket_messages_per_s
        rate_limit = RateLimit(most)
        while (received := await socket.receive())["type"] == "websocket.receive":
            if watcher.ended.is_set():
                return
            if received.get("text") is None or not rate_limit.take():
                await socket.close(WS_1008_POLICY_VIOLATION, f"Send text, at most {most} messages a second.")
                return
            yield received["text"]

    def _admit(self, feed: Feed, connection: HTTPConnection) -> Watcher:
        address = address_of(connection)
        neighbours = sum(address_of(it.connection) == address for it in self._watchers.values())
        if len(self._watchers) >= self._limits.watchers or neighbours >= self._limits.watchers_per_address:
            raise HTTPException(429, "Too many pages are open. Close some, and try again.")
        watcher = Watcher(feed, connection, self._is_keeper(connection), self._limits.backlog_bytes)
        self._watchers[watcher.id] = watcher
        watcher.on_end["place"] = lambda: (
            self._watchers.pop(watcher.id),
            self._streams.pop(watcher.id, None),
        )
        watcher.send(FeedGreeting(watcher=watcher.id))
        feed.add(watcher)
        return watcher

    def _resumed(self, feed: Feed, connection: HTTPConnection, watcher: str) -> _Stream:
        stream = self._streams.get(watcher)
        if not (
            stream
            and stream.expiry
            and stream.watcher.feed is feed
            and stream.watcher.keeper == self._is_keeper(connection)
        ):
            raise HTTPException(410, "That feed has ended. Ask for it afresh.")
        stream.expiry.cancel()
        stream.expiry = None
        return stream

    def _make_room(self, stream: _Stream) -> bool:
        browser = stream.asked.browser
        holders = [it for it in self._streams.values() if it.held and it.asked.browser == browser]
        if not browser or len(holders) < self._limits.streams_per_browser:
            return True
        hidden = next((it for it in holders if it.asked.hidden), None)
        if hidden is None or stream.asked.hidden:
            return False
        hidden.held = False
        hidden.watcher.wake()
        return True


class _EventStream(Response):
    """The response that carries one watcher's feed as server-sent events."""

    def __init__(self, stream: _Stream, limits: WebLimits) -> None:
        super().__init__()
        self._stream = stream
        self._limits = limits

    async def __call__(self, _scope: Scope, receive: Receive, send: Send) -> None:
        watcher = self._stream.watcher
        try:
            await send({"type": "http.response.start", "status": 200, "headers": STREAM_HEADERS})
            await _first_of(self._write(send), _disconnection(receive), watcher.ended.wait())
        finally:
            if not self._stream.expiry:
                watcher.end()
        # A page that has stopped reading would hold this up for ever.
        with suppress(TimeoutError):
            async with asyncio.timeout(0.1):
                await send({"type": "http.response.body"})

    async def _write(self, send: Send) -> None:
        stream, watcher, loop = self._stream, self._stream.watcher, asyncio.get_running_loop()

        async def write(*last: Message) -> None:
            event = f"data: {watcher.take_batch(*last)}\n\n".encode()
            await send({"type": "http.response.body", "body": event, "more_body": True})

        ends = loop.time() + self._limits.stream_s
        with suppress(TimeoutError):
            async with asyncio.timeout_at(ends + self._limits.resume_within_s):
                while stream.held and loop.time() < ends:
                    await write()
                    await watcher.wait()
                await write(Resume(watcher=watcher.id, wait_s=0 if stream.held else ASK_AGAIN_S))
                stream.expiry = loop.call_later(self._limits.resume_within_s, watcher.end)


async def _send_on_socket(watcher: Watcher, socket: WebSocket) -> None:
    async def write() -> None:
        while True:
            await socket.send_text(watcher.take_batch())
            await watcher.wait()

    # Starlette raises RuntimeError for a socket that our side has closed.
    with suppress(WebSocketDisconnect, RuntimeError):
        await _first_of(write(), watcher.ended.wait())
        await socket.close()


async def _disconnection(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


async def _first_of(*work: Awaitable[object]) -> None:
    tasks = [asyncio.ensure_future(each) for each in work]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
    finally:
        for task in tasks:
            task.cancel()
