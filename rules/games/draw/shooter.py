"""How one fighter and his gun stand, as a fight goes on."""

from dataclasses import dataclass
from typing import Any, Literal

from rules.games.draw.setup import ArmedFighter, Declaration, Weather
from rules.games.draw.weather import chill_on

State = Literal["standing", "wounded", "dropped", "unconscious", "dead"]
Phase = Literal["countdown", "waiters", "third shots", "single"]
Result = Literal["hit", "impale", "miss", "dud", "jam", "ruined", "iced", "wasted"]

SIZE_PENALTY = {"pistol": 0, "long": 5, "gatling": 15}
CARTRIDGES_A_ROUND = 2
SMALLEST_WARPING_LOAD = 3


class Shooter:
    def __init__(
        self, sheet: ArmedFighter, number: int, weather: Weather, plan: Declaration, side: object = None
    ) -> None:
        self.sheet = sheet
        self.name = sheet.name
        self.number = number  # His place in the set-up, from 1.
        self.side = side
        self.plan = plan
        self.chill = chill_on(sheet, weather)
        self.wrapped = sheet.bundled and not sheet.clothing_waived
        self.quick_draw = sheet.dex + sheet.skill // 10 - SIZE_PENALTY[sheet.gun.size]
        self.max_hp = max(sheet.hp, sheet.max_hp or 0)
        self.malfunction = sheet.gun.malfunction - (self.chill.malfunction if self.chill else 0)
        self.start_fight()

    def start_fight(self) -> None:
        sheet = self.sheet
        self.hp = sheet.hp
        self.out = False
        self.loaded = sheet.cartridges
        self.condition = sheet.condition
        self.warmed = sheet.warmed
        self.eased = sheet.eased
        self.damp = sheet.damp
        self.warps = sheet.warps
        self.start_round()

    def start_round(self) -> None:
        if not self.out:
            self.state: State = "standing"
        self.total: int | None = None
        self.cup: list[int] | None = None  # The dice of the draw, once they are revealed.
        self.may_aim = True
        self.damage_taken = 0
        self.hit_by_aimed_shot = False
        self.fan_wasted = False
        self.fired = 0

    @property
    def wounded(self) -> bool:
        return self.state == "wounded"

    def take(self, damage: int) -> None:
        self.hp -= damage
        self.damage_taken += damage
        if self.hp <= 0:
            self.fall("dead")
        elif self.hp <= 2:
            self.fall("unconscious")
        elif 2 * self.damage_taken > self.sheet.siz:
            self.fall("dropped")
        else:
            self.state = "wounded"

    def fall(self, state: State) -> None:
        self.state = state
        self.out = True

    def spend(self, cartridges: int) -> None:
        self.loaded -= cartridges
        self.fired += cartridges

    def reload(self) -> int:
        gun = self.sheet.gun
        added = min(gun.holds - self.loaded, gun.holds if gun.takes_magazine else CARTRIDGES_A_ROUND)
        self.loaded += added
        return added

    def feel_the_cold(self, easing_shots: int) -> Literal["warped", "warmed"] | None:
        """What this round's firing has done to a gun that began it cold."""
        if self.chill is None or self.warmed or self.condition == "ruined":
            return None
        emptied = self.fired == self.sheet.gun.holds >= SMALLEST_WARPING_LOAD
        if emptied or (self.plan.burst and self.fired > 1):
            self.warps += 1
            return "warped"
        if not self.plan.fan and self.plan.cartridges_a_shot == 1:
            self.eased += self.fired
        self.warmed = self.eased >= easing_shots
        return "warmed" if self.warmed else None

    def carried(self) -> dict[str, Any]:
        """What to lay over his entry in the next fight's set-up."""
        kept = ("hp", "max_hp", "loaded", "condition", "warmed", "eased", "damp", "warps")
        return {key: getattr(self, key) for key in kept}


@dataclass(frozen=True, slots=True)
class Chance:
    percent: int
    damage: str | None  # None where a shotgun does not reach.
    why: tuple[str, ...]


@dataclass(slots=True)
class Shot:
    """A shot that is due, and what came of it once it has a result."""

    by: Shooter
    number: int  # Among his shots this round, from 1.
    at: str
    phase: Phase
    count: int | None
    aimed: bool = False
    chance: Chance | None = None
    roll: int | None = None  # A percentile roll, or a fan die from 1 to 10.
    cold_roll: int | None = None  # A fan die with its units, where the cold called for them.
    d6: int | None = None
    result: Result | None = None
    hits: int = 0
    thrown: tuple[int, ...] = ()  # Each damage throw, with its bonus.

    @property
    def damage(self) -> int:
        return sum(self.thrown)

    @property
    def worst_wound(self) -> int:
        """An impale's two throws are one wound; each barrel, and each hit of a burst, is its own."""
        first = 2 if self.result == "impale" else 1
        return max((sum(self.thrown[:first]), *self.thrown[first:]))
