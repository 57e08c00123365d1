"""A venue announces where it is on the local network, and hubs look for it."""

import asyncio
import logging
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from zeroconf import Error, IPVersion, ServiceInfo
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from rules.access.venue import Venue
from rules.wire.addresses import EVERY_NETWORK, own_addresses, until_changed

SERVICE = "_slamcup._tcp.local."
MOST_ADDRESSES = 8

log = logging.getLogger(__name__)
_warn_once = cache(log.warning)  # A waiting hub searches over and over.


@dataclass(frozen=True)
class Sighting:
    """Where a venue says that it is. Anyone can announce anything: only its certificate proves it."""

    venue: str
    address: str
    broker_port: int
    pages_port: int


def _addresses_of(host: str | None) -> list[str]:
    """Those of this machine that `host` stands for. mDNS is spoken on these alone."""
    if host == "localhost":
        return ["127.0.0.1"]
    if host not in (None, EVERY_NETWORK):
        return [] if ":" in host else [host]
    return own_addresses()


async def announce(venue: Venue, host: str, pages_port: int) -> None:
    """Until it is cancelled, and afresh whenever this machine's addresses change."""
    while True:
        addresses = await asyncio.to_thread(_addresses_of, host)
        async with _announced(venue, addresses, pages_port):
            await until_changed(partial(_addresses_of, host), addresses)


@asynccontextmanager
async def _announced(venue: Venue, addresses: list[str], pages_port: int) -> AsyncIterator[None]:
    async with _speaking(addresses) as speaker:
        if speaker:
            info = ServiceInfo(
                SERVICE,
                f"{venue.id}-{pages_port}.{SERVICE}",
                pages_port,
                properties={"broker": str(venue.port)},
                server=f"slamcup-{venue.id}.local.",
                parsed_addresses=addresses[:MOST_ADDRESSES],
            )
            await speaker.async_register_service(info, cooperating_responders=True)  # The name is ours alone.
        yield


@asynccontextmanager
async def _speaking(addresses: list[str]) -> AsyncIterator[AsyncZeroconf | None]:
    speaker = None
    try:
        speaker = AsyncZeroconf(addresses, ip_version=IPVersion.V4Only) if addresses else None
    except (OSError, ValueError, RuntimeError, Error) as fault:
        _warn_once(f"mDNS does not work here ({fault}). Pair by address, with --at.")
    try:
        yield speaker
    finally:
        if speaker:
            await speaker.async_close()


async def search(interface: str | None, prefix: str, seconds: float) -> AsyncGenerator[Sighting, None]:
    """Each address of each venue whose id starts so, as they answer."""
    loop = asyncio.get_running_loop()
    names: asyncio.Queue[str] = asyncio.Queue()

    def heard(name: str, **_: Any) -> None:
        if name.startswith(prefix):
            names.put_nowait(name)

    async with _speaking(_addresses_of(interface)) as speaker:
        if speaker is None:
            return
        end, seen = loop.time() + seconds, set()
        async with AsyncServiceBrowser(speaker.zeroconf, SERVICE, handlers=[heard]):
            while (left := end - loop.time()) > 0:
                try:
                    async with asyncio.timeout(left):
                        info = AsyncServiceInfo(SERVICE, await names.get())
                except (TimeoutError, Error):
                    continue
                await info.async_request(speaker.zeroconf, 1000)
                for sighting in _sightings(info):
                    if sighting not in seen:
                        seen.add(sighting)
                        paused = loop.time()
                        yield sighting
                        end += loop.time() - paused  # A slow venue must not use up the others' time.


def _sightings(info: ServiceInfo) -> list[Sighting]:
    port = info.decoded_properties.get("broker") or ""
    if not (info.port and port.isdecimal() and int(port) < 65535):
        return []
    return [
        Sighting(info.name.partition("-")[0], address, int(port), info.port)
        for address in info.parsed_addresses(IPVersion.V4Only)[:MOST_ADDRESSES]
    ]
