"""The hub's side of pairing: swaps a code for a login."""

import asyncio
import json
from collections.abc import AsyncGenerator
from contextlib import aclosing, closing
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlsplit

from pydantic import BaseModel

from hub.errors import HubError
from hub.folders import data_folder
from hub.output import printable
from hub.private import write_private
from hub.seat.pairing.file import PAIRED_FILE, Pairing
from hub.seat.pairing.follow import knock
from rules.access.exchange import (
    WRONG_CODE,
    Content,
    Grant,
    HubName,
    KeyExchange,
    PairingOffer,
    SealedMessage,
    code_digits,
    seal,
    unseal,
)
from rules.access.mdns import search
from rules.errors import RulesError
from rules.wire.addresses import USUAL_PAGES_PORT

SEARCH_S = 5.0
ANSWER_S = 3.0
MAX_ANSWER_BYTES = 4000
MOST_TABLES_TRIED = 3  # Each false table that answers can test one guess at the code.


async def pair(code: str, hub: str, at: str | None, interface: str | None) -> Pairing:
    """Returns once the broker has taken the new login."""
    digits, file = code_digits(code), data_folder() / PAIRED_FILE
    trial = file.with_suffix(".trial")
    write_private(trial, "")  # Before the code is spent.
    trial.unlink()
    pairing = await _redeem(digits, hub, at, interface)
    pairing.save(file)
    for _ in range(20):
        if (answer := await knock(pairing)) == "welcome":
            return pairing
        if answer != "refusal":
            break
        await asyncio.sleep(0.1)
    raise HubError(f"Paired, but the broker at {pairing.broker.url} is out of reach. Check its firewall.")


async def _redeem(digits: str, hub: str, at: str | None, interface: str | None) -> Pairing:
    complaint, answered, tried = None, set[str](), 0
    async with aclosing(_places(at, interface)) as places:
        async for venue, host, port in places:
            if venue in answered:  # At another of its addresses, a slip would count as a second guess.
                continue
            exchange = KeyExchange(digits, as_hub=True)
            try:
                offer = await asyncio.to_thread(_post, host, port, "begin", exchange.offer, PairingOffer)
                tried += 1
                key = exchange.key(offer)
                request = seal(key, exchange.offer.label, HubName(hub=hub))
                answer = await asyncio.to_thread(_post, host, port, "finish", request, SealedMessage)
                if grant := unseal(key, answer, Grant):
                    return Pairing(host=host, **grant.model_dump())
            except (OSError, HTTPException, ValueError):
                pass
            except RulesError as refusal:
                answered.add(venue)
                if complaint in (None, WRONG_CODE):  # Every other table on the network says that.
                    complaint = str(refusal)
            if tried == MOST_TABLES_TRIED:
                raise HubError("Several tables claim that code. Get another, and give the address with --at.")
    if at:
        raise HubError(complaint or f"No table answers at {at}. Check the address and the pages' port.")
    raise HubError(
        complaint or "Found no table for that code. Check it, or give the table's address with --at."
    )


async def _places(at: str | None, interface: str | None) -> AsyncGenerator[tuple[str, str, int], None]:
    if at:
        yield at, *_address(at)
        return
    async with aclosing(search(interface, "", SEARCH_S)) as sightings:
        async for sighting in sightings:
            yield sighting.venue, sighting.address, sighting.pages_port


def _address(typed: str) -> tuple[str, int]:
    try:
        parts = urlsplit(typed.strip() if "//" in typed else f"//{typed.strip()}")
        port = None if parts.scheme == "https" else parts.port  # Pairing has its own encryption.
        return parts.hostname or "", port or USUAL_PAGES_PORT
    except ValueError:
        raise HubError("Give --at as HOST or HOST:PORT, as in the table's stage link.") from None


def _post(host: str, port: int, step: str, body: BaseModel, kind: type[Content]) -> Content:
    # Not urllib, which would go to a proxy or follow a redirect.
    with closing(HTTPConnection(host, port, timeout=ANSWER_S)) as table:
        table.request("POST", f"/pair/{step}", body.model_dump_json(), {"content-type": "application/json"})
        response = table.getresponse()
        answer = json.loads(response.read(MAX_ANSWER_BYTES))
    if response.status == 404:
        raise RulesError(f"The table at {host} runs an older Slamcup. Upgrade it, and pair again.")
    if isinstance(answer, dict) and "error" in answer:
        raise RulesError(printable(str(answer["error"])))
    return kind.model_validate(answer)
