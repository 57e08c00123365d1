"""What a game's own parts of the console ask for."""

from fastapi import APIRouter

from rules.web.routes.games.draw import line_up, odds

PREFIX = "/t/{table}/keeper"

router = APIRouter()
for part in (line_up, odds):
    router.include_router(part.router)
