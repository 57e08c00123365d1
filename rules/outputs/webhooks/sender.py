"""One webhook's connection: sends a request, and says what came of it without naming the address."""

from __future__ import annotations

import asyncio
import json
import logging
import ssl
import time
from collections.abc import Sequence
from contextlib import aclosing, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from http import HTTPStatus
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from rules.outputs.webhooks import discord
from rules.outputs.webhooks.events import WebhookEvent
from rules.outputs.webhooks.settings import Webhook

if TYPE_CHECKING:
    import httpx  # It takes a tenth of a second, which a table with no webhook is spared.

MOST_REPLY_BYTES = 20_000
LONGEST_HOLD_S = 3600

_sending = ContextVar("sending", default=False)
# These log each request's address, or its host and the reply's headers.
for _logger in ("httpx", "httpcore.connection", "httpcore.http11"):
    logging.getLogger(_logger).addFilter(lambda _record: not _sending.get())


@dataclass(frozen=True, slots=True)
class Receipt:
    status: int | None  # None if there was no answer.
    trouble: str | None = None  # None if it was accepted.
    gone: bool = False  # Discord has no such webhook, and bans whoever keeps trying.


class WebhookSender:
    """Sends nothing until the time that the server has asked for is up."""

    def __init__(self, webhook: Webhook, answer_s: float) -> None:
        self._webhook, self._answer_s = webhook, answer_s
        self._client: httpx.AsyncClient | None = None
        self._free_at = 0.0

    @property
    def held_s(self) -> float:
        return max(0.0, self._free_at - time.monotonic())

    async def client(self) -> httpx.AsyncClient:
        """The first takes long to make, so it is best asked for before any duel."""
        self._client = self._client or await asyncio.to_thread(_new_client)
        return self._client

    async def close(self) -> None:
        if self._client:
            await self._client.aclose()

    async def send(self, events: Sequence[WebhookEvent], pictures: Sequence[bytes] = ()) -> Receipt:
        await asyncio.sleep(self.held_s)
        client = await self.client()
        import httpx

        quiet = _sending.set(True)
        try:
            async with (
                asyncio.timeout(self._answer_s),
                client.stream(
                    "POST", **self._request(httpx.URL(self._webhook.url), events, pictures)
                ) as reply,
            ):
                return self._receipt(reply, {} if reply.is_success else await _complaint(reply))
        except TimeoutError:
            return Receipt(None, f"Its server did not answer in {self._answer_s:g} seconds.")
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError):  # Their messages can quote the address.
            return Receipt(None, "Its server cannot be reached. Check the network and the address.")
        finally:
            _sending.reset(quiet)

    def _request(
        self, url: httpx.URL, events: Sequence[WebhookEvent], pictures: Sequence[bytes]
    ) -> dict[str, Any]:
        if self._webhook.format == "json":
            (event,) = events
            return {"url": url, "json": event.model_dump(mode="json")}
        url = url.copy_set_param("wait", "true")  # Or a message that is not saved gets no error.
        names = [f"dice-{n + 1}.jpg" for n in range(len(pictures))]
        message = discord.payload(events, names)
        if not pictures:
            return {"url": url, "json": message}
        files = {f"files[{n}]": (names[n], jpeg, "image/jpeg") for n, jpeg in enumerate(pictures)}
        return {"url": url, "data": {"payload_json": json.dumps(message)}, "files": files}

    def _receipt(self, reply: httpx.Response, complaint: dict[str, Any]) -> Receipt:
        status, headers = reply.status_code, reply.headers
        waits = [] if reply.is_success else [headers.get("retry-after"), complaint.get("retry_after")]
        if headers.get("x-ratelimit-remaining") == "0":
            waits.append(headers.get("x-ratelimit-reset-after"))
        self._free_at = time.monotonic() + max(map(_seconds, waits), default=0)
        if reply.is_success:
            return Receipt(status)
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            return Receipt(status, "Its server asks for fewer messages.")
        if self._webhook.format == "discord" and complaint.get("code") in discord.GONE_CODES:
            return Receipt(status, "Discord has no such webhook. Copy its address again.", gone=True)
        advice = "" if reply.is_server_error else " Check the address and the format."
        return Receipt(status, f"Its server refuses, with error {status}.{advice}")


@cache
def _authorities() -> ssl.SSLContext:
    import httpx

    return httpx.create_ssl_context()


def _new_client() -> httpx.AsyncClient:
    """It uses no proxy, which could learn the address."""
    import httpx

    agent = {"user-agent": f"Slamcup/{version('slamcup')}", "accept-encoding": "identity"}
    return httpx.AsyncClient(verify=_authorities(), trust_env=False, timeout=None, headers=agent)


async def _complaint(reply: httpx.Response) -> dict[str, Any]:
    body = b""
    async with aclosing(reply.aiter_raw()) as parts:  # type: ignore[type-var]
        async for part in parts:
            if len(body := body + part) > MOST_REPLY_BYTES:
                return {}
    with suppress(ValueError, RecursionError):
        if isinstance(complaint := json.loads(body), dict):
            return complaint
    return {}


def _seconds(given: Any) -> float:
    try:
        return min(LONGEST_HOLD_S, max(0.0, float(given)))
    except (TypeError, ValueError, OverflowError):
        return 0
