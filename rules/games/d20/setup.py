"""Who is in the street, the terms, and the table's settings."""

from typing import Annotated, Literal, Self

from pydantic import model_validator

from rules.games.kit import AnyCase, Combatant, Text, check_names, setting
from rules.validation import Strict

DELAY, CUT_IN, GIVE_UP = "delay", "cut in", "give up"

DamageDie = Annotated[Literal["d4", "d6", "d8", "d10", "d12"], AnyCase]


class Duellist(Combatant):
    player: bool = setting(False, "Player's character", "Matters where players win ties.")
    level: int = setting(1, "Level", "Added to the initiative roll.", ge=0, le=30)
    fighting: int = setting(1, "Fighting", "Added to attack rolls, and breaks ties.", ge=0, le=30)
    defence: int = setting(1, "Defence", "Raises the number that an attacker needs.", ge=0, le=30)
    stamina: int = setting(6, "Stamina", "A fighter with none left is knocked out.", ge=1, le=200)
    gun: Annotated[Literal["pistol", "long gun"], AnyCase] = setting("pistol", "Gun", "Sets the damage die.")
    fastest_gun: bool = setting(False, "Fastest Gun in the West", "Goes before all who lack it.")
    generic: Text = setting(
        "", "Generic type", "Such as Rustler. Enemies of one type and level share an initiative roll."
    )


class D20StandIns(Strict):
    base: int = setting(10, "Number to beat", "A hit is d20 + Fighting ≥ this + Defence.", ge=1, le=30)
    natural_20_hits: bool = setting(True, "A natural 20 hits", "Whatever the number needed.")
    natural_1_misses: bool = setting(True, "A natural 1 misses", "Whatever the number needed.")
    pistol: DamageDie = setting("d6", "Pistol damage", "The die that a pistol's hit rolls.")
    long_gun: DamageDie = setting("d8", "Long gun damage", "The die that a long gun's hit rolls.")


class D20Setup(Strict):
    """The set-up of the d20 duel."""

    fighters: tuple[Duellist, ...] = setting(
        ...,
        "Fighters",
        "The first challenges the second. The rest look on, and may cut in.",
        min_length=2,
        max_length=16,
    )
    opening: Annotated[Literal["duel", "fight"], AnyCase] = setting(
        "duel", "Opening", "A duel, or an ordinary fight with everyone in it from the start."
    )
    terms: Annotated[Literal["death", "first blood", "disarm"], AnyCase] = setting(
        "death", "Terms", "What the duel is fought to. Both must accept."
    )
    order: Annotated[Literal["rolled", "players win ties", "by level"], AnyCase] = setting(
        "rolled",
        "Initiative",
        "Rolled is d20 + level. By level is the book's own order, with players first on ties.",
    )
    chart: bool = setting(
        False,
        "Use the book's chart",
        "The Keeper enters the number needed, once for each shooter and target.",
    )
    rounds: int = setting(50, "Most rounds", "After these, the light fails and nobody wins.", ge=1, le=100)
    stand_ins: D20StandIns = setting(
        {}, "Stand-ins", "Our numbers, in place of the book's chart and weapons."
    )

    @model_validator(mode="after")
    def _has_foes(self) -> Self:
        check_names((fighter.name for fighter in self.fighters), (DELAY, CUT_IN, GIVE_UP))
        opposed = self.fighters[:2] if self.opening == "duel" else self.fighters
        if len({fighter.team for fighter in opposed}) < 2:
            who = "the two duellists" if self.opening == "duel" else "all the fighters"
            raise ValueError(f"{who} are on the same side; change one side, or leave it blank")
        return self
