"""The cowpokes' ratings, and the faces that ordinary d6s stand for."""

from typing import Annotated, Any, Literal, Self

from pydantic import model_validator

from rules.games.kit import AnyCase, Combatant, RulesVersion, check_names, setting
from rules.validation import Strict

AGAIN, STOP, NO_SHOT = "same turn", "call it a day", "no shot"
REMOVED_AT = 3  # Wounds.

AttackFace = Annotated[
    Literal[
        "blank",
        "gun",
        "gun + gun",
        "tombstone",
        "star",
        "clock",
        "gun + tombstone",
        "gun + star",
        "gun + clock",
    ],
    AnyCase,
]
DefenseFace = Annotated[Literal["blank", "hat", "hat + hat"], AnyCase]
DamageFace = Annotated[Literal["graze", "wound", "two wounds", "coffin"], AnyCase]


class Cowpoke(Combatant):
    shootin: int = setting(3, "Shootin'", "How many attack dice to roll.", ge=1, le=12)
    reckless: int = setting(1, "Reckless", "How many of them may be Reckless dice.", ge=0, le=12)
    calculatin: int = setting(1, "Calculatin'", "How many of them may be Calculatin' dice.", ge=0, le=12)
    defense: int = setting(2, "Defense", "How many Defense dice to roll.", ge=0, le=12)
    grit: int = setting(3, "Grit", "Set against the Weapon Rating of each hit taken.", ge=1, le=20)
    weapon_rating: int = setting(3, "Weapon Rating", "Set against the Grit of whoever is hit.", ge=1, le=20)
    wounds: int = setting(0, "Wounds", "Those taken before this fight.", ge=0, le=REMOVED_AT - 1)
    dice: Annotated[Literal["d6", "symbols"], AnyCase] = setting(
        "d6", "Dice", "Ordinary d6s, read as the stand-in faces; or the game's own dice, with symbols typed."
    )


def _faces(title: str, *faces: str) -> Any:
    return setting(faces, title, "What a d6 showing 1 to 6 stands for.", min_length=6, max_length=6)


class CoffinsStandIns(Strict):
    standard: tuple[AttackFace, ...] = _faces("Standard die", *["gun"] * 3, "tombstone", "blank", "blank")
    reckless: tuple[AttackFace, ...] = _faces(
        "Reckless die", "gun", "gun", "gun + tombstone", "gun + star", "tombstone", "star"
    )
    calculatin: tuple[AttackFace, ...] = _faces("Calculatin' die", *["gun"] * 4, "gun + clock", "clock")
    defense: tuple[DefenseFace, ...] = _faces("Defense die", *["hat"] * 3, *["blank"] * 3)
    damage: tuple[DamageFace, ...] = _faces("Damage die", "graze", *["wound"] * 3, "two wounds", "coffin")
    coffin_wounds: int = setting(
        2, "Wounds from a Coffin", "When the hit is not critical.", ge=0, le=REMOVED_AT
    )


class CoffinsSetup(Strict):
    """The set-up of Coffins and Tombstones."""

    cowpokes: tuple[Cowpoke, ...] = setting(
        ...,
        "Cowpokes",
        "Everyone in the fight, with the ratings from each card.",
        min_length=2,
        max_length=16,
    )
    short_range: int = setting(
        0, "Short range", "Defense dice added at short range, from your rulebook.", ge=-6, le=6
    )
    long_range: int = setting(
        0, "Long range", "Defense dice added at long range, from your rulebook.", ge=-6, le=6
    )
    turns: int = setting(200, "Most turns", "After these, the fight is called off.", ge=1, le=500)
    stand_ins: CoffinsStandIns = setting({}, "Stand-ins", "Our faces for ordinary d6s, not the publisher's.")
    rules_version: RulesVersion = 2  # Version 1 took more typed symbols than the dice could show.

    @model_validator(mode="after")
    def _has_foes(self) -> Self:
        check_names((cowpoke.name for cowpoke in self.cowpokes), (AGAIN, STOP, NO_SHOT))
        if len({cowpoke.team for cowpoke in self.cowpokes}) < 2:
            raise ValueError("all the cowpokes are on the same side; change one side, or leave it blank")
        return self
