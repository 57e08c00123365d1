"""Turns the Keeper's picks into a showdown's set-up."""

from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field, JsonValue

from rules.campaign.roster import all_guns
from rules.errors import RulesError
from rules.files.fighters import Sheet
from rules.games.draw.declarations import legal_plans
from rules.games.draw.game import Draw
from rules.games.draw.guns import Gun
from rules.games.draw.narration import intent
from rules.games.draw.setup import Showdown
from rules.validation import validate
from rules.web.posted import Posted
from rules.web.routes.console.preview import SetupPreview
from rules.web.site import ThisSite

MOST_PICKS = 32

router = APIRouter()


class Pick(Posted):
    sheet: Sheet
    gun: str | None = None  # By default, the one on their sheet.
    plan: str | None = None  # As `legal_plans` names it.
    targets: tuple[str, ...] = Field((), max_length=100)
    state: dict[str, JsonValue] = Field(
        default_factory=dict
    )  # Laid over their entry: wounds, side, clothing.


class LineUp(Posted):
    picks: tuple[Pick, ...] = Field(max_length=MOST_PICKS)
    ground: dict[str, JsonValue]  # The rest of the set-up.


class DeclarationForm(BaseModel):
    """What one fighter declares, and what else they could."""

    plan: str
    plans: list[tuple[str, str]]  # Each one's name and words.
    targets: list[str]
    enemies: list[str]


class LinedUp(SetupPreview):
    forms: list[DeclarationForm]


@router.post("/line-up")
async def line_up(draft: LineUp, site: ThisSite) -> LinedUp:
    """Last time's plans and targets stand wherever they are still legal."""
    guns = await all_guns(site.store)
    entries = [_entry(pick, guns) for pick in draft.picks]
    # Standing idle is always legal, so this shows what else each of them may do.
    idle = _showdown(draft.ground, [entry | {"doing": "nothing"} for entry in entries])
    forms = []
    for pick, entry, shooter in zip(draft.picks, entries, idle.shooters, strict=True):
        plans = legal_plans(shooter)
        chosen = pick.plan if pick.plan in plans else next(iter(plans))
        enemies = [other.name for other in idle.shooters if other.side != shooter.side]
        plan = plans[chosen]
        shots = (plan.fan or plan.shots) if plan.doing == "draw" else 0
        wanted = [name for name in pick.targets if name in enemies] or [
            _facing(shooter.number, idle, enemies)
        ]
        targets = (wanted + wanted[-1:] * shots)[:shots]
        entry |= plan.model_dump() | {"targets": targets}
        labels = [(name, intent(it)) for name, it in plans.items()]
        forms.append(DeclarationForm(plan=chosen, plans=labels, targets=targets, enemies=enemies))
    game = _showdown(draft.ground, entries)
    return LinedUp(
        setup=game.setup.model_dump(mode="json"), players=game.players(), scene=game.scene(), forms=forms
    )


def _entry(pick: Pick, guns: Mapping[str, Gun]) -> dict[str, Any]:
    sheet = pick.sheet
    entry = {**sheet.entry(sheet.in_hand(guns, pick.gun)), **pick.state}
    if isinstance(entry["hp"], int) and entry["hp"] < 1:
        raise RulesError(f"{sheet.name} is dead. Give them hit points, or leave them out.")
    return entry


def _showdown(ground: Mapping[str, Any], entries: list[dict[str, Any]]) -> Draw:
    return Draw(validate(Showdown, {**ground, "fighters": entries}, "The set-up"))


def _facing(number: int, game: Draw, enemies: list[str]) -> str:
    """The next enemy along, so that a crowd does not all fire at the first one picked."""
    onwards = game.shooters[number:] + game.shooters[:number]
    return next(other.name for other in onwards if other.name in enemies)
