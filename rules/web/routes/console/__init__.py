"""The Keeper's console."""

from fastapi import APIRouter
from fastapi.responses import Response

from rules.web.routes.console import catalogue, duel, history, preview, roster
from rules.web.site import ThisTable, page

PREFIX = "/t/{table}/keeper"

router = APIRouter()
for part in (catalogue, duel, history, preview, roster):
    router.include_router(part.router)


@router.get("")
async def console(_at: ThisTable) -> Response:
    return page("console")
