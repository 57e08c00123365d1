"""What the pages need of a reader of dice. The hub hands one in, so no model is loaded here."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from pydantic import BaseModel, JsonValue

from rules.games.asks import Die
from rules.wire.seats import ShownDice

Half = Literal["left", "right"]


@dataclass(frozen=True)
class DiceWanted:
    """A throw to look for."""

    ask: str
    dice: tuple[Die, ...]
    dice_set: JsonValue
    half: Half | None = None
    racing: bool = False


class DieInView(BaseModel):
    """Where a die lies in a picture: `y` as a share of its height, and the rest of its width."""

    x: float
    y: float
    radius: float
    sure: bool


@dataclass(frozen=True)
class FrameRead:
    """What a tray made of one frame. Its throws go by their asks."""

    shown: dict[str, ShownDice]
    hints: dict[str, str]
    nudged: frozenset[str]
    """Throws whose dice have moved since they were read. They may have been answered already."""
    dice: list[DieInView]
    advice: str | None


class DiceReader(Protocol):
    """No call holds up the loop. A picture that will not do raises RulesError, in words for the player."""

    async def read_photograph(self, picture: bytes, wanted: DiceWanted) -> ShownDice: ...

    async def read_frame(
        self, camera: str, picture: bytes, at: float, wanted: Sequence[DiceWanted]
    ) -> FrameRead:
        """The next frame of the tray that goes by that name, taken at that time in seconds."""
