"""Keeps a hub with its table: waits for it, and follows it to a new address."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import aclosing, suppress
from pathlib import Path
from typing import Any, Literal

from hub.errors import HubError
from hub.folders import data_folder
from hub.seat.pairing.file import OWN_FILE, PAIRED_FILE, Pairing
from hub.settings import Settings
from rules.access.mdns import search
from rules.background import in_background
from rules.wire.connection import BrokerError, Connection

SEARCH_S = 1.5
PAUSE_S = 0.3
KNOCK_S = 1.5

log = logging.getLogger(__name__)


async def follow_table(settings: Settings, serve: Callable[[Settings], Coroutine[Any, Any, None]]) -> None:
    """Runs `serve` on settings that name a broker, and runs it afresh if the table moves."""
    if settings.broker:
        await serve(settings)
        return
    files = [path for name in (PAIRED_FILE, OWN_FILE) if (path := data_folder() / name).exists()]
    if not files:
        raise HubError(
            "This hub has no table. Run `slamcup pair CODE` with the code that `slamcup table` shows, "
            "start a table on this machine, or name a broker with --broker."
        )
    interface = settings.network.interface
    file, pairing = await _wait_for_table(files, interface)
    while True:
        async with (
            in_background(serve(joined(settings, pairing))) as serving,
            in_background(_wait_for_move(file, pairing, interface)) as moving,
        ):
            await asyncio.wait([serving, moving], return_when=asyncio.FIRST_COMPLETED)
            if serving.done():
                return
        _, pairing = await _wait_for_table([file], interface)
        log.warning("Joining the table afresh, at %s.", pairing.broker.url)


def joined(settings: Settings, pairing: Pairing) -> Settings:
    names = {"table": pairing.table, "hub": pairing.hub or settings.hub}
    for key in settings.model_fields_set & names.keys():
        if pairing.hub is None:
            names[key] = getattr(settings, key)
        elif names[key] != getattr(settings, key):  # The broker would drop all that it said.
            log.warning("Paired as %s, so the %s is not %s.", pairing.username, key, getattr(settings, key))
    return settings.model_copy(update={"broker": pairing.broker, **names})


def _idle(pairing: Pairing) -> Connection:
    return Connection(pairing.broker, [], lambda *_: None)


async def knock(pairing: Pairing) -> Literal["welcome", "refusal", "silence"]:
    try:
        async with asyncio.timeout(KNOCK_S):
            _, door = await asyncio.open_connection(pairing.host, pairing.port)
        door.close()
        async with _idle(pairing):
            return "welcome"
    except (OSError, UnicodeError):
        return "silence"
    except BrokerError:
        return "refusal"


async def _wait_for_move(file: Path, pairing: Pairing, interface: str | None) -> None:
    while pairing == (await _wait_for_table([file], interface))[1]:
        with suppress(BrokerError):
            async with _idle(pairing) as line:
                while line.connected and Pairing.load(file) == pairing:
                    await asyncio.sleep(PAUSE_S)


async def _wait_for_table(files: list[Path], interface: str | None) -> tuple[Path, Pairing]:
    """The files are read each time, so pairing again takes effect by itself."""
    said = None
    while True:
        for file in files:
            if (pairing := Pairing.load(file)) is None:
                raise HubError(f"{file} is gone. Pair this hub again.")
            if (answer := await knock(pairing)) == "welcome":
                return file, pairing
            if file == files[0] and answer != said:
                said = answer
                log.warning(
                    "The table %s refuses this hub. If it was revoked, run `slamcup pair CODE` again."
                    if answer == "refusal"
                    else "Waiting for the table %s.",
                    pairing.table,
                )
            if moved := await look_elsewhere(pairing, interface):
                if Pairing.load(file) == pairing:
                    moved.save(file)
                return file, moved
        await asyncio.sleep(PAUSE_S)


async def look_elsewhere(pairing: Pairing, interface: str | None) -> Pairing | None:
    if pairing.venue is None:
        return None
    async with aclosing(search(interface, pairing.venue, SEARCH_S)) as sightings:
        async for sighting in sightings:
            if sighting.is_sealed_with(pairing.key):
                there = pairing.model_copy(update={"host": sighting.address, "port": sighting.broker_port})
                if await knock(there) == "welcome":
                    return there
    return None
