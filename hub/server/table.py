"""Starts a table's parts in order, and stops them in reverse."""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from hub.lifetime import start_up_ends
from hub.server.backups import keep_backups
from hub.server.dice_reader import open_dice_reader
from hub.server.own_broker import own_broker
from hub.settings import Settings
from rules.access import pairing
from rules.access.mdns import announce
from rules.access.venue import Venue
from rules.background import unwatched
from rules.outputs.home_assistant import discoverable
from rules.referee.service import Referee
from rules.store.store import FILE_NAME, Store
from rules.web.server import serve
from rules.web.site import Site
from rules.wire.connection import Broker

OPEN_FILES = 4096


async def host_tables(
    settings: Settings, folder: Path, on_ready: Callable[[Site, Broker, str | None], None]
) -> None:
    """`on_ready` also gets a pairing code, if the broker is our own."""
    tables, pages, network = settings.tables or (settings.table,), settings.board.shared(), settings.network
    _allow_more_files()
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        store = stack.enter_context(Store(folder / FILE_NAME))
        broker = settings.broker or (await enter(own_broker(store, pages.host, network, tables))).broker
        referees = [Referee(table, broker, store, settings.referee) for table in tables]
        await enter(_all_at_once(referees))
        reader = await enter(open_dice_reader())
        site = await enter(
            serve(referees, store, pages, broker, dice_reader=reader, webhooks=settings.webhooks)
        )
        if network.home_assistant:
            await enter(discoverable(broker, network.home_assistant, tables))
        code = None
        if settings.broker is None:
            venue = await Venue.load(store)
            await enter(unwatched(announce(venue, pages.host, site.addresses.port)))
            code = await pairing.issue(store, tables[0])
        await enter(unwatched(keep_backups(folder)))
        start_up_ends()
        on_ready(site, broker, code)
        await asyncio.Event().wait()


@asynccontextmanager
async def _all_at_once(referees: Sequence[Referee]) -> AsyncIterator[None]:
    """Each may wait a second to be sure that its table is free."""
    stacks = [AsyncExitStack() for _ in referees]
    try:
        opening = map(AsyncExitStack.enter_async_context, stacks, referees)
        for opened in await asyncio.gather(*opening, return_exceptions=True):
            if isinstance(opened, BaseException):
                raise opened
        yield
    finally:
        await asyncio.gather(*(stack.aclose() for stack in stacks))


def _allow_more_files() -> None:
    """A table takes two and a page one, and macOS starts a process with 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < OPEN_FILES:
            resource.setrlimit(resource.RLIMIT_NOFILE, (hard if 0 <= hard < OPEN_FILES else OPEN_FILES, hard))
