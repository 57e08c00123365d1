"""Lessons that teach the deck a colour or a die, a step at a time. They read no clock and do no I/O."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import cast

from vision.dice import FACES, TEN, Die, Kind, top_value
from vision.errors import VisionError
from vision.reader import EMBEDDING_VERSION
from vision.sets import colours
from vision.sets.checking import name
from vision.sets.lookup import TWINS, gap_to
from vision.sets.model import MOST_COLOURS, Check, DiceSet, Taught, pack
from vision.watcher import LIFTED_FOR, Observation

_EVERY_FACE = "-every-face"
LESSONS = ("tens", "draw", *FACES, *(kind + _EVERY_FACE for kind in FACES))


@dataclass(frozen=True)
class Step:
    instruction: str
    done: int
    total: int
    """Placements in all. It grows if the reader turns out to doubt the die."""
    wants_number: bool = False
    finished: bool = False


class Lesson(ABC):
    """Show `step`, and pass on every look and any number entered. Once it is finished, store `dice_set`."""

    def __init__(self, dice_set: DiceSet) -> None:
        self.dice_set = dice_set
        self._note = ""
        self._ready = False  # A cup that is down already was not placed for this step.
        self._cup_at = -math.inf

    @property
    @abstractmethod
    def step(self) -> Step: ...

    @abstractmethod
    def _shown(self, die: Die) -> None: ...

    def see(self, observed: Observation) -> bool:
        """Returns whether the step changed."""
        if not observed.cup:
            self._ready |= observed.latest - self._cup_at >= LIFTED_FOR
            return False
        self._cup_at = observed.latest
        before = self.step
        if not self._ready or not observed.settled or before.finished or before.wants_number:
            return False
        dice = observed.settled.dice
        if len(dice) != 1:
            self._note = "Put just that one die under the cup. " if dice else "The cup looks empty. "
        elif dice[0].pose == "cocked":
            self._note = "The die is not lying flat. "
        else:
            self._note, self._ready = "", False
            self._shown(dice[0])
        return self.step != before

    def enter(self, number: int) -> bool:
        raise VisionError("This step needs no number. Follow its instruction.")


class _ColourLesson(Lesson):
    def __init__(self, dice_set: DiceSet, role: str) -> None:
        super().__init__(dice_set)
        self._role = role
        self._learnt = False

    @property
    def step(self) -> Step:
        if self._learnt:
            return Step(f"Done. The deck knows the {self._role} die by its colour.", 1, 1, finished=True)
        return Step(
            f"{self._note}Lift the cup, put the {self._role} die alone on the deck, and cover it.", 0, 1
        )

    def _shown(self, die: Die) -> None:
        self.dice_set = self.dice_set.model_copy(update={f"{self._role}_colour": colours.rounded(die.colour)})
        self._learnt = True


class _DieLesson(Lesson):
    """Names a face to turn up. While the reader is sure of each underside, that teaches both of the pair.

    Once it doubts one, or the pairs contradict each other, every face is shown and kept as an example.
    """

    def __init__(self, dice_set: DiceSet, kind: Kind, every_face: bool) -> None:
        super().__init__(dice_set)
        self._kind = kind
        self._every_face = every_face
        self._views: dict[int, Die] = {}  # By the number on top.
        self._queried: Die | None = None

    @property
    def step(self) -> Step:
        done, left = len(self._views), self._left()
        total = len(FACES[self._kind]) // (2 if self._by_pairs() else 1)
        if not left:
            return Step(f"Done. The deck knows this {name(self._kind)}.", done, done, finished=True)
        if self._queried:
            question = "That looks like a face already shown. Lift the cup: which number is on top?"
            return Step(self._note + question, done, total, wants_number=True)
        face = {("d10", 0): "0 (or 10)", ("d100", 0): "00"}.get((self._kind, left[0]), str(left[0]))
        turn = f"so that it reads {face}" if self._kind == "d4" else f"so that {face} is on top"
        return Step(
            f"{self._note}Lift the cup, turn the {name(self._kind)} {turn}, and cover it.", done, total
        )

    def _shown(self, die: Die) -> None:
        if any(_same_view(die, view) for view in self._views.values()):
            self._queried = die
        else:
            self._keep(self._left()[0], die)

    def enter(self, number: int) -> bool:
        if not self._queried:
            return super().enter(number)
        die, top = self._queried, self._face(number)
        if top not in FACES[self._kind]:
            self._note = f"A {name(self._kind)} has no {number}. "
            return True
        # The face that it resembles may be the one that was misplaced. Ask for that again, but only once.
        twins = [other for other, view in self._views.items() if other != top and _same_view(die, view)]
        if twins and not self._every_face:
            self._every_face = True
            del self._views[twins[0]]
        self._note, self._queried = "", None
        self._keep(top, die)
        return True

    def _keep(self, top: int, die: Die) -> None:
        views = {**self._views, top: die}
        before, self._views = self._views, views
        if not self._left():
            try:
                self.dice_set = self._taught_set()
            except VisionError:
                self._views = before
                raise

    def _face(self, number: int) -> int:
        return 0 if (self._kind, number) in (("d10", TEN), ("d100", 100)) else number

    def _by_pairs(self) -> bool:
        views = self._views.values()
        faces = [*self._views, *(self._face(view.face) for view in views)]
        clear = all(view.sure and view.kind == self._kind for view in views)
        return clear and len(set(faces)) == len(faces) and not self._every_face and self._kind != "d4"

    def _left(self) -> list[int]:
        known = set(self._views)
        if self._by_pairs():
            known |= {self._face(view.face) for view in self._views.values()}
        return sorted(set(FACES[self._kind]) - known, key=lambda face: (face == 0, face))

    def _table(self) -> dict[int, int]:
        """Without pairs to rely on, only what was seen from both sides, and of no other face."""
        seen = {top: view.face for top, view in self._views.items() if view.kind == self._kind}
        if self._by_pairs():
            return {**seen, **{face: top for top, face in seen.items()}}
        faces = [self._face(face) for face in seen.values()]
        return {
            face: top
            for top, face in seen.items()
            if self._face(seen.get(self._face(face), -1)) == top and faces.count(self._face(face)) == 1
        }

    def _taught_set(self) -> DiceSet:
        examples = (
            {} if self._by_pairs() else {top: pack(view.embedding) for top, view in self._views.items()}
        )
        die = Taught(
            kind=self._kind,
            colours=colours.spanning([view.colour for view in self._views.values()], MOST_COLOURS),
            opposite=dict(sorted(self._table().items())),
            examples=examples,
            embedding_version=EMBEDDING_VERSION if examples else "",
        )
        others = [
            other
            for other in self.dice_set.taught
            if other.kind != die.kind or gap_to(other, die.colours[0]) > colours.SAME
        ]
        dice_set = self.dice_set.with_taught([*others, die])
        # If this die is ever taken for another, it must not pass by a check that it never had.
        unusual = any(top != top_value(die.kind, view.face) for top, view in self._views.items())
        if unusual or dice_set.check_of(die.kind).state == "mismatched":
            return dice_set.with_check(die.kind, Check())
        return dice_set


def _same_view(one: Die, other: Die) -> bool:
    if one.sure and other.sure:
        return (one.kind, one.face) == (other.kind, other.face)
    return float(one.embedding @ other.embedding) >= TWINS


def start_lesson(dice_set: DiceSet, lesson: str) -> Lesson:
    if lesson not in LESSONS:
        raise VisionError(f"There is no lesson {lesson!r}. Choose from {', '.join(LESSONS)}.")
    if lesson in ("tens", "draw"):
        return _ColourLesson(dice_set, lesson)
    return _DieLesson(dice_set, cast(Kind, lesson.removesuffix(_EVERY_FACE)), lesson.endswith(_EVERY_FACE))
