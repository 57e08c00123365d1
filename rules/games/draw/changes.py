"""What can happen to a fighter between rounds: joining, leaving, changing guns, moving, hurt and healing."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from rules.games.asks import BadAnswerError, Choice, Field, Option
from rules.games.attributes import MOST_ARMOUR, MOST_HP, MOST_SKILL
from rules.games.draw import narration
from rules.games.draw.chance import Ground, signed
from rules.games.draw.setup import FURTHEST_YARDS, LARGEST_MODIFIER, CarriedGun, Fighter, Showdown
from rules.games.draw.shooter import Shooter
from rules.games.game import Event, Script, ask
from rules.games.guns import Gun
from rules.games.kit import buttons, counted, plain
from rules.validation import InvalidInputError, Model, validate

LEAVING = {"flee": "Flee", "surrender": "Surrender"}
_CHANGES = {
    "hit points": "Adjust hit points",
    "position": "Range, modifier or armour",
    "gun": "Change guns",
    **LEAVING,
    "return": "Come back into the fight",
}
_MAY_RETURN = ("dropped", "fled", "surrendered")
_REASON = Field("reason", "Reason", "", high=40, kind="text")


def ask_who_joins(
    key: str, shooters: list[Shooter], showdown: Showdown
) -> Script[tuple[Fighter | None, str]]:
    """The newcomer, if the Keeper names one, and the reason."""
    read = partial(_newcomer, {plain(shooter.name) for shooter in shooters}, showdown.settings.shock_roll)
    sides = {it.side: it.sheet.side for it in shooters if isinstance(it.sheet, Fighter)}
    offered = tuple(Option(side, side) for side in sides.values() if side)
    fields = (Field("fighter", "Who joins", "", offered, kind="fighter"), _REASON)
    answer = yield from ask(Choice(key, None, "Somebody joins the fight", fields, read))
    return read(answer), answer["reason"]


def _newcomer(taken: set[str], needs_con: bool, answer: Mapping[str, Any]) -> Fighter | None:
    fighter = _record(Fighter, answer["fighter"], "Who joins")
    if fighter and plain(fighter.name) in taken:
        raise BadAnswerError(f"{fighter.name} is in this fight already. Give the newcomer another name.")
    if fighter and needs_con and fighter.con is None:
        raise BadAnswerError(f"The shock roll needs {fighter.name}'s CON.")
    if fighter and fighter.name in fighter.targets:
        raise BadAnswerError(f"Give {fighter.name} somebody else to aim at.")
    return fighter


def _record(model: type[Model], given: Any, label: str) -> Model | None:
    try:
        return None if given == "" else validate(model, given, label)
    except InvalidInputError as fault:
        raise BadAnswerError(str(fault)) from None


def ask_change(key: str, shooters: list[Shooter], ground: Ground) -> Script[None]:
    """Asks whom to change and in what way, and then for only what that change needs."""
    states = {shooter.name: shooter.state for shooter in shooters}
    fields = (buttons("who", "Who", {name: name for name in states}), buttons("what", "Change", _CHANGES))
    choice = Choice(f"{key}.what", None, "Change a fighter", fields, partial(_check_possible, states))
    picked = yield from ask(choice)
    shooter, what = next(it for it in shooters if it.name == picked["who"]), picked["what"]
    details = (*_details(what, shooter, ground), _REASON)
    check = _new_gun if what == "gun" else None
    answer = yield from ask(Choice(f"{key}.how", None, f"{shooter.name}: {_CHANGES[what]}", details, check))
    reason = answer["reason"].strip()
    if what in LEAVING:
        yield leave(shooter, what, reason)
    elif what == "return":
        yield come_back(shooter, reason)
    elif what == "position":
        yield _move(shooter, answer, ground)
    elif what == "hit points" and answer["hit_points"]:
        yield _adjust(shooter, answer["hit_points"], reason)
    elif what == "gun" and (gun := _new_gun(answer)):
        own = next((spare for spare in shooter.sheet.spare_guns if spare.gun.name == gun.name), None)
        yield change_gun(shooter, own or CarriedGun(gun=gun, skill=answer["skill"]), reason)


def _check_possible(states: Mapping[str, str], answer: Mapping[str, Any]) -> None:
    name, state = answer["who"], states[answer["who"]]
    if answer["what"] in LEAVING and state in ("unconscious", "dead"):
        raise BadAnswerError(f"{name} is {state}, and cannot {answer['what']}.")
    if answer["what"] == "return" and state in ("unconscious", "dead"):
        raise BadAnswerError(f"{name} is {state}. Adjust their hit points to bring them round.")
    if answer["what"] == "return" and state not in _MAY_RETURN:
        raise BadAnswerError(f"{name} is still in the fight.")


def _new_gun(answer: Mapping[str, Any]) -> Gun | None:
    return _record(Gun, answer["gun"], "The gun")


def _details(what: str, shooter: Shooter, ground: Ground) -> tuple[Field, ...]:
    sheet, limit = shooter.sheet, LARGEST_MODIFIER
    return {
        "hit points": (Field("hit_points", "Hit points gained or lost", 0, (), -MOST_HP, MOST_HP),),
        "position": (
            Field(
                "distance_yards",
                "Own range (yards)",
                round(ground.between(shooter)),
                high=FURTHEST_YARDS,
            ),
            Field("modifier", "Modifier to hit", sheet.modifier, (), -limit, limit),
            Field("armour", "Armour", sheet.armour, high=MOST_ARMOUR),
        ),
        "gun": (
            Field(
                "gun",
                "Gun",
                "",
                tuple(Option(it.gun.name, it.gun.name) for it in sheet.spare_guns),
                kind="gun",
            ),
            Field("skill", "Skill, if the gun is not their own", sheet.skill, high=MOST_SKILL),
        ),
    }.get(what, ())


def joined(shooter: Shooter, reason: str) -> Event:
    return _event(shooter, "joined", f"{shooter.name} joins the fight", reason.strip())


def leave(shooter: Shooter, how: str, reason: str) -> Event:
    shooter.fall("fled" if how == "flee" else "surrendered")
    return _event(shooter, shooter.state, f"{shooter.name} {how}s", reason)


def come_back(shooter: Shooter, reason: str) -> Event:
    shooter.rise()
    return _event(shooter, "returned", f"{shooter.name} is back in the fight", reason)


def change_gun(shooter: Shooter, taken: CarriedGun, reason: str) -> Event:
    shooter.take_up(taken)
    return _event(shooter, "gun", f"{shooter.name} takes up the {taken.gun.name}", reason)


def _adjust(shooter: Shooter, change: int, reason: str) -> Event:
    before = shooter.hp
    shooter.adjust(change)
    moved = counted(abs(shooter.hp - before), "hit point")
    text = f"{shooter.name} {'regains' if change > 0 else 'loses'} {moved}"
    text += f" and is {shooter.state}" if shooter.state in ("unconscious", "dead") else ""
    return _event(shooter, "hit points", text, reason)


def _move(shooter: Shooter, answer: Mapping[str, Any], ground: Ground) -> Event:
    """A range that is left as it was stays exact; the showdown's own distance is no range of one's own."""
    update = {"modifier": answer["modifier"], "armour": answer["armour"]}
    if answer["modifier"] != shooter.sheet.modifier or (answer["modifier"] and answer["reason"]):
        update["modifier_reason"] = answer["reason"].strip()
    if (yards := answer["distance_yards"]) != round(ground.between(shooter)):
        update["distance_yards"] = None if yards == ground.distance_yards else yards
    shooter.sheet = shooter.sheet.model_copy(update=update)
    parts = [f"{shooter.name} is at {ground.between(shooter):g} yards"]
    parts += [f"at {signed(answer['modifier'])} to hit"] if answer["modifier"] else []
    parts += [f"with armour {answer['armour']}"] if answer["armour"] else []
    return _event(shooter, "position", ", ".join(parts), answer["reason"].strip())


def _event(shooter: Shooter, change: str, text: str, reason: str) -> Event:
    data = {"name": shooter.name, "change": change, "reason": reason, **narration.standing(shooter)}
    now = f"{shooter.name}: {shooter.state}, {shooter.hp} of {shooter.max_hp} hit points"
    return Event("change", f"{text}: {reason.rstrip('.')}." if reason else f"{text}.", data, (now,))
