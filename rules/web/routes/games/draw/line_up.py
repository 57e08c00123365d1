"""Shows how the Keeper's picks would stand in a showdown."""

from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field, JsonValue

from rules.campaign.line_up import MOST_PICKS, Pick, entry_for, line_up, newcomer, plan_name
from rules.games.draw.declarations import legal_plans, plan_labels
from rules.games.draw.shooter import Shooter
from rules.web.campaign import ThisCampaign
from rules.web.posted import Posted
from rules.web.routes.console.preview import SetupPreview

router = APIRouter()


class LineUp(Posted):
    picks: tuple[Pick, ...] = Field(max_length=MOST_PICKS, title="Fighters")
    ground: dict[str, JsonValue]  # The rest of the set-up.


class NewcomerPick(Posted):
    pick: Pick


class DeclarationForm(BaseModel):
    """What one fighter declares, and what else they could."""

    plan: str | None
    plans: list[tuple[str, str]]  # Each one's name and words.
    targets: list[str]  # One for each shot.
    enemies: list[str]


class LinedUp(SetupPreview):
    forms: list[DeclarationForm]


@router.post("/line-up")
async def lined_up(draft: LineUp, campaign: ThisCampaign) -> LinedUp:
    characters, guns = (await campaign.current()).characters, await campaign.guns()
    game = line_up([entry_for(pick, characters, guns) for pick in draft.picks], draft.picks, draft.ground)
    forms = [_form(shooter, game.shooters) for shooter in game.shooters]
    return LinedUp(
        setup=game.setup.model_dump(mode="json"), players=game.players(), scene=game.scene(), forms=forms
    )


@router.post("/newcomer")
async def joining(it: NewcomerPick, campaign: ThisCampaign) -> dict[str, Any]:
    """What answers the question of who joins a fight."""
    entry = entry_for(it.pick, (await campaign.current()).characters, await campaign.guns())
    return newcomer(entry).model_dump(mode="json")


def _form(shooter: Shooter, everyone: list[Shooter]) -> DeclarationForm:
    shots = 0 if shooter.out else shooter.plan.shots_declared
    return DeclarationForm(
        plan=plan_name(shooter.plan, legal_plans(shooter)),
        plans=list(plan_labels(shooter).items()),
        targets=[shooter.plan.target(number) for number in range(1, shots + 1)],
        enemies=[other.name for other in everyone if other.side != shooter.side and not other.out],
    )
