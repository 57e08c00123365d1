"""The d6 tables. Each tuple runs from a roll of 1 to a roll of 6."""

from dataclasses import dataclass
from typing import TypeVar

Row = TypeVar("Row")


def look_up(table: tuple[Row, ...], rolled: int) -> Row:
    return table[rolled - 1]


TYPE_A = ("pistolero", "pistolero", "pistolero", "rifleman", "rifleman", "rifleman")
TYPE_B = ("pistolero", "pistolero", "pistolero", "rifleman", "rifleman", "horseman")


@dataclass(frozen=True, slots=True)
class Reaction:
    figures: int
    range: str
    types: tuple[str, ...]
    charges: bool = False

    @property
    def entrance(self) -> str:
        return "comes charging" if self.charges else "steps out of cover"


NOBODY, A_BYSTANDER = 1, 2
REACTIONS = {
    3: Reaction(1, "long", TYPE_A),
    4: Reaction(1, "close", TYPE_A),
    5: Reaction(2, "long", TYPE_B),
    6: Reaction(1, "short", TYPE_B, charges=True),
}

WHERE = ("front", "front", "front", "right", "left", "rear")
BEARINGS = {"front": "in front of", "right": "to the right of", "left": "to the left of", "rear": "behind"}
RANK = ("extra", "extra", "extra", "extra", "deputy", "leader")
CASUALTY = ("gone", "gone", "recycled", "recycled", "back next turn", "back now")

ACTION = ("slink", "take cover", "edge up", "blaze away", "close", "charge")
ACTIONS = {
    "slink": "slinks off",
    "take cover": "takes cover, and fires at whatever offers",
    "edge up": "edges up through cover, fires, and ducks back",
    "blaze away": "gets in range and blazes away",
    "close": "closes in at full fire",
    "charge": "charges, shooting all the way",
    "melee": "charges in to fight hand to hand",
    "snipe": "comes no closer, and fires from cover",
    "objective": "pays you no mind, and heads for {goal}",
}

# How each kind of figure goes about an advance, and how about holding back.
HABITS = {
    "pistolero": ("Pistoleros close to pistol range before they fire.", ""),
    "shotgunner": (
        "Shotgunners get close, give one target both barrels, and may then draw a pistol.",
        "Shotgunners give one target both barrels, and may then draw a pistol.",
    ),
    "rifleman": ("Riflemen take cover or lie prone before they fire.", "With no cover, riflemen lie prone."),
    "horseman": (
        "Horsemen ride hard, weaving round terrain and firing from the saddle.",
        "Horsemen fire from the saddle.",
    ),
}
HOLDING_BACK = ("take cover", "snipe")
WAIT_TO_FIRE = ("pistolero", "rifleman")

BYSTANDER = (
    "runs from the noise",
    "runs from the nearest enemy",
    "runs from your nearest figure",
    "makes for a random building",
    "freezes in a panic",
    "draws, and shoots at the nearest figure",
)

# The Action rolls that a force reads its own way, and the reason to give.
FORCES: dict[str, tuple[dict[int, str], str]] = {
    "white hats": ({2: "blaze away"}, "White Hats treat a 2 as a 4."),
    "black hats": (dict.fromkeys((2, 3), "slink"), "Black Hats slink off on 1 to 3."),
    "comanche": (dict.fromkeys((4, 5, 6), "melee"), "Comanche charge to melee on 4 to 6."),
}
