"""What a throw is asked to hold, and what it turns out to hold."""

from dataclasses import dataclass, field
from typing import Literal

from vision.dice import Die, Kind
from vision.errors import VisionError
from vision.sets import DiceSet, Mismatch, confirm
from vision.watcher import Settled

Role = Literal["plain", "tens", "units", "draw"]
Doubt = Literal["face", "role", "unchecked", "extra", "moved"]
"""The face is hard to read; which die is which is unclear; nobody has confirmed what lies opposite;
there are more of its kind than were asked for; it lay in the tray before, and may only have been pushed."""

_KINDS: dict[int, Kind] = {4: "d4", 6: "d6", 8: "d8", 10: "d10", 12: "d12", 20: "d20"}
_SIDES: dict[Kind, int] = {kind: sides for sides, kind in _KINDS.items()} | {"d100": 10}


@dataclass(frozen=True)
class AskedDie:
    """One die of a throw. Plain and draw dice count 1 to `sides`, tens 0 to 90, units 0 to 9."""

    sides: int
    role: Role = "plain"

    def __post_init__(self) -> None:
        if self.sides not in _KINDS or (self.role in ("tens", "units") and self.sides != 10):
            raise VisionError(f"A camera cannot read a {self.role} d{self.sides}. Type that die in instead.")

    @property
    def kind(self) -> Kind:
        return _KINDS[self.sides]

    def fits(self, kind: Kind) -> bool:
        """Whether a die of that kind can stand in this place. A tens die stands only for the tens."""
        return self.role == "tens" if kind == "d100" else kind == self.kind

    def count(self, top: int, kind: Kind) -> int:
        """What the number printed on top of a die of that kind is worth in this role."""
        if self.role == "tens":
            return top if kind == "d100" else top % 10 * 10
        return top % 10 if self.role == "units" else top or self.sides

    def printed(self, value: int, die: Die) -> int:
        """The number that `die` must have had on top to be worth `value`."""
        return value // 10 if self.role == "tens" and die.kind != "d100" else value


PERCENTILE = (AskedDie(10, "tens"), AskedDie(10, "units"))


@dataclass(frozen=True)
class DieResult:
    """What one die shows, and its part in a throw. With any doubt, `value` is only the best guess."""

    die: Die = field(repr=False)
    """As the reader gave it. The player's set, or what was asked for, may overrule its kind and face."""
    kind: Kind
    face: int
    """The number turned to the camera."""
    top: int
    """The number printed on the top face."""
    doubt: Doubt | None
    role: Role = "plain"

    @property
    def asked(self) -> AskedDie:
        return AskedDie(_SIDES[self.kind], self.role)

    @property
    def value(self) -> int:
        return self.asked.count(self.top, self.kind)

    @property
    def sure(self) -> bool:
        return self.doubt is None

    def confirm(self, dice_set: DiceSet, value: int) -> DiceSet | Mismatch:
        """Learns what it can from the player's word that this die was worth `value`."""
        if self.doubt not in ("unchecked", "face"):
            return dice_set  # With the roles in doubt, the player may be speaking of another die.
        return confirm(dice_set, self.die, self.asked.printed(value, self.die))


@dataclass(frozen=True)
class Reading:
    """A result for each die, in the order asked. Kept out of `repr`, so that no log shows covered dice."""

    dice: tuple[DieResult, ...] = field(repr=False)
    settled: Settled = field(repr=False)


@dataclass(frozen=True)
class Rethrow:
    """The cup does not hold a throw that counts. Says nothing of any face."""

    reason: Literal["cocked", "missing", "extra", "wrong-kind", "unsettled"]
    message: str


@dataclass(frozen=True)
class Changed:
    """The dice moved to other faces under the cup, after their reading. The reading stands."""
