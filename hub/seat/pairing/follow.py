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
from rules.access.certificate import is_sealed_with
from rules.access.mdns import search
from rules.background import in_background
from rules.wire import pinning
from rules.wire.broker import BrokerError, LoginRefusedError, WrongBrokerError
from rules.wire.connection import Connection

SEARCH_S = 1.5
PAUSE_S = 0.3
KNOCK_S = 2.0

KnockAnswer = Literal["welcome", "refusal", "stranger", "silence"]
COMPLAINTS = {
    "refusal": "The table %s refuses this hub. If it was revoked, run `slamcup pair CODE` again.",
    "stranger": "Something else answers where the table %s was. If it is set up anew, pair this hub again.",
    "silence": "Waiting for the table %s.",
}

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


async def knock(pairing: Pairing) -> KnockAnswer:
    try:
        async with asyncio.timeout(KNOCK_S), _idle(pairing):
            return "welcome"
    except LoginRefusedError:
        return "refusal"
    except WrongBrokerError:
        return "stranger"
    except (BrokerError, TimeoutError):
        return "silence"


async def with_fingerprint(pairing: Pairing) -> Pairing:
    """A pairing of version 1 pins the first certificate that is sealed with its key, and forgets that key."""
    if pairing.fingerprint:
        return pairing
    try:
        async with asyncio.timeout(KNOCK_S):
            _, link = await asyncio.open_connection(pairing.host, pairing.port, ssl=pinning.any_certificate())
    except (OSError, UnicodeError):
        return pairing
    certificate = pinning.certificate_of(link.get_extra_info("ssl_object"))
    link.transport.abort()
    if certificate is None or not is_sealed_with(certificate, pairing.key):
        return pairing
    return pairing.model_copy(update={"fingerprint": pinning.fingerprint(certificate), "key": ""})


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
            here = await with_fingerprint(pairing)
            answer = await knock(here)
            if answer != "welcome" and file == files[0] and answer != said:
                log.warning(COMPLAINTS[said := answer], pairing.table)
            if found := here if answer == "welcome" else await look_elsewhere(pairing, interface):
                if found != pairing and Pairing.load(file) == pairing:
                    found.save(file)
                return file, found
        await asyncio.sleep(PAUSE_S)


async def look_elsewhere(pairing: Pairing, interface: str | None) -> Pairing | None:
    if pairing.venue is None:
        return None
    async with aclosing(search(interface, pairing.venue, SEARCH_S)) as sightings:
        async for sighting in sightings:
            place = {"host": sighting.address, "port": pinning.tls_port(sighting.broker_port)}
            there = await with_fingerprint(pairing.model_copy(update=place))
            if await knock(there) == "welcome":
                return there
    return None
