"""A hub swaps its code for a login here, and the Keeper hands out codes and revokes hubs."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from rules.access import logins, pairing
from rules.web.site import KEEPER_ONLY, ThisSite, ThisTable
from rules.wire.topics import Slug

hubs = APIRouter(prefix="/t/{table}/keeper/hubs", dependencies=[KEEPER_ONLY])


@hubs.get("")
async def paired(site: ThisSite, at: ThisTable) -> list[str]:
    everyone = await logins.all_logins(site.store)
    return [login.name for login in everyone if login.role == "hub" and at.referee.table in login.tables]


@hubs.post("")
async def fresh_code(site: ThisSite, at: ThisTable) -> dict[str, Any]:
    code = await pairing.issue(site.store, at.referee.table)
    return {"code": code, "minutes": pairing.LIFE_MINUTES, "address": site.url.removeprefix("http://")}


@hubs.delete("/{hub}")
async def revoke(hub: Slug, site: ThisSite, at: ThisTable) -> None:
    await logins.revoke(site.store, f"{at.referee.table}/{hub}")


router = APIRouter()
router.include_router(hubs)


@router.post("/pair")
async def pair(code: Annotated[str, Body()], hub: Annotated[Slug, Body()], site: ThisSite) -> dict[str, Any]:
    seated = {
        (name, seat.id.partition("/")[0])
        for name, table in site.tables.items()
        for seat in table.referee.seats.seats
        if seat.online
    }
    return pairing.GRANT.dump_with_version(await pairing.redeem(site.store, code, hub, seated))
