"""Starts a table's parts in order, and stops them in reverse."""

import asyncio
from contextlib import AsyncExitStack

from hub.folders import data_folder
from hub.settings import Settings
from hub.table.mosquitto import mosquitto
from hub.terminal import print_calls
from rules.board.server import serve
from rules.board.settings import BoardSettings
from rules.referee.journal import FILE_NAME, Journal
from rules.referee.service import Referee


async def host_table(settings: Settings, pages: BoardSettings) -> None:
    async with AsyncExitStack() as stack:
        journal = stack.enter_context(Journal(data_folder() / FILE_NAME))
        broker = settings.broker or await stack.enter_async_context(mosquitto(data_folder() / "broker"))
        referee = await stack.enter_async_context(Referee(settings.table, broker, journal, settings.referee))
        site = await stack.enter_async_context(serve([referee], journal, pages))
        print(
            f"Stage:  {site.stage_url(referee.table)}\nKeeper: {site.keeper_url(referee.table)}", flush=True
        )
        print_calls(referee)
        await asyncio.Event().wait()
