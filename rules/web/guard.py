"""Stands before every route: keeps other sites out, and holds clients to the limits."""

import ipaddress
import re
import socket
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rules.web import refusals
from rules.web.addresses import address_of
from rules.web.site import Site
from rules.wire.rate_limit import RateLimit

# Trusted Types make the browser refuse any string as markup, so a name can only ever be text.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; font-src 'self'; "
    "media-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; frame-src 'self'; "
    "frame-ancestors 'self'; require-trusted-types-for 'script'"
)
HEADERS = (  # A route may set any of these for itself.
    (b"content-security-policy", POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cache-control", b"no-cache"),
)
HOST = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[\w.-]+?)\.?)(?::\d{1,5})?")
_PHOTO = re.compile(r"/t/[^/]+/(keeper|cup|kiosk)/photo")

Refusal = tuple[int, str]


def rate_limits(per_s: float) -> Callable[[str], RateLimit]:
    """One for each address."""
    return lru_cache(maxsize=4096)(lambda _address: RateLimit(per_s))


class ListedOrigins(CORSMiddleware):
    """Lets the pages of the sites that the Keeper has listed read their answers. They send no cookies."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        super().__init__(app, allow_methods=["*"], allow_headers=["*"], allow_private_network=True)
        self._admissions = site.admissions

    def is_allowed_origin(self, origin: str) -> bool:
        return origin in self._admissions.origins


class Guard:
    """Refuses a request or a socket before any route sees it, and adds the security headers."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app = app
        self._site = site
        names = (*site.settings.names, urlsplit(site.url).hostname or "")
        own = socket.gethostname().lower()
        self._names = {"localhost", own, f"{own.split('.')[0]}.local", *(name.lower() for name in names)}
        self._limits = site.limits
        self._is_ours = lru_cache(maxsize=64)(self._names_us)
        self._rate_limit = rate_limits(site.limits.changes_per_s)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        connection = HTTPConnection(scope)
        headers, address = connection.headers, address_of(connection)
        connection.state.other_origin = origin = self._other_origin(headers)
        refusal = self._stranger(headers, origin)
        if scope["type"] == "http":
            refusal = refusal or self._excess(scope, headers, address)
            app = refusals.refusal(headers, *refusal) if refusal else self._app
            await app(scope, receive, _with_headers(send))
        elif refusal:
            await send({"type": "websocket.close"})
        else:
            await self._app(scope, receive, send)

    def _other_origin(self, headers: Headers) -> str | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        ours = (f"http://{host}", f"https://{host}", self._site.settings.public_url)
        return None if origin is None or origin.lower() in ours else origin

    def _stranger(self, headers: Headers, other_origin: str | None) -> Refusal | None:
        if not self._is_ours(headers.get("host", "").lower()):
            return 421, "This table does not go by that name. Use its address, or list the name in `names`."
        if other_origin not in (None, *self._site.admissions.origins):
            return 403, "Only this table's own pages, and the sites that its Keeper has listed, may do that."
        return None

    def _names_us(self, host: str) -> bool:
        """A site that rebinds its DNS to our address still has to send its own name, never a number."""
        parts = HOST.fullmatch(host)
        if parts is None:
            return False
        try:
            ipaddress.ip_address(parts["v6"] or parts["name"])
        except ValueError:
            return parts["name"] in self._names
        return True

    def _excess(self, scope: Scope, headers: Headers, address: str) -> Refusal | None:
        if "transfer-encoding" in headers:
            return 411, "Send the body with its length."
        most = self._limits.photo_bytes if _PHOTO.fullmatch(scope["path"]) else self._limits.body_bytes
        if int(headers.get("content-length", 0)) > most:
            return 413, f"That is too large: the limit is {most // 1_000_000} MB."
        # A tray's frames are counted apart, or they could crowd out their own player's answers.
        counted_as = f"{address} tray" if scope["path"].endswith("/tray") else address
        if scope["method"] not in ("GET", "HEAD") and not self._rate_limit(counted_as).take():
            return 429, f"Slow down: the limit is {self._limits.changes_per_s} requests a second."
        return None


def _with_headers(send: Send) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            own = dict(message.get("headers", ()))
            usual = [(name, value) for name, value in HEADERS if name not in own]
            message = {**message, "headers": [*message.get("headers", ()), *usual]}
        await send(message)

    return sending
