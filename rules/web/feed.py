"""Carries news to pages, in batches: JSON lists of `{"channel", "body"}` items, the clock first."""

import asyncio
import json
import secrets
from collections.abc import Callable

from starlette.requests import HTTPConnection

from rules.wire.message import Message

HEARTBEAT_S = 1.0

Audience = Callable[["Watcher"], bool]  # Which pages a message is for.


def everyone(_watcher: "Watcher") -> bool:
    return True


def keepers(watcher: "Watcher") -> bool:
    return watcher.keeper


def _item(message: Message) -> str:
    return f'{{"channel":"{message.channel}","body":{message.model_dump_json()}}}'


class Feed:
    """The news of one table, or of the hall."""

    def __init__(self, clock: Callable[[], float], *greeting: Message) -> None:
        self.clock = clock
        self.watchers: set[Watcher] = set()
        self._retained: dict[tuple[str, Audience], Message] = {(it.channel, everyone): it for it in greeting}

    def publish(self, message: Message, *, to: Audience = everyone) -> None:
        """The latest retained message of each channel also greets pages that come later. Never waits."""
        if message.retained:
            self._retained[message.channel, to] = message
        if told := list(filter(to, self.watchers)):
            item = _item(message)
            for watcher in told:
                watcher.queue(message, item)

    def add(self, watcher: "Watcher") -> None:
        self.watchers.add(watcher)
        for (_, to), message in self._retained.items():
            if to(watcher):
                watcher.send(message)


class Watcher:
    """One open page. It has a backlog of its own, so a slow page delays nobody else."""

    def __init__(self, feed: Feed, connection: HTTPConnection, keeper: bool, backlog_bytes: int) -> None:
        self.id = secrets.token_urlsafe(16)  # Only its page is told this.
        self.feed = feed
        self.connection = connection  # The request that it began with, and so its cookies and address.
        self.keeper = keeper
        self.ended = asyncio.Event()
        self.on_end: dict[str, Callable[[], object]] = {}  # By what each gives up.
        self._most_bytes = backlog_bytes
        self._backlog: list[str] = []
        self._backlog_bytes = 0
        self._retained: dict[str, str] = {}
        self._news = asyncio.Event()
        self._beat()

    def send(self, message: Message) -> None:
        """To this page alone. Never waits."""
        self.queue(message, _item(message))

    def queue(self, message: Message, item: str) -> None:
        if message.retained:
            self._retained[message.channel] = item
        else:
            self._backlog.append(item)
            self._backlog_bytes += len(item)
        self._news.set()
        if self._backlog_bytes > self._most_bytes:
            self.end()

    def wake(self) -> None:
        self._news.set()

    async def wait(self) -> None:
        await self._news.wait()

    def _beat(self) -> None:
        """By a heartbeat, a page tells silence from a dead link."""
        self.wake()
        self._heartbeat = asyncio.get_running_loop().call_later(HEARTBEAT_S, self._beat)

    def take_batch(self, *last: Message) -> str:
        clock = f'{{"channel":"clock","body":{json.dumps(self.feed.clock())}}}'
        items = ",".join((clock, *self._backlog, *self._retained.values(), *map(_item, last)))
        self._backlog, self._backlog_bytes, self._retained = [], 0, {}
        self._news.clear()
        return f"[{items}]"

    def end(self) -> None:
        """Closes its stream or socket at once. The page says that its link is lost, and asks afresh."""
        self.ended.set()
        self._heartbeat.cancel()
        self.feed.watchers.discard(self)
        while self.on_end:
            self.on_end.popitem()[1]()
