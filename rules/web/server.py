"""Serves the pages from inside the caller's loop."""

import asyncio
import errno
import socket
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from functools import partial

import uvicorn

from rules.access.keys import KeeperKey
from rules.announcer.service import TableAnnouncer, open_announcer
from rules.background import unwatched
from rules.convention.hall import open_hall
from rules.errors import RulesError
from rules.referee.service import Referee
from rules.store.store import Store
from rules.web.app import build
from rules.web.feed import Feed
from rules.web.hall_feed import HallFeed
from rules.web.limits import WebLimits
from rules.web.passes import Passes
from rules.web.routes.walk_up import kiosk_url
from rules.web.settings import WebSettings
from rules.web.site import ServedTable, Site
from rules.web.watchers import Watchers
from rules.wire.addresses import EVERY_NETWORK, own_addresses
from rules.wire.connection import Broker


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Ctrl-C is the caller's."""
        yield


@asynccontextmanager
async def serve(
    referees: Sequence[Referee],
    store: Store,
    settings: WebSettings,
    broker: Broker | None = None,
    limits: WebLimits | None = None,
) -> AsyncIterator[Site]:
    """With a broker the tables join its hall, and can take walk-up duels."""
    limits = limits or WebLimits()
    async with AsyncExitStack() as stack:
        listener = stack.enter_context(_listen(settings))
        key = await KeeperKey.load(store)
        announcer_setup = await stack.enter_async_context(open_announcer(settings, store))
        tables: dict[str, ServedTable] = {}
        for referee in referees:
            feed = Feed(referee.now, referee.seats, referee.state, referee.rolls)
            tell_keeper = partial(feed.publish, keeper_only=True)
            tell_keeper(referee.hidden_rolls)
            # One loudspeaker can call only one table: the first.
            announcer = TableAnnouncer(
                announcer_setup, feed.publish, None if tables else announcer_setup.speaker
            )
            stack.callback(referee.listen(feed.publish))
            stack.callback(referee.listen_as_keeper(tell_keeper))
            stack.callback(referee.listen(announcer.hear))
            tables[referee.table] = ServedTable(referee, feed, announcer)
        url = f"http://{link_host(settings)}:{listener.getsockname()[1]}"
        hall = hall_feed = None
        if broker:
            fed = [(table.referee, table.feed.publish) for table in tables.values()]
            hall = await stack.enter_async_context(open_hall(fed, store, broker, url, settings.walk_up))
            hall_feed = HallFeed(hall, [table.feed for table in tables.values()])
        watchers = Watchers(limits, key.held_by)
        site = Site(url, tables, store, settings, key, announcer_setup, hall, hall_feed, watchers, limits)
        if hall_feed:
            hall_feed.kiosks = {table: kiosk_url(Passes(site, table)) for table in tables}
            await stack.enter_async_context(unwatched(hall_feed.run()))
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
        ws_max_size=site.limits.socket_message_bytes,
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
        site.watchers.close()
        server.should_exit = True
        await serving


def _listen(settings: WebSettings) -> socket.socket:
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


def link_host(settings: WebSettings) -> str:
    """The host to put in links."""
    if settings.names:
        return settings.names[0]
    if settings.host != EVERY_NETWORK:
        return f"[{settings.host}]" if ":" in settings.host else settings.host
    return own_addresses()[0]
