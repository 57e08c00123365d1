"""Heavy clothing, and getting used to it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from rules.games.draw.chance import impale_limit
from rules.games.draw.weather import CLOTHING_PENALTY
from rules.games.game import Event, Script
from rules.games.kit import plain

SHOOTING = "Shooting"
SUCCESSES_TO_ADJUST = 3
# How the names of the combat and movement skills begin, in either edition.
_HAMPERED = (
    *("climb", "dodge", "jump", "ride", "sneak", "stealth", "swim", "ski", "throw"),
    *("fighting", "brawl", "fist", "kick", "grapple", "head butt", "martial arts", "knife", "club", "sword"),
    *("firearms", "handgun", "rifle", "shotgun", "submachine", "machine gun", "shooting", "bow"),
)


def is_physical(skill: str) -> bool:
    return any(f"{plain(skill)} ".replace("/", " ").startswith(f"{start} ") for start in _HAMPERED)


class HeavyClothing:
    """Whether somebody wears it, and how far they have got used to it for each skill."""

    def __init__(self, name: str, worn: bool, used_to: Iterable[str], successes: Mapping[str, int]) -> None:
        self.name = name
        self.worn = worn
        self.used_to = set(used_to)
        self.successes = Counter(successes)

    def hampers(self, skill: str, duress: bool) -> bool:
        return self.worn and (duress or skill not in self.used_to)

    def chance(self, skill: str, total: int, duress: bool) -> tuple[int, tuple[str, ...]]:
        """With its working."""
        penalty = CLOTHING_PENALTY if self.hampers(skill, duress) else 0
        percent = max(1, total - penalty)
        clothing = [f"−{penalty}: heavy clothing"] if penalty else []
        return percent, (f"{skill} {total}", *clothing, f"Chance {percent}%")

    def practise(self, skill: str, roll: int, percent: int) -> Script[None]:
        """Counts a success towards getting used to it."""
        if not self.hampers(skill, duress=False):
            return
        self.successes[skill] += 1
        outstanding = roll <= impale_limit(percent)
        if outstanding or self.successes[skill] >= SUCCESSES_TO_ADJUST:
            cause = "One success at a fifth of the chance clears" if outstanding else "Three successes clear"
            yield self.adjust([skill], f"{cause} the penalty")

    def adjust(self, skills: list[str], why: str) -> Event:
        self.used_to.update(skills)
        text = f"{self.name} is used to the heavy clothing now: {', '.join(skills)}."
        data = {"name": self.name, "skills": skills}
        return Event("clothing", text, data, (f"{why}, except under duress",))

    def lasting(self) -> dict[str, Any]:
        return {"used_to": sorted(self.used_to), "successes": dict(self.successes)}
