"""What somebody can do with a gun in the cold, away from a showdown."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from rules.games.draw import firing, narration, upkeep
from rules.games.draw.chance import Ground
from rules.games.draw.setup import ArmedFighter, Declaration, Weather
from rules.games.draw.shooter import Shooter, Shot
from rules.games.game import Event, Script
from rules.games.rolls.clothing import SHOOTING, HeavyClothing

Deed = Literal["shoot", "reload", "clear", "warm", "indoors", "thaw", "acclimatise", "fall"]

WORDS: dict[Deed, str] = {
    "shoot": "fires one shot",
    "reload": "reloads",
    "clear": "tries to clear the jam",
    "warm": "warms the gun by a fire",
    "indoors": "takes the gun indoors and out again",
    "thaw": "thaws the gun",
    "acclimatise": "takes time to acclimatise",
    "fall": "falls, or holsters in haste",
}


class TravellerState(Shooter):
    """Somebody out in the cold with a gun. `skills` are those, besides shooting, that clothing hampers."""

    def __init__(
        self,
        sheet: ArmedFighter,
        number: int,
        weather: Weather,
        skills: Iterable[str],
        used_to: Iterable[str],
        successes: Mapping[str, int],
    ) -> None:
        super().__init__(sheet, number, weather, Declaration())
        self.skills = [SHOOTING, *skills]
        used_to = [*used_to, *[SHOOTING] * sheet.cut_guard]
        self.clothing = HeavyClothing(sheet.name, self.wrapped, used_to, successes)
        self.fired_in_the_cold = False

    def carried(self) -> dict[str, Any]:
        return super().carried() | self.clothing.lasting()

    def possible_deeds(self) -> list[Deed]:
        whole = self.condition != "ruined"
        possible: dict[Deed, object] = {
            "shoot": self.condition == "ready" and self.loaded,
            "reload": whole and self.loaded < self.sheet.gun.holds,
            "clear": self.condition == "jammed",
            "warm": whole and self.chill and (not self.warmed or self.damp),
            "indoors": self.chill and self.fired_in_the_cold and whole,
            "thaw": self.condition == "iced",
            "acclimatise": self.wrapped and not self.clothing.used_to.issuperset(self.skills),
            "fall": upkeep.may_go_off(self),
        }
        return [deed for deed, can in possible.items() if can and not self.out]

    def shoot(self, turn: str, ground: Ground, duress: bool) -> Script[Shot]:
        chance = ground.chance(self, clumsy=self.clothing.hampers(SHOOTING, duress))
        shot = Shot(self, 1, "the target", "single", None)
        yield from firing.fire(turn, shot, chance, ground.settings)
        self.fired_in_the_cold = True
        yield from narration.shots([shot], ground.settings)
        if shot.hits and shot.roll:
            yield from firing.throw_damage(turn, shot)
            yield from narration.damage([shot])
            yield from self.clothing.practise(SHOOTING, shot.roll, chance.percent)
        yield from upkeep.feel_the_cold(self, ground.settings)
        return shot

    def do(self, turn: str, deed: Deed, nearby: Sequence[Shooter]) -> Script[None]:
        """Any deed but a shot."""
        if deed == "reload":
            yield upkeep.reload(self)
        elif deed == "clear":
            yield from upkeep.clear_jam(turn, self)
        elif deed == "fall":
            yield from upkeep.risk_accident(turn, self, nearby)
        elif deed == "acclimatise":
            yield self.clothing.adjust(self.skills, "Time spent acclimatising clears the penalty")
        else:
            yield self._tend_gun(deed)

    def _tend_gun(self, deed: Deed) -> Event:
        if deed == "indoors":
            self.damp, self.fired_in_the_cold = True, False
            why = "Fired in the cold, taken indoors and taken out again, a gun may ice on a malfunction"
            return upkeep.gun_event(self, "damp", f"{self.name}'s gun is damp now.", why)
        self.warmed, self.damp, self.fired_in_the_cold = True, False, False
        if self.condition == "iced":
            self.condition = "ready"
        why = "It is warm and dry, so a malfunction need not ruin it"
        done = "thawed" if deed == "thaw" else "warmed"
        return upkeep.gun_event(self, done, f"{self.name}'s gun is {done}.", why)
