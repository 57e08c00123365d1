"""A table with no hardware: the referee and its pages, with keys and phones for cups."""

import asyncio
from contextlib import AsyncExitStack

from hub.folders import data_folder
from hub.lifetime import start_up_ends
from hub.server.backups import keep_backups
from hub.server.browser import open_page
from hub.server.dice_reader import open_dice_reader
from hub.server.terminal import print_announcements
from hub.settings import Settings
from rules.background import unwatched
from rules.referee.service import Referee
from rules.store.store import FILE_NAME, Store
from rules.web.passes import Passes
from rules.web.routes.play.keyboard import play_url
from rules.web.server import serve
from rules.web.settings import WebSettings
from rules.web.site import Site
from rules.wire.addresses import EVERY_NETWORK

TABLE = "parlour"  # Its own name keeps these duels out of a real table's history.


async def host_play(settings: Settings, pages: WebSettings, *, seed: int | None, browser: bool) -> None:
    async with AsyncExitStack() as stack:
        store = stack.enter_context(Store(data_folder() / FILE_NAME))
        referee = await stack.enter_async_context(Referee(TABLE, None, store, settings.referee, seed))
        reader = await stack.enter_async_context(open_dice_reader())
        site = await stack.enter_async_context(
            serve([referee], store, pages, dice_reader=reader, webhooks=settings.webhooks)
        )
        await stack.enter_async_context(unwatched(keep_backups(store.folder)))
        start_up_ends()
        _print_links(site)
        print("Ctrl-C stops the table.", flush=True)
        site.on_new_links.append(lambda: _print_links(site, "\nThe links have changed.\n"))
        if browser:
            open_page(_own_link(site))
        print_announcements(referee)
        await asyncio.Event().wait()


def _own_link(site: Site) -> str:
    link = play_url(site, TABLE)
    if site.settings.host != EVERY_NETWORK:
        return link
    # Loopback works whatever the firewall says, and when the Wi-Fi changes.
    return link.replace(site.url, f"http://127.0.0.1:{site.addresses.port}")


def _print_links(site: Site, heading: str = "") -> None:
    print(f"{heading}Play:   {_own_link(site)}\nPhones: {Passes(site, TABLE).link()}")
    print(f"Stage:  {site.watch_url(f'/t/{TABLE}/')}\nKeeper: {site.keeper_url(TABLE)}", flush=True)
