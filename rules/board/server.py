"""Serves the pages from inside the caller's loop."""

import asyncio
import errno
import socket
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager

import uvicorn

from rules.board import limits
from rules.board.access import KeeperKey
from rules.board.addresses import own_addresses
from rules.board.announcer.booth import Microphone, open_booth
from rules.board.app import build
from rules.board.feed import Feed
from rules.board.hall.service import open_hall
from rules.board.settings import EVERY_NETWORK, BoardSettings
from rules.board.site import Site, Table
from rules.errors import RulesError
from rules.referee.journal import Journal
from rules.referee.service import Referee
from rules.wire.client import Broker


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Ctrl-C is the caller's."""
        yield


@asynccontextmanager
async def serve(
    referees: Sequence[Referee], journal: Journal, settings: BoardSettings, broker: Broker | None = None
) -> AsyncIterator[Site]:
    """With a broker the tables join its hall, and can take walk-up duels."""
    async with AsyncExitStack() as stack:
        listener = stack.enter_context(_listen(settings))
        key = await KeeperKey.kept_in(journal)
        booth = await stack.enter_async_context(open_booth(settings, journal))
        tables: dict[str, Table] = {}
        for referee in referees:
            feed = Feed(referee)
            # One loudspeaker can call only one table: the first.
            microphone = Microphone(booth, feed, None if tables else booth.speaker)
            stack.callback(referee.listen(feed.publish))
            stack.callback(referee.listen(microphone.hear))
            tables[referee.table] = Table(referee, feed, microphone)
        url = f"http://{link_host(settings)}:{listener.getsockname()[1]}"
        hall = None
        if broker:
            fed = [(table.referee, table.feed) for table in tables.values()]
            hall = await stack.enter_async_context(open_hall(fed, journal, broker, url, settings.walk_up))
        site = Site(url, tables, journal, settings, key, booth, hall)
        await stack.enter_async_context(_running(site, listener))
        yield site


@asynccontextmanager
async def _running(site: Site, listener: socket.socket) -> AsyncIterator[None]:
    config = uvicorn.Config(
        build(site),
        log_config=None,
        access_log=False,  # The Keeper's link is a secret.
        proxy_headers=False,
        server_header=False,
        ws_max_size=limits.MAX_SOCKET_MESSAGE_BYTES,
        ws_per_message_deflate=False,  # It would compress each message afresh for every spectator.
        ws_ping_interval=5,
        ws_ping_timeout=10,
        timeout_graceful_shutdown=1,
    )
    server = _Server(config)
    serving = asyncio.create_task(server.serve([listener]))
    try:
        while not server.started and not serving.done():
            await asyncio.sleep(0.005)
        yield
    finally:
        server.should_exit = True
        await serving


def _listen(settings: BoardSettings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family)
    except OSError as fault:
        if fault.errno == errno.EADDRINUSE:
            problem = f"Port {settings.port} is in use, perhaps by another Slamcup. Stop that program"
            raise RulesError(f"{problem}, or choose another port with --port.") from None
        problem = f"Cannot serve the pages on {settings.host}, port {settings.port}: {fault.strerror}"
        raise RulesError(f"{problem}. Choose another host or port.") from None
    # Accepted sockets inherit this; asyncio sets it only on listeners of its own making.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def link_host(settings: BoardSettings) -> str:
    """The host to put in links."""
    if settings.names:
        return settings.names[0]
    if settings.host != EVERY_NETWORK:
        return f"[{settings.host}]" if ":" in settings.host else settings.host
    return own_addresses()[0]
