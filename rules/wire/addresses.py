"""Where other devices can reach this machine."""

import asyncio
from collections.abc import Callable
from ipaddress import IPv4Address

import ifaddr

EVERY_NETWORK = "0.0.0.0"
USUAL_PAGES_PORT = 8450
LOOK_EVERY_S = 2


def own_addresses() -> list[str]:
    """The likeliest to be on the table's network comes first. With no network, there is only loopback."""
    found = {IPv4Address(ip.ip) for card in ifaddr.get_adapters() for ip in card.ips if ip.is_IPv4}
    return [str(ip) for ip in sorted(found, key=_unlikeliness) if not ip.is_loopback] or ["127.0.0.1"]


async def until_changed(look_up: Callable[[], object], known: object) -> None:
    """Waits for this machine to move. It looks in a thread, since Windows is slow to list its networks."""
    while known == await asyncio.to_thread(look_up):
        await asyncio.sleep(LOOK_EVERY_S)


def _unlikeliness(ip: IPv4Address) -> tuple[bool, bool, bool, IPv4Address]:
    """Home Wi-Fi and hotspots are mostly 192.168 or 10; containers' bridges are mostly 172."""
    return ip.is_link_local, str(ip).startswith("172."), not str(ip).startswith("192.168."), ip
