"""Swaps a code for a login."""

import asyncio
import json
from collections.abc import AsyncGenerator
from contextlib import aclosing, closing
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlsplit

from hub.errors import HubError
from hub.folders import data_folder
from hub.private import write_private
from hub.seat.pairing.file import PAIRED_FILE, Pairing
from hub.seat.pairing.follow import knock
from rules.access.mdns import search
from rules.access.pairing import GRANT, TAG_DIGITS, plain
from rules.referee.announcements import printable
from rules.web.settings import WebSettings

SEARCH_S = 5.0
ANSWER_S = 3.0
MAX_ANSWER_BYTES = 4000


async def pair(code: str, hub: str, at: str | None, interface: str | None) -> Pairing:
    """Returns once the broker has taken the new login."""
    code, file = plain(code), data_folder() / PAIRED_FILE
    trial = file.with_suffix(".trial")
    write_private(trial, "")  # Before the code is spent.
    trial.unlink()
    pairing = await _redeem(code, hub, at, interface)
    pairing.save(file)
    for _ in range(20):
        if (answer := await knock(pairing)) == "welcome":
            return pairing
        if answer == "silence":
            break
        await asyncio.sleep(0.1)
    raise HubError(f"Paired, but the broker at {pairing.broker.url} is out of reach. Check its firewall.")


async def _redeem(code: str, hub: str, at: str | None, interface: str | None) -> Pairing:
    complaint, answered = None, set[str]()
    async with aclosing(_places(code, at, interface)) as places:
        async for venue, host, port in places:
            if venue in answered:  # At another of its addresses, a slip would count as a second guess.
                continue
            try:
                answer = await asyncio.to_thread(_post, host, port, {"code": code, "hub": hub})
            except (OSError, HTTPException, ValueError):
                continue
            if isinstance(answer, dict) and "error" in answer:
                complaint = printable(str(answer["error"]))
                answered.add(venue)
                continue  # Another venue's codes may start with the same digits.
            return Pairing(host=host, **GRANT.parse_with_version(answer, "The table's answer").model_dump())
    if at:
        raise HubError(complaint or f"No table answers at {at}. Give the address in its stage link.")
    raise HubError(
        complaint or "Found no table for that code. Check it, or give the table's address with --at."
    )


async def _places(
    code: str, at: str | None, interface: str | None
) -> AsyncGenerator[tuple[str, str, int], None]:
    if at:
        yield at, *_address(at)
        return
    async with aclosing(search(interface, code[:TAG_DIGITS], SEARCH_S)) as sightings:
        async for sighting in sightings:
            yield sighting.venue, sighting.address, sighting.pages_port


def _address(typed: str) -> tuple[str, int]:
    try:
        parts = urlsplit(typed.strip() if "//" in typed else f"//{typed.strip()}")
        return parts.hostname or "", parts.port or WebSettings().port
    except ValueError:
        raise HubError("Give --at as HOST or HOST:PORT, as in the table's stage link.") from None


def _post(host: str, port: int, body: dict[str, str]) -> object:
    # Not urllib, which would take the code to a proxy or follow a redirect.
    with closing(HTTPConnection(host, port, timeout=ANSWER_S)) as table:
        table.request("POST", "/pair", json.dumps(body), {"content-type": "application/json"})
        return json.loads(table.getresponse().read(MAX_ANSWER_BYTES))
