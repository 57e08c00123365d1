"""Single rolls: the Keeper's, a player's own, and those that a program asks for."""

from fastapi import APIRouter

from rules.web.routes.rolls import api, keeper, player

router = APIRouter()
for part in (api, keeper, player):
    router.include_router(part.router)
