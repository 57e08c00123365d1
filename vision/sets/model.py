"""The stored form of a set of dice."""

import base64
from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from vision.dice import FACES, OPPOSITE_SUMS, TEN, Kind
from vision.errors import VisionError
from vision.sets.colours import Colour

FORMAT = 1
MOST_BYTES = 30_000
MOST_TAUGHT = 16
MOST_COLOURS = 6


def pack(embedding: NDArray[np.float32]) -> str:
    """A byte for each number, in base64."""
    scaled = np.round(embedding * 127 / (np.abs(embedding).max(initial=0) or 1))
    return base64.b64encode(scaled.astype(np.int8).tobytes()).decode()


def unpack(example: str) -> NDArray[np.float32]:
    vector = np.frombuffer(base64.b64decode(example, validate=True), np.int8).astype(np.float32)
    vector /= np.linalg.norm(vector) or 1
    return vector


def _readable(example: str) -> str:
    unpack(example)
    return example


class _Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Check(_Stored):
    """How far the standard table of one kind has been borne out."""

    state: Literal["unchecked", "checked", "mismatched"] = "unchecked"
    pairs: tuple[int, ...] = ()
    """The lower face of each pair of opposites that the player has confirmed."""


class Taught(_Stored):
    """One die that went through a lesson. It is known again by its kind and colour."""

    kind: Kind
    colours: tuple[Colour, ...] = Field(min_length=1)
    opposite: dict[int, int]
    """From the underside, as the reader reads it, to the number on top."""
    examples: dict[int, Annotated[str, AfterValidator(_readable)]] = {}
    """From the number on top to how the underside looked, for a die that the reader doubts."""
    embedding_version: str = ""
    """The reader's models that made the examples. With other models they are passed over."""

    @model_validator(mode="after")
    def _faces_exist(self) -> Self:
        faces = {*FACES[self.kind], *([TEN] if self.kind == "d10" else [])}
        if strange := {*self.opposite, *self.opposite.values(), *self.examples} - faces:
            raise ValueError(f"a {self.kind} has no face {min(strange)}")
        return self


class DiceSet(_Stored):
    """All that has been learnt about one player's dice."""

    format: Literal[1] = 1
    checks: dict[Kind, Check] = {}
    """The player's dice whose opposite faces have the usual sum."""
    taught: tuple[Taught, ...] = Field((), max_length=MOST_TAUGHT)
    tens_colour: Colour | None = None
    draw_colour: Colour | None = None

    @classmethod
    def load(cls, stored: Any) -> Self:
        """Opens what `dump` gave. None is a player whose dice nobody has seen."""
        if stored is None:
            return cls()
        version = stored.get("format") if isinstance(stored, dict) else None
        if isinstance(version, int) and version > FORMAT:
            raise VisionError("This set of dice was saved by a newer Slamcup. Update this hub.")
        try:
            return cls.model_validate(stored)
        except ValidationError as fault:
            first = fault.errors()[0]
            where = ".".join(map(str, first["loc"])) or "the whole"
            raise VisionError(
                f"This set of dice is damaged ({where}: {first['msg']}). Start a new set for that player."
            ) from None

    def dump(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    @classmethod
    def standard(cls) -> Self:
        """Every kind that has a standard table, already checked."""
        return cls(checks=dict.fromkeys(OPPOSITE_SUMS, Check(state="checked")))

    def check_of(self, kind: Kind) -> Check:
        return self.checks.get(kind, Check())

    def with_check(self, kind: Kind, check: Check) -> Self:
        return self.model_copy(update={"checks": {**self.checks, kind: check}})

    def with_taught(self, taught: list[Taught]) -> Self:
        """The oldest dice give up their examples, but never their tables, to keep the set small."""
        if len(taught) > MOST_TAUGHT:
            raise VisionError(f"A set holds {MOST_TAUGHT} taught dice at most. Start a second set.")
        fitted = self.model_copy(update={"taught": tuple(taught)})
        spare = next((i for i, die in enumerate(taught) if die.examples), None)
        if spare is None or len(fitted.model_dump_json()) <= MOST_BYTES:
            return fitted
        return self.with_taught(
            [*taught[:spare], taught[spare].model_copy(update={"examples": {}}), *taught[spare + 1 :]]
        )
