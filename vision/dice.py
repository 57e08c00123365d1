"""What the reader reports: dice, what covers the deck, and which face lies opposite which."""

import statistics
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Kind = Literal["d4", "d6", "d8", "d10", "d100", "d12", "d20"]
Pose = Literal["flat", "cocked", "moving"]
Cover = Literal["bare", "cup", "hand"]
View = Literal["above", "below"]
"""Where the camera is: over a table or a tray, at any slant, or under a deck."""
Frame = NDArray[np.uint8]
"""A picture as OpenCV holds it: rows, columns, then blue, green and red."""

FACES: dict[Kind, tuple[int, ...]] = {
    "d4": tuple(range(1, 5)),
    "d6": tuple(range(1, 7)),
    "d8": tuple(range(1, 9)),
    "d10": tuple(range(10)),
    "d100": tuple(range(0, 100, 10)),
    "d12": tuple(range(1, 13)),
    "d20": tuple(range(1, 21)),
}
"""The faces of each kind. A d4's face is the number that its bottom lacks."""

MOST_DICE = 20
"""The largest handful that a picture is asked for."""

TEN = 10
"""The face that a d10 printed 1 to 10 shows in place of 0. No standard table covers it."""

OPPOSITE_SUMS: dict[Kind, int] = {"d6": 7, "d10": 9, "d100": 90, "d12": 13, "d20": 21}
"""What opposite faces add up to on standard dice. Makers of d8s agree on no sum."""


def top_value(kind: Kind, face: int) -> int | None:
    """The result on top of a standard die that lies on `face`, or None where no table is known."""
    if face not in FACES[kind]:
        return None
    if kind == "d4":
        return face
    return OPPOSITE_SUMS[kind] - face if kind in OPPOSITE_SUMS else None


def printed(kind: Kind, number: int) -> str:
    """As it stands on the die: a tens die's 0 is "00"."""
    return f"{number:02}" if kind == "d100" else str(number)


def result(kind: Kind, face: int, view: View) -> int | None:
    """What the player sees: the face read from above, and the one opposite to that read from below."""
    return face if view == "above" else top_value(kind, face)


@dataclass(frozen=True)
class Die:
    """One die as the camera sees it. Positions and the radius are in the frame's pixels."""

    kind: Kind
    face: int
    """The best guess at the number turned to the camera."""
    value: int | None
    """The result that the player sees. None only from below, where no table of opposite faces is known."""
    x: float
    y: float
    radius: float
    sure: bool
    """Kind and face can be trusted, and the die lies flat and still."""
    pose: Pose = "flat"
    confidence: float = 1.0
    """How likely kind and face are to be right, from 0 to 1, whatever the pose."""
    colour: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """The body's colour in CIELAB: lightness from 0 to 100, then a and b around 0."""
    embedding: NDArray[np.float32] = field(
        default_factory=lambda: np.zeros(0, np.float32), compare=False, repr=False
    )
    """A unit vector. Two views of one face of one die have a dot product near 1."""
    level: bool = True
    """It surely lies flat, still and in clear view, whatever its face."""


@dataclass(frozen=True)
class Readout:
    """All that was read in one picture."""

    dice: tuple[Die, ...]
    """From left to right, in the pixels of the picture as it was given."""
    view: View
    mirrored: bool = False
    """The numerals were back to front, as a front camera shows them, and were read the right way round."""

    @property
    def radius(self) -> float | None:
        """The size of the sure dice. Given back to the reader, it makes the camera's next picture quicker."""
        radii = [die.radius for die in self.dice if die.sure]
        return statistics.median(radii) if radii else None


@dataclass(frozen=True)
class Deck:
    """What covers the deck. The circle is the cup's mouth in pixels, and means nothing without a cup."""

    cover: Cover
    """Loose dice, or a cup that hovers above the plate, leave the deck bare."""
    confidence: float
    x: float = 0.0
    y: float = 0.0
    radius: float = 0.0


NO_CUP = Deck("bare", 1)
