"""Shows how any game's set-up would stand."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field, JsonValue

from rules.games import catalogue
from rules.games.game import Scene
from rules.web.posted import Posted

router = APIRouter()


class SetupDraft(Posted):
    game: str = Field(max_length=40)
    setup: dict[str, JsonValue]


class SetupPreview(BaseModel):
    setup: dict[str, Any]
    players: tuple[str, ...]
    scene: Scene


@router.post("/preview")
async def preview(draft: SetupDraft) -> SetupPreview:
    game = catalogue.start(draft.game, draft.setup)
    return SetupPreview(setup=game.setup.model_dump(mode="json"), players=game.players(), scene=game.scene())
