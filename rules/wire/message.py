"""What all messages share: a channel, a way of travelling, and limits."""

import math
from collections.abc import Iterable
from typing import Annotated, ClassVar, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, JsonValue, ValidationError

from rules.errors import RulesError
from rules.validation import explain

MAX_PAYLOAD_BYTES = 256_000
MAX_NESTING = 16


class BadMessageError(RulesError):
    """A peer sent something that is not in the protocol."""


def _storable(document: JsonValue) -> JsonValue:
    """JSON that parses may still be too deep to read back once it is wrapped in a journal's entry."""
    level = [document]
    for _ in range(MAX_NESTING + 1):
        if any(isinstance(value, float) and not math.isfinite(value) for value in level):
            raise ValueError("a number must be finite")
        nests = [it.values() if isinstance(it, dict) else it for it in level if isinstance(it, dict | list)]
        if not nests:
            return document
        level = [value for nest in nests for value in nest]
    raise ValueError(f"it may nest at most {MAX_NESTING} deep")


Document = Annotated[JsonValue, AfterValidator(_storable)]  # What the referee keeps or passes on unopened.


class Part(BaseModel):
    """Unknown keys are ignored, so that a newer peer can add some."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)


class Message(Part):
    channel: ClassVar[str]  # The last level of its topic.
    qos: ClassVar[int] = 1
    retained: ClassVar[bool] = False


class Status(Message):
    """Whether a hub or a referee is there. The broker sends `online: false` for one that vanishes."""

    channel = "status"
    retained = True

    online: bool
    """False once it has left, or the broker has lost it."""
    boot: str = Field(max_length=40)
    """An id that it makes up afresh at each start."""
    ruling: bool = False
    """A referee that has made sure that the table is its alone."""


Kind = TypeVar("Kind", bound=Message)


def decode(kinds: Iterable[type[Kind]], channel: str, payload: bytes | str) -> Kind:
    kind = next((kind for kind in kinds if kind.channel == channel), None)
    if kind is None:
        raise BadMessageError(f"There is no channel called {channel[:40]!r}.")
    if len(payload) > MAX_PAYLOAD_BYTES:
        raise BadMessageError(f"A {channel} message may hold at most {MAX_PAYLOAD_BYTES} bytes.")
    try:
        return kind.model_validate_json(payload)
    except ValidationError as fault:
        raise BadMessageError(f"Bad {channel} message: {explain(fault)}") from None
