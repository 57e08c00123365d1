"""What a game's own parts of the console ask for."""

from fastapi import APIRouter

from rules.web.routes.games.draw import line_up, odds

router = APIRouter(prefix="/t/{table}/keeper")
for part in (line_up, odds):
    router.include_router(part.router)
