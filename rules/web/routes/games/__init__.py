"""What a game's own parts of the console ask for. It is all the Keeper's alone."""

from fastapi import APIRouter

from rules.web.routes.games.draw import line_up, odds
from rules.web.site import KEEPER_ONLY

router = APIRouter(prefix="/t/{table}/keeper", dependencies=[KEEPER_ONLY])
for part in (line_up, odds):
    router.include_router(part.router)
