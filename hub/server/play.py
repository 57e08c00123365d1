"""A table with no hardware: the referee and its pages, with keys and phones for cups."""

import asyncio
from contextlib import AsyncExitStack
from urllib.parse import urlsplit

from hub.folders import data_folder
from hub.server.backups import keep_backups
from hub.server.browser import open_page
from hub.server.terminal import print_calls
from rules.background import unwatched
from rules.referee.service import Referee
from rules.referee.settings import RefereeSettings
from rules.store.store import FILE_NAME, Store
from rules.web.passes import Passes
from rules.web.routes.play.keyboard import play_url
from rules.web.server import serve
from rules.web.settings import WebSettings
from rules.wire.addresses import EVERY_NETWORK

TABLE = "parlour"  # Its own name keeps these duels out of a real table's history.


async def host_play(rules: RefereeSettings, pages: WebSettings, *, seed: int | None, browser: bool) -> None:
    async with AsyncExitStack() as stack:
        store = stack.enter_context(Store(data_folder() / FILE_NAME))
        referee = await stack.enter_async_context(Referee(TABLE, None, store, rules, seed))
        site = await stack.enter_async_context(serve([referee], store, pages))
        await stack.enter_async_context(unwatched(keep_backups(store.folder)))
        here = play_url(site, TABLE)
        if pages.host == EVERY_NETWORK:
            # Loopback works whatever the firewall says, and when the Wi-Fi changes.
            here = here.replace(site.url, f"http://127.0.0.1:{urlsplit(site.url).port}")
        print(f"Play:   {here}\nPhones: {Passes(site, TABLE).link()}\nStage:  {site.stage_url(TABLE)}")
        print(f"Keeper: {site.keeper_url(TABLE)}\nCtrl-C stops the table.", flush=True)
        if browser:
            open_page(here)
        print_calls(referee)
        await asyncio.Event().wait()
