"""The Keeper's console. Anyone may load its empty page; all that fills it is the Keeper's alone."""

from fastapi import APIRouter
from fastapi.responses import Response

from rules.web.routes.console import catalogue, duel, history, preview, roster
from rules.web.site import KEEPER_ONLY, ThisTable, page

router = APIRouter(prefix="/t/{table}/keeper")
for part in (catalogue, duel, history, preview, roster):
    router.include_router(part.router, dependencies=[KEEPER_ONLY])


@router.get("")
async def console(_at: ThisTable) -> Response:
    return page("console")
