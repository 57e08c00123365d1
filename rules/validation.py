"""Checks input at the boundary, and words what is wrong with it for a person."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, Protocol, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.fields import FieldInfo

from rules.errors import RulesError

Model = TypeVar("Model", bound=BaseModel)

MOST_TOLD = 3
MOST_FAULTS = 50

# What to do about each of pydantic's faults. The first pattern to match the start of its type applies.
_ADVICE = {
    "missing": "missing; fill it in",
    "extra_forbidden|unexpected_": "not a known key; check its spelling",
    "greater_than_equal": "make it {ge} or more",
    "greater_than": "make it more than {gt}",
    "less_than_equal": "make it {le} or less",
    "less_than": "make it less than {lt}",
    "multiple_of": "make it a multiple of {multiple_of}",
    "(string|bytes)_too_short": "type at least {min_length} characters",
    "(string|bytes|url)_too_long": "shorten it to {max_length} characters",
    "string_pattern": "it cannot be written that way; check it for spaces and punctuation",
    "string_unicode": "it holds a character that cannot be stored; type it again",
    "string_|bytes_|invalid_key": "give it as text",
    "too_short": "give at least {min_length}",
    "too_long": "give at most {max_length}",
    "int_": "give a whole number",
    "float_|decimal_|finite_number|complex_": "give a number",
    "bool_": "give true or false",
    "literal_error|enum": "choose {expected}",
    "union_tag_invalid": "{tag} is not one of the choices; choose from {expected_tags}",
    "union_tag_not_found": "say which {discriminator} it is",
    "(list|tuple|set|frozen_set|iterable)_": "give a list",
    "(dict|mapping|model|dataclass|arguments)_": "give its parts by name, not as one value",
    "none_required": "leave it empty",
    "json_": "it cannot be read as JSON; check its brackets, commas and quotes",
    "url_": "give a whole web address, such as https://example.com/page",
    "ip_": "give a network address, such as 192.168.1.20",
    "path_": "give the name of a file or folder",
    "date|time": "give a date or a time, such as 2025-06-30 19:30",
    "recursion_loop": "it has too many parts within parts; make it simpler",
    "": "this value cannot be used; give another",
}


class Strict(BaseModel):
    """A frozen record that refuses unknown keys, so that a misspelling never passes in silence."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


@dataclass(frozen=True, slots=True)
class FieldFault:
    """What is wrong with one field, so that a page can show it beside that field."""

    path: tuple[str | int, ...]  # Keys, and places in lists from 0. Empty for a fault of the whole.
    label: str
    advice: str

    def __str__(self) -> str:
        return f"{self.label}: {self.advice}" if self.label else self.advice


class InvalidInputError(RulesError):
    """Input does not fit its model. The message tells the first few `faults`."""

    def __init__(self, message: str, faults: Sequence[FieldFault] = ()) -> None:
        super().__init__(message)
        self.faults = faults


class Refusal(Protocol):
    """As pydantic and FastAPI raise it."""

    def errors(self) -> Sequence[Any]: ...


def field_faults(
    refusal: Refusal, model: Any = None, data: Any = None, *, by_key: bool = False
) -> list[FieldFault]:
    """With the `model`, fields go by their titles; with the `data`, items of lists go by their names."""
    found: dict[tuple[str | int, ...], FieldFault] = {}
    for error in refusal.errors()[:MOST_FAULTS]:
        place = tuple(error["loc"])
        if not isinstance(refusal, ValidationError):
            place = place[1:]  # FastAPI starts with the part of the request: "body" or "query".
        fault = _locate(place, error, model, data, by_key)
        # A list that loses a bad item is also reported as too short, and a union once for each of its types.
        if not any(path[: len(fault.path)] == fault.path for path in found):
            found[fault.path] = fault
    return list(found.values())


def summary(faults: Sequence[FieldFault]) -> str:
    return " ".join(f"{str(fault).rstrip('.')}.".replace("?.", "?") for fault in faults[:MOST_TOLD])


def explain(refusal: Refusal) -> str:
    """The first few faults, each under its keys."""
    return summary(field_faults(refusal, by_key=True))


def validate(model: type[Model], data: Any, source: str, *, by_key: bool = False) -> Model:
    """`by_key` is for a typed file, whose writer knows a field by its key and not by its title."""
    try:
        return model.model_validate(data)
    except ValidationError as refusal:
        faults = field_faults(refusal, model, data, by_key=by_key)
        raise InvalidInputError(f"{source}: {summary(faults)}", faults) from None


def _locate(
    place: Sequence[str | int], error: Mapping[str, Any], holder: Any, data: Any, by_key: bool
) -> FieldFault:
    path: list[str | int] = []
    labels: list[str] = []
    advice = _advice(error)
    for depth, part in enumerate(place, 1):
        fields = dict(_fields_within(holder))
        if isinstance(part, int):
            if error["type"] == "json_invalid":
                break  # The number is a place in the text.
            data = data[part] if isinstance(data, list | tuple) and part < len(data) else None
            name = data.get("name") if isinstance(data, Mapping) and not by_key else None
            if isinstance(name, str) and name.strip() and name.isprintable():
                labels = [name[:40]]
            else:
                labels[-1:] = [" ".join([*labels[-1:], str(part + 1)])]
        elif part in fields:
            holder = fields[part].annotation
            data = data.get(part) if isinstance(data, Mapping) else None
            labels.append(part if by_key else fields[part].title or part.replace("_", " ").capitalize())
        elif error["type"] == "extra_forbidden" and depth == len(place):
            labels.append(_printable(part))
            advice += "".join(f". Is it {near}?" for near in get_close_matches(part[:40], fields, n=1))
        elif _names_a_type(part, data, last=depth == len(place) and error["type"] == "missing"):
            continue
        else:
            data = data.get(part) if isinstance(data, Mapping) else None
            labels.append(_printable(part if by_key else part.replace("_", " ").capitalize()))
        path.append(part)
    return FieldFault(tuple(path), (" " if by_key else ", ").join(labels), advice)


def _names_a_type(part: str, data: Any, *, last: bool) -> bool:
    """Pydantic puts the branch of a union among the keys."""
    if data is not None and not last:
        return not (isinstance(data, Mapping) and part in data)
    return "[" in part or part in ("int", "float", "str", "bool", "constrained-int", "constrained-str")


def _fields_within(annotation: Any) -> Iterator[tuple[str, FieldInfo]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield from annotation.model_fields.items()
    else:
        for inner in get_args(annotation):
            yield from _fields_within(inner)


def _advice(error: Mapping[str, Any]) -> str:
    kind, context = error["type"], error.get("ctx", {})
    if kind in ("value_error", "assertion_error"):
        return str(context.get("error", error["msg"]))
    if kind == "string_too_short" and context["min_length"] == 1:
        return "fill it in"
    words = next(words for pattern, words in _ADVICE.items() if re.match(pattern, kind))
    shown = {key: f"{it:g}" if isinstance(it, float) else str(it)[:300] for key, it in context.items()}
    return words.format_map(defaultdict(str, shown))


def _printable(key: str) -> str:
    return "".join(filter(str.isprintable, key[:40]))
