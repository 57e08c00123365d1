"""What one roll is: its dice, what it is read against, and who throws it."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from rules.games import notation
from rules.games.attributes import MOST_SKILL
from rules.games.draw.setup import ArmedFighter, Distance, Weather
from rules.games.kit import PRINTABLE, AnyCase, Name
from rules.games.rolls.gun_actions import Deed
from rules.games.rolls.levels import Difficulty
from rules.games.rolls.turns import CupLimits
from rules.validation import Strict

PERCENTILE_DICE = "1d100"
LONGEST_LABEL = 60
MOST_HABITS = 100


def _tidy(text: str) -> str:
    return str(notation.parse(text))


def _tidy_loss(text: str) -> str:
    amounts = text.split("/")
    if len(amounts) != 2:
        raise ValueError("give the loss on a success and then on a failure, as in 1/1d6")
    return "/".join(map(_tidy, amounts))


def _tidy_die(text: str) -> str:
    if (role := text.strip().lower()) in ("tens", "units"):
        return role
    sides = notation.parse(text).sides
    if len(sides) != 1 or _tidy(text) != f"1d{sides[0]}":
        raise ValueError("name one die, such as d6, d100, tens or units")
    return f"d{sides[0]}"


Label = Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST_LABEL), PRINTABLE]
Points = Annotated[int, Field(ge=0, le=MOST_SKILL)]
ExtraDice = Annotated[int, Field(ge=0, le=10)]
SanityLoss = Annotated[str, AfterValidator(_tidy_loss)]
DiceExpression = Annotated[str, AfterValidator(_tidy)]
DiceList = Annotated[
    tuple[Annotated[str, AfterValidator(_tidy_die)], ...], Field(min_length=1, max_length=notation.MOST_DICE)
]


class ClothingWorn(Strict):
    """Heavy clothing, and how far its wearer has got used to it."""

    used_to: tuple[Label, ...] = Field((), max_length=MOST_HABITS, title="Used to it for")
    successes: dict[Label, Points] = Field({}, max_length=MOST_HABITS, title="Successes so far")
    duress: bool = Field(False, title="Under duress")


class ColdDeed(Weather):
    """Something done with a gun in the cold."""

    deed: Annotated[Deed, AnyCase] = Field("shoot", title="Deed")
    fighter: ArmedFighter = Field(title="Fighter")
    distance_yards: Distance = Field(15, title="Distance (yards)")
    skills: tuple[Label, ...] = Field((), max_length=MOST_HABITS, title="Skills that clothing hampers")


class RollSetup(Strict):
    """The first that is given of `cold`, `each` and `skill` sets its kind. With none, `dice` is thrown."""

    name: Name = Field("Stranger", title="Name")
    character: str | None = Field(None, max_length=80, title="Character")  # Its id on the roster.
    label: Label = Field("", title="What it is for")
    dice: DiceExpression = Field(PERCENTILE_DICE, title="Dice")
    each: DiceList | None = Field(None, title="Dice")  # In place of `dice`, where each value is wanted.
    skill: Points | None = Field(None, title="Skill")  # For a Sanity roll, present Sanity.
    difficulty: Annotated[Difficulty, AnyCase] = Field("regular", title="Difficulty")
    bonus: ExtraDice = Field(0, title="Bonus dice")
    penalty: ExtraDice = Field(0, title="Penalty dice")
    edition: Annotated[Literal["7th", "classic"], AnyCase] = Field("7th", title="Edition")
    luck: Points | None = Field(None, title="Luck to spend")
    sanity_loss: SanityLoss | None = Field(None, title="Sanity loss")
    clothing: ClothingWorn | None = Field(None, title="Heavy clothing")
    cold: ColdDeed | None = Field(None, title="In the cold")
    cup: CupLimits = Field(default_factory=CupLimits, title="Cup")
    from_program: bool = Field(False, title="Asked for by a program")

    @property
    def is_percentile(self) -> bool:
        return self.dice == PERCENTILE_DICE and self.each is None

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        graded = self.bonus or self.penalty or self.difficulty != "regular"
        if not notation.parse(self.dice).terms:
            raise ValueError("there are no dice in that; write them like 2d6+1")
        if (graded or self.skill is not None) and not self.is_percentile:
            raise ValueError("a skill, a difficulty, and bonus or penalty dice go only with a plain d100")
        if self.skill is None and (self.sanity_loss or self.difficulty != "regular"):
            raise ValueError(f"give the {'Sanity' if self.sanity_loss else 'skill'} to roll against")
        if graded and self.edition == "classic":
            raise ValueError("the classic edition has no difficulties, and no bonus or penalty dice")
        if graded and self.cold:
            raise ValueError("a shot in the cold takes no difficulty, and no bonus or penalty dice")
        if self.cold and self.cold.fighter.name != self.name:
            raise ValueError(f"the fighter in the cold must be {self.name}, who rolls")
        return self
