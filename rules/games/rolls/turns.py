"""Splits a roll into throws that fit a player's cup and the dice that they own."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field, StringConstraints

from rules.games.asks import PERCENTILE, Die, Throw
from rules.games.game import Script, ask
from rules.games.kit import CUP_HOLDS, PERCENTILE_WORDS, dice_words, listed, numbered, spelt
from rules.games.notation import MOST_DICE
from rules.validation import Strict

LARGEST_CUP = 2 * MOST_DICE  # A d100 is two dice.

SHAPES = ("d4", "d6", "d8", "d10", "tens", "d12", "d20")
Shape = Annotated[str, StringConstraints(pattern=f"^({'|'.join(SHAPES)})$")]
OwnedDice = dict[Shape, Annotated[int, Field(ge=0, le=MOST_DICE)]]


class CupLimits(Strict):
    holds: int = Field(CUP_HOLDS, ge=2, le=LARGEST_CUP, title="Dice that the cup holds")
    owned: OwnedDice | None = Field(None, title="Dice owned")  # None for as many as are asked for.


def kind(die: Die) -> str:
    return f"d{die.sides}" if die.role == "plain" else die.role


def shape(die: Die) -> str:
    """Which of a player's dice can serve for it."""
    return "tens" if die.role == "tens" else f"d{die.sides}"


def split(dice: Sequence[Die], limits: CupLimits) -> list[list[int]]:
    """The places of the dice in each throw. Those that the player lacks come apart, for the referee."""
    owned = dict.fromkeys(map(shape, dice), limits.holds) if limits.owned is None else limits.owned
    thrown: list[list[int]] = []
    lacking: list[list[int]] = []
    for place, die in enumerate(dice):
        has = owned.get(shape(die), 0)
        turns = thrown if has else lacking
        for turn in turns:
            alike = sum(shape(dice[other]) == shape(die) for other in turn)
            if len(turn) < limits.holds and alike < (has or limits.holds):
                turn.append(place)
                break
        else:
            turns.append([place])
    return thrown + lacking


def throw_in_turns(
    key: str, who: str, label: str, dice: Sequence[Die], limits: CupLimits
) -> Script[list[int]]:
    """Returns a value for each of the dice, in their own order."""
    turns = split(dice, limits)
    values: dict[int, int] = {}
    for nth, places in enumerate(turns, 1):
        cupful = tuple(dice[place] for place in places)
        which = f"{label} (throw {nth} of {len(turns)})" if len(turns) > 1 else label
        answer = yield from ask(Throw(numbered(key, nth), who, which, words(cupful), cupful))
        values.update(zip(places, answer, strict=True))
    return [values[place] for place in range(len(dice))]


def words(dice: tuple[Die, ...]) -> str:
    if dice == PERCENTILE:
        return PERCENTILE_WORDS
    return listed(
        [
            dice_words(count, die.sides)
            if die.role == "plain"
            else f"{spelt(count)} {die.role} {'die' if count == 1 else 'dice'}"
            for die, count in Counter(dice).items()
        ]
    )
