"""How one fighter and their guns stand, as a fight goes on."""

from dataclasses import dataclass
from typing import Any, Literal

from rules.games.attributes import UNCONSCIOUS_AT
from rules.games.draw.setup import ArmedFighter, CarriedGun, Declaration, Weather
from rules.games.draw.weather import chill_on

State = Literal["standing", "wounded", "dropped", "unconscious", "dead", "fled", "surrendered"]
Phase = Literal["countdown", "waiters", "third shots", "single"]
Result = Literal["hit", "impale", "miss", "dud", "jam", "ruined", "iced", "wasted"]

SIZE_PENALTY = {"pistol": 0, "long": 5, "gatling": 15}
CARTRIDGES_A_ROUND = 2
SMALLEST_WARPING_LOAD = 3
GUN_STATE = ("loaded", "condition", "warmed", "eased", "damp", "warps")


class Shooter:
    """A fighter during a fight. `sheet` is replaced when the gun in hand or the position changes."""

    def __init__(
        self, sheet: ArmedFighter, number: int, weather: Weather, plan: Declaration, side: object = None
    ) -> None:
        self.name = sheet.name
        self.number = number  # The place in the set-up, from 1.
        self.side = side
        self.plan = plan
        self.wrapped = sheet.bundled and not sheet.clothing_waived
        self.max_hp = max(sheet.hp, sheet.max_hp or 0)
        self._weather = weather
        self._arm(sheet)
        self.start_fight()
        self.character = sheet.character
        self.began = Shooter.lasting(self) if sheet.character else {}

    def _arm(self, sheet: ArmedFighter) -> None:
        self.sheet = sheet
        self.chill = chill_on(sheet, self._weather)
        self.quick_draw = sheet.dex + sheet.skill // 10 - SIZE_PENALTY[sheet.gun.size]
        self.malfunction = sheet.gun.malfunction - (self.chill.malfunction if self.chill else 0)

    def start_fight(self) -> None:
        self.hp = self.sheet.hp
        self.out = False
        self._read_gun_state()
        self.start_round()

    def _read_gun_state(self) -> None:
        sheet = self.sheet
        self.loaded = sheet.cartridges
        self.condition = sheet.condition
        self.warmed = sheet.warmed
        self.eased = sheet.eased
        self.damp = sheet.damp
        self.warps = sheet.warps

    def start_round(self) -> None:
        if not self.out:
            self.state: State = "standing"
        self.total: int | None = None
        self.drawn = 0  # What the draw added to Quick Draw.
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
        elif self.hp <= UNCONSCIOUS_AT:
            self.fall("unconscious")
        elif 2 * self.damage_taken > self.sheet.siz:
            self.fall("dropped")
        else:
            self.state = "wounded"

    def fall(self, state: State) -> None:
        self.state = state
        self.out = True

    def rise(self) -> None:
        self.state = "standing"
        self.out = False

    def adjust(self, change: int) -> None:
        """The Keeper's change to hit points, between rounds. Healing stops at the full number."""
        self.hp = min(self.max_hp, self.hp + change)
        if self.hp <= UNCONSCIOUS_AT:
            self.fall("unconscious" if self.hp > 0 else "dead")
        elif change > 0 and self.state in ("unconscious", "dead"):
            self.rise()

    def take_up(self, taken: CarriedGun) -> None:
        """The gun in hand becomes a spare, in the state that it is in."""
        spares = [spare for spare in self.sheet.spare_guns if spare is not taken]
        self._arm(self.sheet.model_copy(update={**dict(taken), "spare_guns": (*spares, self._in_hand())}))
        self._read_gun_state()

    def _in_hand(self) -> CarriedGun:
        as_given = {key: getattr(self.sheet, key) for key in CarriedGun.model_fields}
        return CarriedGun.model_construct(**as_given | {key: getattr(self, key) for key in GUN_STATE})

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
        """What to lay over this fighter's entry in the next fight's set-up."""
        kept = {key: getattr(self, key) for key in ("hp", "max_hp", *GUN_STATE)}
        if self.sheet.unconscious or (self.state == "unconscious" and self.hp > UNCONSCIOUS_AT):
            kept["unconscious"] = self.state == "unconscious"
        if self.sheet.spare_guns:
            kept |= self.sheet.model_dump(
                mode="json", include={*CarriedGun.model_fields, "spare_guns"} - set(kept)
            )
        return kept

    def lasting(self) -> dict[str, Any]:
        """What a character keeps: hit points, state, and the state of each gun, the one in hand first."""
        guns = [{"name": self.sheet.gun.name, **{key: getattr(self, key) for key in GUN_STATE}}]
        guns += [
            {"name": it.gun.name, **{key: getattr(it, key) for key in GUN_STATE}, "loaded": it.cartridges}
            for it in self.sheet.spare_guns
        ]
        return {"hp": self.hp, "max_hp": self.max_hp, "state": self.state, "guns": guns}


@dataclass(frozen=True, slots=True)
class Chance:
    percent: int
    damage: str | None  # None where a shotgun does not reach.
    why: tuple[str, ...]


@dataclass(slots=True)
class Shot:
    """A shot that is due, and what came of it once it has a result."""

    by: Shooter
    number: int  # Among the shooter's shots this round, from 1.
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
    armour: int = 0  # The target's.

    @property
    def wounds(self) -> list[int]:
        """An impale's two throws are one wound; each barrel, and each hit of a burst, is its own."""
        first = 2 if self.result == "impale" else 1
        return [max(0, wound - self.armour) for wound in (sum(self.thrown[:first]), *self.thrown[first:])]

    @property
    def damage(self) -> int:
        return sum(self.wounds)

    @property
    def worst_wound(self) -> int:
        return max(self.wounds)
