"""What the HTTP interface takes and gives. The descriptions are published in its OpenAPI document."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Discriminator, Field, Tag

from rules.games.kit import Name
from rules.games.rolls.levels import Difficulty, Level
from rules.games.rolls.setup import DiceList, ExtraDice, Label, Points
from rules.web.posted import Posted
from rules.wire.topics import SeatId

# Told apart first, so that a fault in a list is not reported as a fault in an expression.
AskedDice = Annotated[
    Annotated[str, Tag("expression")] | Annotated[DiceList, Tag("list")],
    Discriminator(lambda dice: "list" if isinstance(dice, list) else "expression"),
]


class ApiError(BaseModel):
    error: str = Field(description="What went wrong, in words for a person.")


class ApiSeat(BaseModel):
    id: str
    online: bool
    reads_dice: bool = Field(description="Whether it has a camera or the like that works now.")


class ApiPlayer(BaseModel):
    name: str
    seat: str | None = Field(description="Where they last sat.")


class ApiSeats(BaseModel):
    seats: list[ApiSeat]
    players: list[ApiPlayer] = Field(description="The referee rolls for one with no seat and no real dice.")


class ApiRollRequest(Posted):
    """Give a `seat`, a `player`, or both. Dice that do not fit one cup are thrown in turns."""

    seat: SeatId | None = Field(None, title="Seat", description="By default, the player's.")
    player: Name | None = Field(None, title="Player", description="By default, whoever last had the seat.")
    dice: AskedDice = Field(
        "d100",
        title="Dice",
        description="An expression such as `2d6+1`, or a list of single dice: `tens`, `units`, `d6`, `d100`.",
    )
    label: Label = Field("", title="Label", description="What the roll is for.")
    skill: Points | None = Field(None, title="Skill", description="Gives a d100 a `level`.")
    difficulty: Difficulty = Field("regular", title="Difficulty")
    bonus: ExtraDice = Field(0, title="Bonus dice")
    penalty: ExtraDice = Field(0, title="Penalty dice")
    hidden: bool = Field(False, title="Hidden", description="Only the Keeper, the seat and you are told.")


class ApiDie(BaseModel):
    kind: str = Field(description="`tens`, `units`, or `d` and its sides.")
    value: int = Field(description="Tens run 0 to 90, units 0 to 9, and any other from 1 to its sides.")


class ApiRoll(BaseModel):
    id: str
    status: Literal["waiting", "done", "cancelled"]
    who: str
    prompt: str | None = Field(None, description="What it is waiting for.")
    text: str | None = Field(None, description="The result in words.")
    total: int | None = None
    level: Level | None = None
    success: bool | None = None
    dice: list[ApiDie] = Field([], description="In the order asked. A list gets one for each of its items.")


class ApiResult(BaseModel):
    number: int = Field(description="It only grows.")
    id: str = Field(description="The roll's or the duel's. A later result with this id takes its place.")
    game: str = Field(description="`roll`, or the duel's game.")
    text: str | None = Field(description="Null when an earlier result is taken back.")
    data: dict[str, Any] = Field(description="A roll's has `who`, `label`, `total`, `level` and `dice`.")


class ApiResults(BaseModel):
    next: int = Field(description="Pass it as `after` to go on from here.")
    results: list[ApiResult]
