"""How a percentile roll is read against a skill."""

from collections.abc import Sequence
from typing import Literal

from rules.games.asks import percentile
from rules.games.draw.chance import succeeds

Difficulty = Literal["regular", "hard", "extreme"]
Level = Literal["critical", "extreme", "hard", "regular", "failure", "fumble", "special", "success"]

DIVISORS: dict[Difficulty, int] = {"regular": 1, "hard": 2, "extreme": 5}
MOST_EXTRA_DICE = 2
WORDS: dict[Level, str] = {
    "critical": "a critical success",
    "extreme": "an extreme success",
    "hard": "a hard success",
    "regular": "a success",
    "failure": "a failure",
    "fumble": "a fumble",
    "special": "a special success",
    "success": "a success",
}


def needed(skill: int, difficulty: Difficulty) -> int:
    return skill // DIVISORS[difficulty]


def level(roll: int, skill: int, difficulty: Difficulty = "regular") -> Level:
    """Under the 7th edition."""
    if roll == 1:
        return "critical"
    if roll == 100 or (roll >= 96 and needed(skill, difficulty) < 50):
        return "fumble"
    return next((it for it in reversed(DIVISORS) if roll <= needed(skill, it)), "failure")


def classic_level(roll: int, skill: int) -> Level:
    if not succeeds(roll, skill):
        return "failure"
    return "special" if roll <= skill // 5 else "success"


def meets(reached: Level, difficulty: Difficulty) -> bool:
    if reached in DIVISORS:
        return DIVISORS[reached] >= DIVISORS[difficulty]
    return reached not in ("failure", "fumble")


def extra_dice(bonus: int, penalty: int) -> int:
    """How many remain once they have cancelled. Penalty dice count as negative."""
    return max(-MOST_EXTRA_DICE, min(MOST_EXTRA_DICE, bonus - penalty))


def kept(values: Sequence[int], extra: int) -> int:
    """The result of some tens dice, followed by the one units die that they share."""
    *tens, units = values
    return (min if extra > 0 else max)(percentile([it, units]) for it in tens)
