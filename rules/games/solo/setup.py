"""The player's posse, and the force that waits on the marker."""

from typing import Annotated, Literal, Self

from pydantic import model_validator

from rules.games.kit import AnyCase, Name, RulesVersion, Text, check_names, setting
from rules.validation import Strict

Force = Literal["plain", "white hats", "black hats", "comanche", "apache", "bandidos", "outlaws"]


class Muster(Strict):
    pistoleros: int = setting(4, "Pistoleros", "They close the range and blaze away.", ge=0, le=12)
    shotgunners: int = setting(1, "Shotgunners", "They come when the dice call a pistolero.", ge=0, le=12)
    riflemen: int = setting(2, "Riflemen", "They fire from cover, or prone.", ge=0, le=12)
    horsemen: int = setting(1, "Horsemen", "They charge, firing from the saddle.", ge=0, le=12)

    @property
    def counts(self) -> dict[str, int]:
        return {
            "pistolero": self.pistoleros,
            "shotgunner": self.shotgunners,
            "rifleman": self.riflemen,
            "horseman": self.horsemen,
        }

    def names(self, kind: str) -> list[str]:
        number = self.counts[kind]
        return [kind.title()] if number == 1 else [f"{kind.title()} {nth + 1}" for nth in range(number)]


class SoloSetup(Strict):
    """The set-up of a solo game."""

    player: Text = setting("", "Player", "The name at your seat, if not your leader's. You throw every die.")
    posse: tuple[Name, ...] = setting(
        ...,
        "Your figures",
        "Your leader first. When a leader falls, the next one leads.",
        min_length=1,
        max_length=12,
    )
    force: Annotated[Force, AnyCase] = setting(
        "plain", "Enemy force", "Plain follows the Action table. Each of the others has its own ways."
    )
    force_name: Text = setting("", "Force's name", "What to call them. Blank for the force's own name.")
    objective: Text = setting(
        "", "Their objective", "Such as the bank. Outlaws make for it, and so do Bandidos who have one."
    )
    roster: Muster = setting({}, "Enemy roster", "The miniatures that start on the marker. A stand-in.")
    starts_fixed: bool = setting(
        False, "Marker starts in range", "One of your figures starts within long rifle range of it."
    )
    turns: int = setting(
        50, "Most turns", "At sundown after these, the enemy holds the marker.", ge=1, le=100
    )
    rules_version: RulesVersion = 2  # In version 1, an enemy who arrived charging still rolled an Action.

    @model_validator(mode="after")
    def _has_two_sides(self) -> Self:
        check_names(self.posse, (name for kind in self.roster.counts for name in self.roster.names(kind)))
        if not any(self.roster.counts.values()):
            raise ValueError("the enemy roster is empty; give it at least one figure")
        return self

    @property
    def seat(self) -> str:
        return self.player or self.posse[0]

    @property
    def enemy(self) -> str:
        return self.force_name or ("The enemy" if self.force == "plain" else f"The {self.force.title()}")

    @property
    def goal(self) -> str:
        """What the force makes for while its leader stands, if anything."""
        if self.force == "outlaws":
            return self.objective or "their objective"
        return self.objective if self.force == "bandidos" else ""
