"""Play with no hardware: a keyboard or a phone as a cup, and each player's own asks."""

from fastapi import APIRouter

from rules.web.routes.play import joining, keyboard, phone

PREFIX = "/t/{table}"

router = APIRouter()
for part in (joining, keyboard, phone):
    router.include_router(part.router)
