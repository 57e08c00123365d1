"""The set-up for fighting a showdown again."""

from collections.abc import Mapping
from typing import Literal

from rules.campaign.characters import Character
from rules.campaign.line_up import Pick, entry_for, line_up, plan_name
from rules.campaign.service import Campaign
from rules.errors import RulesError
from rules.games.draw.declarations import legal_plans
from rules.games.draw.game import Draw
from rules.games.draw.setup import Showdown
from rules.games.guns import Gun

Rematch = Literal["as-now", "healed", "for-fun"]


async def rematch_setup(last: Showdown, how: Rematch, campaign: Campaign) -> Showdown:
    """Characters are as they are now. For fun, they are as they were in `last`, and keep nothing from it."""
    if how == "for-fun":
        return last.model_copy(update={"just_for_fun": True})
    if how == "healed":
        known = (await campaign.current()).characters
        keys = [it.character for it in last.fighters if it.character and it.character in known]
        await campaign.edit(lambda roster: roster.adjust(keys, "For a rematch", healed=True, reloaded=True))
    try:
        return _as_now(last, (await campaign.current()).characters, await campaign.guns())
    except RulesError:
        if last.just_for_fun:  # So one who has since died may still fight.
            return last
        raise


def _as_now(last: Showdown, characters: Mapping[str, Character], guns: Mapping[str, Gun]) -> Showdown:
    """Whoever did not come from the roster, or is no longer on it, stays as they were."""
    if not any((it.character or it.copy_of) in characters for it in last.fighters):
        return last
    entries, picks = [], []
    for fighter, shooter in zip(last.fighters, Draw(last).shooters, strict=True):
        as_before = fighter.model_dump(mode="json")
        pick = Pick(
            character=fighter.character or fighter.copy_of or "",
            copy_named=fighter.name if fighter.copy_of else None,
            gun=fighter.gun.name if "gun" in fighter.for_this_fight else None,
            plan=plan_name(fighter, legal_plans(shooter)),
            targets=fighter.targets,
            state={
                key: as_before[key] for key in fighter.for_this_fight if key in as_before.keys() - {"gun"}
            },
        )
        entries.append(entry_for(pick, characters, guns) if pick.character in characters else as_before)
        picks.append(pick)
    return line_up(entries, picks, last.model_dump(mode="json", exclude={"fighters"})).setup
