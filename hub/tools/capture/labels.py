"""Dice and their top faces, as a person types them."""

import re
from collections.abc import Sequence
from typing import Self

from pydantic import model_validator

from hub.errors import HubError
from rules.validation import Strict
from rules.wire.seats import MAX_DICE_IN_CUP
from vision.dice import FACES, Die, Kind, top_value

KINDS = {str(kind): kind for kind, faces in FACES.items() if top_value(kind, faces[0]) is not None}
_ALSO_PRINTED = {("d10", 10): 0, ("d100", 100): 0}


class Label(Strict):
    kind: Kind
    top: int

    @model_validator(mode="after")
    def _is_a_face(self) -> Self:
        if self.top not in FACES[self.kind]:
            raise ValueError(f"a {self.kind} has no {self.top}")
        return self

    def __str__(self) -> str:
        return f"{self.top:02}" if self.kind == "d100" else str(self.top)


def _words(typed: str) -> list[str]:
    return re.findall(r"[^\s,;+]+", typed.lower())


def kinds_in(typed: str) -> list[Kind]:
    """Such as "d100 d10" or "3d6"."""
    kinds: list[Kind] = []
    for word in _words(typed.replace("%", "100")):
        parts = re.fullmatch(r"([1-9]?)(d[0-9]+)", word)
        if not parts or parts[2] not in KINDS:
            raise HubError(
                f"Cannot capture {word}. Name dice with a standard numbering ({', '.join(KINDS)}), "
                'as in --dice "d100 d10" or --dice 3d6.'
            )
        kinds += [KINDS[parts[2]]] * int(parts[1] or 1)
    if not 1 <= len(kinds) <= MAX_DICE_IN_CUP:
        raise HubError(f"Name from 1 to {MAX_DICE_IN_CUP} dice with --dice.")
    return kinds


def labels_in(typed: str, kinds: Sequence[Kind]) -> list[Label]:
    words = _words(typed)
    if len(words) != len(kinds) or not all(re.fullmatch(r"[0-9]{1,3}", word) for word in words):
        raise ValueError(f"type a number for each die, in the order {' '.join(kinds)}, or skip, or quit")
    labels = []
    for kind, word in zip(kinds, words, strict=True):
        top = _ALSO_PRINTED.get((kind, int(word)), int(word))
        if top not in FACES[kind]:
            raise ValueError(f"a {kind} has no {word}; the order is {' '.join(kinds)}")
        labels.append(Label(kind=kind, top=top))
    return labels


def guess(dice: Sequence[Die], kinds: Sequence[Kind]) -> str:
    """The reading as it would be typed, or nothing if other dice were seen."""
    left = [Label(kind=die.kind, top=die.value) for die in dice if die.value is not None]
    if sorted(label.kind for label in left) != sorted(kinds):
        return ""
    return " ".join(str(left.pop([label.kind for label in left].index(kind))) for kind in kinds)
