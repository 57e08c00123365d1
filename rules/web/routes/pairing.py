"""A hub swaps its code for a login here, and the Keeper hands out codes and revokes hubs."""

from typing import Annotated

from fastapi import APIRouter, Body
from pydantic import BaseModel

from rules.access import logins, pairing
from rules.access.exchange import LABEL_DIGITS, PairingOffer, SealedMessage, code_digits
from rules.errors import RulesError
from rules.web.site import ThisSite, ThisTable
from rules.wire.topics import Slug

router = APIRouter()


class HubInvitation(BaseModel):
    code: str
    minutes: int
    address: str


@router.get("/t/{table}/keeper/hubs")
async def paired(site: ThisSite, at: ThisTable) -> list[str]:
    everyone = await logins.all_logins(site.store)
    return [login.name for login in everyone if login.role == "hub" and at.referee.table in login.tables]


@router.post("/t/{table}/keeper/hubs")
async def fresh_code(site: ThisSite, at: ThisTable) -> HubInvitation:
    code = await pairing.issue(site.store, at.referee.table)
    return HubInvitation(
        code=code, minutes=pairing.LIFE_MINUTES, address=site.addresses.plain.removeprefix("http://")
    )


@router.delete("/t/{table}/keeper/hubs/{hub}")
async def revoke(hub: Slug, site: ThisSite, at: ThisTable) -> None:
    await logins.revoke(site.store, f"{at.referee.table}/{hub}")


@router.post("/pair/begin")
async def begin(offer: PairingOffer, site: ThisSite) -> PairingOffer:
    return await pairing.begin(site.store, offer)


@router.post("/pair/finish")
async def finish(request: SealedMessage, site: ThisSite) -> SealedMessage:
    seated = {
        (name, seat.id.partition("/")[0])
        for name, table in site.tables.items()
        for seat in table.referee.seats.seats
        if seat.online
    }
    return await pairing.finish(site.store, request, seated)


@router.post("/pair")
async def refuse_a_bare_code(code: Annotated[str, Body(embed=True)], site: ThisSite) -> None:
    """An older hub sends its code in the clear, where a listener could take it."""
    await pairing.CODES.drop(site.store, code_digits(code)[:LABEL_DIGITS])
    raise RulesError("This hub runs an older Slamcup. Upgrade it, and pair it with a new code.")
