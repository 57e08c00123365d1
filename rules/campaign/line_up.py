"""Turns the Keeper's picks into a showdown's set-up, with each character as they stand now."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field, JsonValue

from rules.campaign.characters import Character
from rules.errors import RulesError
from rules.games.attributes import Attributes
from rules.games.draw.declarations import aimed_at, legal_plans
from rules.games.draw.game import Draw
from rules.games.draw.setup import Declaration, Fighter, Showdown, Weather
from rules.games.draw.shooter import GUN_STATE, Shooter
from rules.games.guns import Gun
from rules.games.kit import Name
from rules.validation import Strict, validate

MOST_PICKS = 32
_OF_THE_CHARACTER = {*Attributes.model_fields, *Declaration.model_fields, *GUN_STATE, "skill", "spare_guns"}


class Pick(Strict):
    """One fighter in a set-up."""

    character: str = Field(max_length=200)  # An id.
    copy_named: Name | None = Field(None, title="Name")  # For an unhurt copy, in place of the character.
    gun: str | None = Field(None, max_length=80)  # By default, the one on their sheet.
    plan: str | None = Field(None, max_length=40)  # As `legal_plans` names it.
    targets: tuple[str, ...] = Field((), max_length=100)
    state: dict[str, JsonValue] = Field(default_factory=dict)  # Laid over their entry: side, range, clothing.

    def gun_for(self, character: Character, guns: Mapping[str, Gun]) -> str | None:
        """A gun that has since been removed gives way to the one on their sheet."""
        return self.gun if self.gun in {*guns, *(it.name for it in character.weapons)} else None


def entry_for(pick: Pick, characters: Mapping[str, Character], guns: Mapping[str, Gun]) -> dict[str, Any]:
    character = characters.get(pick.character)
    if character is None:
        raise RulesError("One of these fighters is no longer on the roster. Pick them again.")
    gun = pick.gun_for(character, guns)
    chosen = {**pick.state, "for_this_fight": [*pick.state, *["gun"] * bool(gun)]}
    if pick.copy_named:
        return character.copy_in_fight(guns, gun, pick.copy_named) | chosen
    if character.state == "dead":
        raise RulesError(f"{character.name} is dead. Give them hit points, or leave them out.")
    return character.in_fight(guns, gun) | chosen


def line_up(entries: Sequence[dict[str, Any]], picks: Sequence[Pick], ground: Mapping[str, Any]) -> Draw:
    """A plan or a target that is no longer legal gives way to one that is. Unchosen targets are spread."""
    idle = _idle(ground, entries)
    fighters = []
    for pick, entry, shooter in zip(picks, entries, idle.shooters, strict=True):
        plans = legal_plans(shooter)
        enemies = {other.name for other in idle.shooters if other.side != shooter.side and not other.out}
        plan = plans.get(pick.plan or "") or next(iter(plans.values()))
        targets = tuple(name for name in pick.targets if name in enemies)[: plan.shots_declared]
        fighters.append(entry | aimed_at(plan, targets).model_dump())
    return _showdown(ground, fighters)


def newcomer(entry: dict[str, Any]) -> Fighter:
    """One who joins between rounds, declaring the first thing that they can."""
    idle = validate(Fighter, entry | {"doing": "nothing"}, "Who joins")
    plan = next(iter(legal_plans(Shooter(idle, 1, Weather(), idle)).values()))
    return idle.model_copy(update=dict(plan))


def plan_name(declared: Declaration, plans: Mapping[str, Declaration]) -> str | None:
    wanted = declared.model_dump(include=set(Declaration.model_fields) - {"targets"})
    return next((name for name, it in plans.items() if it.model_dump(exclude={"targets"}) == wanted), None)


def recognised(setup: Mapping[str, Any], characters: Mapping[str, Character]) -> dict[str, Any]:
    """In a script's set-up, a fighter with a character's name, DEX, SIZ and hit points is that character.

    A fighter that gives `character` itself, if only as null, is left as it is.
    """
    keys = ("name", "dex", "siz", "hp")
    known = {it.name: it for it in characters.values()}

    def marked(fighter: Any) -> Any:
        character = known.get(str(fighter.get("name"))) if isinstance(fighter, dict) else None
        if character and all(fighter.get(key) == getattr(character, key) for key in keys):
            chosen = [key for key in fighter if key not in _OF_THE_CHARACTER]
            return {
                "character": character.id,
                "max_hp": character.max_hp,
                "for_this_fight": chosen,
                **fighter,
            }
        return fighter

    fighters = setup.get("fighters")
    return {**setup, "fighters": list(map(marked, fighters))} if isinstance(fighters, list) else dict(setup)


def _idle(ground: Mapping[str, Any], entries: Sequence[dict[str, Any]]) -> Draw:
    """Doing nothing is always legal, so this shows what else each of them may do."""
    nothing = Declaration(doing="nothing").model_dump()
    return _showdown(ground, [entry | nothing for entry in entries])


def _showdown(ground: Mapping[str, Any], entries: list[dict[str, Any]]) -> Draw:
    return Draw(validate(Showdown, {**ground, "fighters": entries}, "The set-up"))
