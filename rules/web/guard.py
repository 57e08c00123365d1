"""Stands before every route: keeps other sites out, and holds clients to the limits."""

import ipaddress
import re
import socket
from collections.abc import Iterable
from functools import lru_cache

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rules.web.limits import WebLimits
from rules.wire.rate_limit import RateLimit

# Trusted Types make the browser refuse any string as markup, so a name can only ever be text.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; font-src 'self'; "
    "media-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; frame-src 'self'; "
    "frame-ancestors 'self'; require-trusted-types-for 'script'"
)
HEADERS = (
    (b"content-security-policy", POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
)
HOST = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[\w.-]+?)\.?)(?::\d{1,5})?")

Refusal = tuple[int, str]


class Guard:
    """Refuses a request or a socket before any route sees it, and adds the security headers."""

    def __init__(self, app: ASGIApp, names: Iterable[str], limits: WebLimits) -> None:
        self._app = app
        own = socket.gethostname().lower()
        self._names = {"localhost", own, f"{own.split('.')[0]}.local", *(name.lower() for name in names)}
        self._limits = limits
        self._rate_limit = lru_cache(maxsize=4096)(lambda _address: RateLimit(limits.changes_per_s))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        headers = Headers(scope=scope)
        address = scope["client"][0] if scope["client"] else ""
        refusal = self._stranger(headers)
        if scope["type"] == "http":
            refusal = refusal or self._excess(scope, headers, address)
            app = JSONResponse({"error": refusal[1]}, refusal[0]) if refusal else self._app
            await app(scope, receive, _with_headers(send))
        elif refusal:
            await send({"type": "websocket.close"})
        else:
            await self._app(scope, receive, send)

    def _stranger(self, headers: Headers) -> Refusal | None:
        host = headers.get("host", "").lower()
        if not self._is_ours(host):
            return 421, "This table does not go by that name. Use its address, or list the name in `names`."
        origin = headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return 403, "Only this table's own pages may do that."
        return None

    def _is_ours(self, host: str) -> bool:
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
        if int(headers.get("content-length", 0)) > self._limits.body_bytes:
            return 413, f"That is too large: the limit is {self._limits.body_bytes // 1_000_000} MB."
        if scope["method"] not in ("GET", "HEAD") and not self._rate_limit(address).take():
            return 429, f"Slow down: the limit is {self._limits.changes_per_s} requests a second."
        return None


def _with_headers(send: Send) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = [*message.get("headers", ()), *HEADERS]
            if all(name != b"cache-control" for name, _ in headers):
                headers.append((b"cache-control", b"no-cache"))
            message = {**message, "headers": headers}
        await send(message)

    return sending
