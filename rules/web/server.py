"""Serves the pages from inside the caller's loop."""

import asyncio
import errno
import socket
import ssl
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from functools import partial

import uvicorn
from fastapi import FastAPI

from rules.access.admissions import Admissions
from rules.access.venue import Venue
from rules.announcer.service import TableAnnouncer, open_announcer
from rules.background import unwatched
from rules.convention.hall import open_hall
from rules.errors import RulesError
from rules.outputs.webhooks.service import open_webhooks
from rules.outputs.webhooks.settings import Webhook
from rules.referee.service import Referee
from rules.store.store import Store
from rules.web.addresses import SiteAddresses, link_host
from rules.web.app import build
from rules.web.callers import is_keeper
from rules.web.dice_reader import DiceReader
from rules.web.feed import Feed, keepers
from rules.web.guard import rate_limits
from rules.web.hall_feed import HallFeed
from rules.web.https import https_context
from rules.web.limits import WebLimits
from rules.web.program_rolls import ProgramRolls
from rules.web.real_dice import RealDice
from rules.web.settings import WebSettings
from rules.web.site import ServedTable, Site
from rules.web.upkeep import keep_up
from rules.web.watchers import Watchers
from rules.wire.connection import Broker

HTTPS_ABOVE_PORT = 3  # The broker has the two between.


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
    *,
    clock: Callable[[], float] = time.time,
    dice_reader: DiceReader | None = None,
    webhooks: Sequence[Webhook] = (),
) -> AsyncIterator[Site]:
    """With a broker the tables join its hall, and can take walk-up duels. `clock` dates the sessions."""
    limits = limits or WebLimits()
    async with AsyncExitStack() as stack:
        listener = stack.enter_context(_listen(settings.host, settings.port, "--port"))
        secure = stack.enter_context(_listen_for_https(settings)) if broker or settings.certificate else None
        ports = listener.getsockname()[1], secure.getsockname()[1] if secure else None
        addresses = SiteAddresses(settings, link_host(settings), *ports)
        admissions = Admissions(store, clock)
        await admissions.start()
        announcer_setup = await stack.enter_async_context(open_announcer(settings, store))
        tables: dict[str, ServedTable] = {}
        for referee in referees:
            feed = Feed(referee.now, referee.seats, referee.state, referee.rolls)
            tell_keeper = partial(feed.publish, to=keepers)
            tell_keeper(referee.hidden_rolls)
            # One loudspeaker can call only one table: the first.
            announcer = TableAnnouncer(
                announcer_setup, feed.publish, None if tables else announcer_setup.speaker
            )
            stack.callback(referee.listen(feed.publish))
            stack.callback(referee.listen_as_keeper(tell_keeper))
            stack.callback(referee.listen(announcer.hear))
            real_dice = RealDice(referee, store, dice_reader)
            program_rolls = ProgramRolls(referee, feed, limits.forgotten_roll_s)
            stack.callback(referee.listen_as_keeper(program_rolls.show_to_seats))
            await stack.enter_async_context(unwatched(program_rolls.cancel_the_forgotten()))
            tables[referee.table] = ServedTable(referee, feed, announcer, real_dice, program_rolls)
        hall = hall_feed = None
        if broker:
            fed = [(table.referee, table.feed.publish) for table in tables.values()]
            hall = await stack.enter_async_context(
                open_hall(fed, store, broker, lambda: addresses.usual, settings.walk_up)
            )
            hall_feed = HallFeed(hall, [table.feed for table in tables.values()])
        site = Site(
            addresses=addresses,
            venue_id=(await Venue.load(store)).id,
            tables=tables,
            store=store,
            settings=settings,
            admissions=admissions,
            announcer_setup=announcer_setup,
            hall=hall,
            hall_feed=hall_feed,
            watchers=Watchers(limits, is_keeper),
            webhooks=await stack.enter_async_context(open_webhooks(store, list(tables), webhooks)),
            limits=limits,
            openings_by=rate_limits(limits.changes_per_s),
        )
        await stack.enter_async_context(keep_up(site))
        if hall_feed:
            await stack.enter_async_context(unwatched(hall_feed.run()))
        ways_in: dict[socket.socket, ssl.SSLContext | None] = {listener: None}
        if secure:
            ways_in[secure] = await https_context(settings, store)
        await stack.enter_async_context(_running(site, ways_in))
        yield site


@asynccontextmanager
async def _running(site: Site, ways_in: dict[socket.socket, ssl.SSLContext | None]) -> AsyncIterator[None]:
    app = build(site)
    servers = {listener: _Server(_configuration(app, site, tls)) for listener, tls in ways_in.items()}
    serving = [asyncio.create_task(server.serve([listener])) for listener, server in servers.items()]
    try:
        while not all(it.started for it in servers.values()) and not any(it.done() for it in serving):
            await asyncio.sleep(0.001)
        yield
    finally:
        site.watchers.close()
        for server in servers.values():
            server.should_exit = True
        await asyncio.gather(*serving)


def _configuration(app: FastAPI, site: Site, tls: ssl.SSLContext | None) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        lifespan="off" if tls else "auto",  # The app is started once.
        ssl_context_factory=(lambda *_: tls) if tls else None,
        log_config=None,
        log_level="error",  # Its warnings are of bad requests, with which a stranger could fill the terminal.
        access_log=False,  # The Keeper's link is a secret.
        proxy_headers=bool(site.settings.public_url),
        forwarded_allow_ips=[str(network) for network in site.settings.proxies],
        server_header=False,
        ws_max_size=site.limits.socket_message_bytes,
        ws_per_message_deflate=False,  # It would compress each message afresh for every spectator.
        ws_ping_interval=5,
        ws_ping_timeout=10,
        timeout_graceful_shutdown=1,
    )


def _listen_for_https(settings: WebSettings) -> socket.socket:
    """A port that the user has not chosen gives way to any that is free."""
    if settings.https_port is None and 0 < settings.port <= 65535 - HTTPS_ABOVE_PORT:
        with suppress(RulesError):
            return _listen(settings.host, settings.port + HTTPS_ABOVE_PORT, "https_port")
    return _listen(settings.host, settings.https_port or 0, "https_port")


def _listen(host: str, port: int, option: str) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as fault:
        if fault.errno == errno.EADDRINUSE:
            problem = f"Port {port} is in use, perhaps by another Slamcup. Stop that program"
            raise RulesError(f"{problem}, or choose another port with {option}.") from None
        problem = f"Cannot serve the pages on {host}, port {port}: {fault.strerror}"
        raise RulesError(f"{problem}. Choose another host or port.") from None
    # Accepted sockets inherit this; asyncio sets it only on listeners of its own making.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
