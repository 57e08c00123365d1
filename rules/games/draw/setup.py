"""Everything that is settled before the facedown: fighters, guns, declarations, weather and settings."""

from typing import Literal, Self

from pydantic import Field, model_validator

from rules.games.draw.guns import Gun
from rules.games.kit import Name, check_names, fold, setting
from rules.validation import Strict

LONGEST_BURST = 20
MOST_FIGHTERS = 100
MOST_ROUNDS = 50
FURTHEST_YARDS = 2000

Condition = Literal["ready", "jammed", "iced", "ruined"]


class Declaration(Strict):
    """What a fighter says he will do, before the dice go in the cup."""

    doing: Literal["draw", "reload", "clear", "nothing"] = "draw"
    targets: tuple[Name, ...] = Field((), max_length=100)  # One for each shot; the last serves for the rest.
    shots: int = Field(1, ge=1)
    fan: int = Field(0, ge=0)
    barrels: int = Field(1, ge=1, le=2)
    burst: int = Field(0, ge=0, le=LONGEST_BURST)

    @property
    def cartridges_a_shot(self) -> int:
        return self.burst or self.barrels

    def target(self, number: int) -> str:
        return self.targets[min(number, len(self.targets)) - 1]


class Attributes(Strict):
    """On the classic scale."""

    name: Name
    dex: int = Field(ge=1, le=200)
    siz: int = Field(ge=1, le=500)
    hp: int = Field(ge=1, le=500)
    max_hp: int | None = Field(None, ge=1, le=500)
    con: int | None = Field(None, ge=1, le=500)
    luck: int | None = Field(None, ge=0, le=300)


class ArmedFighter(Attributes):
    """A person with his gun, as it is now."""

    skill: int = Field(ge=0, le=300)
    gun: Gun
    loaded: int | None = Field(None, ge=0)  # None for a full gun.
    condition: Condition = "ready"
    bundled: bool = False
    clothing_waived: bool = False
    warmed: bool = False
    eased: int = Field(0, ge=0, le=1000)  # Single shots fired from cold.
    damp: bool = False
    warps: int = Field(0, ge=0, le=1000)
    winter_oil: bool = False
    cut_guard: bool = False

    @property
    def cartridges(self) -> int:
        return self.gun.holds if self.loaded is None else self.loaded

    @model_validator(mode="after")
    def _load_fits(self) -> Self:
        if self.cartridges > self.gun.holds:
            raise ValueError(
                f"{self.name}'s gun holds only {self.gun.holds}, so it cannot have {self.loaded}"
            )
        return self


class Fighter(Declaration, ArmedFighter):
    side: Name | None = None  # None for a man on his own.

    @property
    def team(self) -> object:
        """Equal for fighters on one side, however its name was typed."""
        return fold(self.side) if self.side else (self.name,)

    @model_validator(mode="after")
    def _declaration_is_legal(self) -> Self:
        if fault := objection(self, self, self.cartridges, self.condition):
            raise ValueError(f"{self.name} {fault}")
        return self


def objection(plan: Declaration, sheet: ArmedFighter, loaded: int, condition: Condition) -> str | None:
    """Why the plan is not allowed, worded to follow the fighter's name."""
    if plan.doing == "draw":
        if condition != "ready":
            return f'cannot draw: the gun is {condition}; set doing to "clear" (for a jam) or "nothing"'
        if not loaded:
            return 'cannot draw: the gun is empty; set doing to "reload"'
        return _objection_to_shots(plan, sheet, loaded)
    if plan.doing == "clear" and condition != "jammed":
        return "has no jam to clear"
    if plan.doing == "reload" and (loaded == sheet.gun.holds or condition == "ruined"):
        return "cannot reload a gun that is full or ruined"
    return None


def _objection_to_shots(plan: Declaration, sheet: ArmedFighter, loaded: int) -> str | None:
    gun = sheet.gun
    if sum([plan.shots > 1, plan.fan > 0, plan.barrels > 1, plan.burst > 0]) > 1:
        return "can declare only one of shots, fan, barrels and burst"
    if plan.shots > gun.shots:
        return f"cannot fire {plan.shots} shots: the gun allows {gun.shots} a round"
    if plan.fan and gun.action != "single":
        return "cannot fan: only a single-action revolver can be fanned"
    if plan.fan and not 2 <= plan.fan <= sheet.dex // 4:
        return f"cannot fan {plan.fan}: a fan is from 2 shots up to DEX // 4, which is {sheet.dex // 4}"
    if plan.barrels > 1 and not (gun.shotgun and gun.action == "break-open"):
        return "cannot fire both barrels: that takes a double shotgun"
    if plan.burst and gun.action != "gatling":
        return "cannot fire a burst: that takes a Gatling"
    needed = (plan.fan or plan.shots) * plan.cartridges_a_shot
    return f"cannot fire {needed} with only {loaded} loaded" if needed > loaded else None


class HouseRules(Strict):
    draw_zero_is_ten: bool = setting(False, "Draw 0 is ten", "A 0 adds ten to the total, not nothing")
    fan_zero_hits: bool = setting(False, "Fan 0 hits", "A 0 on a fan die is zero and hits, not ten")
    aim_doubles_range: bool = setting(False, "Classic aiming", "Aiming doubles base range too")
    shock_roll: bool = setting(False, "Shock roll", "A wound of half the hit points: CON × 5 or pass out")
    bell: bool = setting(False, "The bell", "Draw on the bell; a slam before it is a false start")
    bell_bonus: int = setting(5, "Bell bonus", "Added to the total of the first after the bell", ge=0, le=50)
    repoint_held_shots: bool = setting(False, "Re-point shots", "Ask about a shot whose target is out")
    cracking_c: int = setting(0, "Barrels crack at", "This temperature (°C) and below", ge=-100, le=0)
    easing_shots: int = setting(3, "Easing in", "Single shots that warm a cold gun", ge=1, le=20)


class Weather(Strict):
    temperature_c: float | None = Field(None, ge=-273, le=100)
    temperature_f: float | None = Field(None, ge=-459, le=212)
    settings: HouseRules = Field(default_factory=HouseRules)

    @model_validator(mode="after")
    def _one_scale(self) -> Self:
        if self.temperature_c is not None and self.temperature_f is not None:
            raise ValueError("give temperature_c or temperature_f, not both")
        return self


class Showdown(Weather):
    fighters: tuple[Fighter, ...] = Field(max_length=MOST_FIGHTERS)
    distance_yards: float = Field(15, ge=0, le=FURTHEST_YARDS)
    after_round: Literal["stop", "ask", "auto"] = "ask"  # What follows if more than one side stands.
    max_rounds: int = Field(3, ge=1, le=MOST_ROUNDS)  # For "auto".

    @model_validator(mode="after")
    def _makes_a_fight(self) -> Self:
        check_names(fighter.name for fighter in self.fighters)
        if len({fighter.team for fighter in self.fighters}) < 2:
            raise ValueError("a showdown takes at least two fighters, on different sides")
        names = [fighter.name for fighter in self.fighters]
        for fighter in self.fighters:
            others = [name for name in names if name != fighter.name]
            if strays := [target for target in fighter.targets if target not in others]:
                raise ValueError(f"{fighter.name} cannot aim at {strays[0]}; choose from {', '.join(others)}")
            if self.settings.shock_roll and fighter.con is None:
                raise ValueError(f"the shock roll needs {fighter.name}'s con")
        return self
