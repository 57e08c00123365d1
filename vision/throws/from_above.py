"""Finds the throw that was asked for among all the dice that a photograph or a tray shows."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from pydantic import JsonValue

from vision.dice import MOST_DICE, Die, Frame, Kind
from vision.errors import VisionError
from vision.reader import Reader
from vision.sets import DiceSet, colours
from vision.throws.matching import all_show_the_same, assign, in_words, nearest_face
from vision.throws.results import AskedDie, DieResult

MOST_PICTURED = 30


class TooFewDiceError(VisionError):
    """The picture does not hold the throw."""


@dataclass(frozen=True, eq=False)
class TopReading:
    """A throw as read from above."""

    dice: tuple[DieResult, ...]
    """In the order asked."""
    candidates: tuple[DieResult, ...]
    """From left to right: those dice, and any others that a player might pick in their place."""
    frame: Frame = field(repr=False)

    def worth(self, candidate: DieResult, place: int) -> int | None:
        """What a candidate would count in that place of the throw. None if it cannot stand there."""
        asked = self.dice[place].asked
        return asked.count(candidate.top, candidate.kind) if asked.fits(candidate.kind) else None


def read_photograph(reader: Reader, frame: Frame, asked: Sequence[AskedDie], dice_set: DiceSet) -> TopReading:
    """Raises TooFewDiceError, in words for the player, if the throw is not there."""
    wanted: list[Kind] = ["d100" if each.role == "tens" else each.kind for each in asked]
    dice = reader.read_picture(frame, "above", wanted=wanted).dice
    if not dice:
        raise TooFewDiceError(
            "No dice were found in that picture. Take it from above, closer and in good light."
        )
    return match_from_above(dice, frame, asked, dice_set)


def match_from_above(
    dice: Sequence[Die],
    frame: Frame,
    asked: Sequence[AskedDie],
    dice_set: DiceSet,
    moved: Collection[Die] = (),
) -> TopReading:
    """Dice of other kinds are ignored. Those in `moved` may not have been thrown, so they are doubted."""
    if len(asked) > MOST_DICE:
        raise VisionError(f"A camera reads {MOST_DICE} dice at most. Type these in instead.")
    seen = sorted(
        (_known(die, die.kind) for die in dice), key=lambda it: (it.die in moved, -it.die.confidence)
    )
    strays = [known for known in seen if known.doubt and not _wanted(known, asked)]
    chosen: list[DieResult] = []
    spare: list[DieResult] = []
    for kind in dict.fromkeys(each.kind for each in asked):
        places = [each for each in asked if each.kind == kind]
        taken, rivals = _choose([known for known in seen if _wanted(known, places)], places)
        # A die that the reader doubts may be of the kind that is missing.
        while len(taken) < len(places) and strays:
            taken.append(_known(strays.pop().die, kind))
        if len(taken) < len(places):
            raise TooFewDiceError(f"Some dice are missing. This throw needs {in_words(asked)}.")
        chosen += taken
        spare += rivals
    results = assign(sorted(chosen, key=lambda known: known.die.x), asked, dice_set)
    candidates = sorted([*chosen, *spare][:MOST_PICTURED], key=lambda known: known.die.x)
    return TopReading(
        tuple(_doubted(it, candidates, spare, moved) for it in results), tuple(candidates), frame
    )


def _known(die: Die, kind: Kind) -> DieResult:
    assert die.value is not None, "It is None only from below."
    top = die.value if kind == die.kind else nearest_face(kind, die)
    return DieResult(die, kind, top, top, None if die.sure else "face")


def _wanted(known: DieResult, asked: Sequence[AskedDie]) -> bool:
    return any(each.fits(known.kind) for each in asked)


def _choose(pool: list[DieResult], places: list[AskedDie]) -> tuple[list[DieResult], list[DieResult]]:
    """The likeliest dice of one kind, and the rest. Printed tens dice come before plain d10s as tens."""
    printed = [known for known in pool if known.kind == "d100"]
    plain = [known for known in pool if known.kind != "d100"]
    tens = min(len(printed), sum(each.role == "tens" for each in places))
    others = len(places) - tens
    return printed[:tens] + plain[:others], printed[tens:] + plain[others:]


def _doubted(
    result: DieResult, pictured: list[DieResult], spare: list[DieResult], moved: Collection[Die]
) -> DieResult:
    alike = [known for known in pictured if known.kind == result.kind]
    if any(known.kind == result.kind for known in spare) and not all_show_the_same(alike):
        return replace(result, doubt="extra")
    return replace(result, doubt="moved") if result.die in moved and result.sure else result


def colour_lessons(reading: TopReading) -> list[tuple[int, int, dict[str, JsonValue]]]:
    """What the player's answer can teach: a place, a value for it, and the keys that their set then gains.

    Where only one die shows the value given for the tens or the draw, that die's colour has that role.
    """
    lessons: list[tuple[int, int, dict[str, JsonValue]]] = []
    for place, result in enumerate(reading.dice):
        if result.role in ("tens", "draw") and result.doubt == "role":
            worths = [reading.worth(known, place) for known in reading.candidates]
            lessons += [
                (place, worth, {f"{result.role}_colour": [*colours.rounded(known.die.colour)]})
                for known, worth in zip(reading.candidates, worths, strict=True)
                if worth is not None and worths.count(worth) == 1 and known.kind != "d100"
            ]
    return lessons
