"""Everything that is settled before the facedown: fighters, guns, declarations, weather and settings."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from rules.games.attributes import MOST_SKILL, UNCONSCIOUS_AT, Attributes
from rules.games.guns import MOST_GUNS, AsPrinted, Condition, Gun
from rules.games.kit import AnyCase, Name, RulesVersion, Text, check_names, fold, setting
from rules.games.notation import MINUS_SIGNS
from rules.validation import Strict

LONGEST_BURST = 20
MOST_FIGHTERS = 100
MOST_ROUNDS = 50
LARGEST_MODIFIER = 100
FURTHEST_YARDS = 2000

Distance = Annotated[float, Field(ge=0, le=FURTHEST_YARDS), AsPrinted]


def _plain_minus(typed: Any) -> Any:
    return typed.translate(MINUS_SIGNS) if isinstance(typed, str) else typed


_Signed = BeforeValidator(_plain_minus)


class Declaration(Strict):
    """What a fighter means to do, said before the dice go in the cup."""

    doing: Annotated[Literal["draw", "reload", "clear", "nothing"], AnyCase] = Field("draw", title="Doing")
    # One for each shot; the last serves for the rest.
    targets: tuple[Name, ...] = Field((), max_length=100, title="Targets")
    shots: int = Field(1, ge=1, title="Shots")
    fan: int = Field(0, ge=0, title="Fanned shots")
    barrels: int = Field(1, ge=1, le=2, title="Barrels at once")
    burst: int = Field(0, ge=0, le=LONGEST_BURST, title="Rounds in the burst")

    @property
    def shots_declared(self) -> int:
        return (self.fan or self.shots) if self.doing == "draw" else 0

    @property
    def cartridges_a_shot(self) -> int:
        return self.burst or self.barrels

    def target(self, number: int) -> str:
        return self.targets[min(number, len(self.targets)) - 1]


class CarriedGun(Strict):
    """A gun as it is now, and its owner's skill with it."""

    skill: int = Field(ge=0, le=MOST_SKILL, title="Skill")
    gun: Gun = Field(title="Gun")
    loaded: int | None = Field(None, ge=0, title="Cartridges loaded")  # None for a full gun.
    condition: Annotated[Condition, AnyCase] = Field("ready", title="State of the gun")
    warmed: bool = Field(False, title="Gun warmed")
    eased: int = Field(0, ge=0, le=1000, title="Single shots fired from cold")
    damp: bool = Field(False, title="Gun damp")
    warps: int = Field(0, ge=0, le=1000, title="Warps in the barrel")
    winter_oil: bool = Field(False, title="Winter oil")
    cut_guard: bool = Field(False, title="Trigger guard cut off")

    @property
    def cartridges(self) -> int:
        return self.gun.holds if self.loaded is None else self.loaded

    @model_validator(mode="after")
    def _load_fits(self) -> Self:
        if self.cartridges > self.gun.holds:
            raise ValueError(
                f"the {self.gun.name} holds only {self.gun.holds}, so it cannot have {self.loaded}"
            )
        return self


class ArmedFighter(CarriedGun, Attributes):
    """A person with a gun in hand, and where they stand."""

    bundled: bool = Field(False, title="Heavy clothing")
    clothing_waived: bool = Field(False, title="Used to heavy clothing")
    distance_yards: Distance | None = Field(None, title="Own range (yards)")
    modifier: Annotated[int, Field(ge=-LARGEST_MODIFIER, le=LARGEST_MODIFIER), _Signed] = Field(
        0, title="Modifier to hit"
    )
    modifier_reason: Text = Field("", title="Reason for the modifier")
    spare_guns: tuple[CarriedGun, ...] = Field((), max_length=MOST_GUNS, title="Other guns")
    unconscious: bool = Field(False, title="Unconscious")  # As from shock, whatever the hit points.
    # The id of the character who keeps this fighter's wounds; or of the one whom they merely copy.
    character: SkipJsonSchema[str | None] = None
    copy_of: SkipJsonSchema[str | None] = None
    for_this_fight: SkipJsonSchema[tuple[str, ...]] = ()  # The keys that did not come from that character.

    @property
    def starts_out(self) -> bool:
        return self.unconscious or self.hp <= UNCONSCIOUS_AT


