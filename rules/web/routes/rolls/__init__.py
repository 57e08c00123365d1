"""Single rolls: the Keeper's, a player's own, and those that a program asks for."""

from fastapi import APIRouter, Depends

from rules.web.permission_check import until_token_ends
from rules.web.routes.rolls import api, keeper, player

PREFIX = "/t/{table}"

router = APIRouter()
router.include_router(api.router, dependencies=[Depends(until_token_ends, scope="function")])
for part in (keeper, player):
    router.include_router(part.router)
