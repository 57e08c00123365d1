"""Where the pages can be reached, and what kind of way a request has come by."""

import ipaddress
from dataclasses import dataclass

from starlette.requests import HTTPConnection

from rules.store.documents import Collection
from rules.validation import Strict
from rules.web.settings import WebSettings
from rules.wire.addresses import EVERY_NETWORK, own_addresses
from rules.wire.message import Message

THIS_MACHINE = ("127.0.0.1", "::1", "localhost")
FORWARDING_HEADERS = frozenset({"x-forwarded-for", "forwarded"})


@dataclass
class SiteAddresses:
    """None has a closing slash."""

    settings: WebSettings
    host: str  # It changes when this machine joins another network.
    port: int
    https_port: int | None  # A server with no walk-up and no certificate of the user's has none.

    @property
    def plain(self) -> str:
        return f"http://{self.host}:{self.port}"

    @property
    def usual(self) -> str:
        """For a link that must bring up no warning."""
        return self.settings.public_url or (self.encrypted() if self.settings.certificate else self.plain)

    def encrypted(self, host: str | None = None) -> str:
        """`host` is the name by which a device has already reached us."""
        if (public := self.settings.public_url or "").startswith("https:"):
            return public
        return f"https://{_bracketed(host or self.host)}:{self.https_port}"


class LinksAddress(Message):
    """Where links lead now. A page fetches its QR code again when that changes."""

    channel = "address"
    retained = True

    url: str


class KeeperAddress(Strict):
    """Where a table's Keeper's link last led, so that a command can print the link. Stored by table."""

    url: str
    running: bool
    since: float  # Unix time.


KEEPER_ADDRESSES = Collection("keeper addresses", KeeperAddress, "the address of {name}")


def link_host(settings: WebSettings) -> str:
    """The host to put in links."""
    if settings.names:
        return settings.names[0]
    return own_addresses()[0] if settings.host == EVERY_NETWORK else _bracketed(settings.host)


def _bracketed(host: str) -> str:
    return f"[{host.strip('[]')}]" if ":" in host else host


def address_of(connection: HTTPConnection) -> str:
    """What the limits count by. One home has a whole IPv6 network to pick addresses from."""
    host = connection.client.host if connection.client else ""
    if ":" not in host:
        return host
    try:
        address = ipaddress.IPv6Address(host)
    except ValueError:
        return host
    if address.ipv4_mapped or not address.is_global:
        return str(address.ipv4_mapped or address)
    return str(ipaddress.IPv6Network((address, 64), strict=False))


def _called(connection: HTTPConnection) -> str:
    return connection.headers.get("host", "").lower()


def is_encrypted(connection: HTTPConnection, settings: WebSettings) -> bool:
    """A tunnel may not say what it was sent, and then its name tells."""
    by_name = f"https://{_called(connection)}" == settings.public_url
    secure = connection.scope["scheme"] in ("https", "wss")
    return secure or (by_name and "x-forwarded-proto" not in connection.headers)


def is_forwarded(connection: HTTPConnection, settings: WebSettings) -> bool:
    by_name = settings.public_url and settings.public_url.endswith(f"//{_called(connection)}")
    return bool(by_name) or not FORWARDING_HEADERS.isdisjoint(connection.headers.keys())


def can_be_overheard(connection: HTTPConnection, addresses: SiteAddresses) -> bool:
    """False for HTTPS, and for a request that never left this machine. It never decides who may do what."""
    settings, (host, _, port) = addresses.settings, _called(connection).rpartition(":")
    direct = host.strip("[]") in THIS_MACHINE and port == str(addresses.port)
    at_home = direct and address_of(connection) in THIS_MACHINE and not is_forwarded(connection, settings)
    return not (at_home or is_encrypted(connection, settings))