class Fighter(Declaration, ArmedFighter):
    """One entry in a showdown's set-up."""

    side: Name | None = Field(None, title="Side")  # None for a loner.

    @property
    def team(self) -> object:
        """Equal for fighters on one side, however its name was typed."""
        return fold(self.side) if self.side else (self.name,)

    @model_validator(mode="after")
    def _declaration_is_legal(self) -> Self:
        if fault := objection(self, self, self.cartridges, self.condition):
            raise ValueError(fault)
        return self


def objection(plan: Declaration, sheet: ArmedFighter, loaded: int, condition: Condition) -> str | None:
    """Why the plan is not allowed, in words that follow the fighter's name."""
    if plan.doing == "draw":
        if condition != "ready":
            return f"cannot draw: the gun is {condition}; clear a jam, or do nothing this round"
        if not loaded:
            return "cannot draw: the gun is empty; reload it"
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
        return (
            f"cannot fan {plan.fan}: a fan is from 2 shots up to a quarter of DEX, which is {sheet.dex // 4}"
        )
    if plan.barrels > 1 and not (gun.shotgun and gun.action == "break-open"):
        return "cannot fire both barrels: that takes a double shotgun"
    if plan.burst and gun.action != "gatling":
        return "cannot fire a burst: that takes a Gatling"
    needed = plan.shots_declared * plan.cartridges_a_shot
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
    temperature_c: Annotated[float, Field(ge=-273, le=100), _Signed] | None = Field(
        None, title="Temperature (°C)"
    )
    temperature_f: Annotated[float, Field(ge=-459, le=212), _Signed] | None = Field(
        None, title="Temperature (°F)"
    )
    settings: HouseRules = Field(default_factory=HouseRules, title="House rules")

    @model_validator(mode="after")
    def _one_scale(self) -> Self:
        if self.temperature_c is not None and self.temperature_f is not None:
            raise ValueError("give the temperature in °C or in °F, not both")
        return self


class Showdown(Weather):
    """The set-up of Draw!."""

    fighters: tuple[Fighter, ...] = Field(max_length=MOST_FIGHTERS, title="Fighters")
    distance_yards: Distance = Field(15, title="Distance (yards)")
    after_round: Literal["stop", "ask", "auto"] = Field("ask", title="After an undecided round")
    max_rounds: int = Field(3, ge=1, le=MOST_ROUNDS, title="Most rounds, when they follow by themselves")
    just_for_fun: bool = Field(False, title="Just for fun")  # No character keeps anything from it.
    rules_version: RulesVersion = 2  # version1.py says what was different.

    @model_validator(mode="after")
    def _makes_a_fight(self) -> Self:
        check_names(fighter.name for fighter in self.fighters)
        if len({fighter.team for fighter in self.fighters}) < 2:
            raise ValueError("a showdown takes at least two fighters, on different sides")
        out = [fighter for fighter in self.fighters if fighter.starts_out and self.rules_version > 1]
        if len({fighter.team for fighter in self.fighters if fighter not in out}) < 2:
            raise ValueError(
                f"{out[0].name} is unconscious, which leaves nobody to fight. "
                f"A fighter needs {UNCONSCIOUS_AT + 1} hit points to stand"
            )
        names = [fighter.name for fighter in self.fighters]
        for fighter in self.fighters:
            others = [name for name in names if name != fighter.name]
            if strays := [target for target in fighter.targets if target not in others]:
                raise ValueError(f"{fighter.name} cannot aim at {strays[0]}; choose from {', '.join(others)}")
            if self.settings.shock_roll and fighter.con is None:
                raise ValueError(f"the shock roll needs {fighter.name}'s CON")
        return self
