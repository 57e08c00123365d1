"""Checks input at the boundary, and words what is wrong with it for a person."""

from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from rules.errors import RulesError

Model = TypeVar("Model", bound=BaseModel)


class Strict(BaseModel):
    """A frozen record that refuses unknown keys, so that a misspelling never passes in silence."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def explain(fault: ValidationError) -> str:
    """The first few problems, each with its place. Items of a list are counted from one."""
    problems = []
    for error in fault.errors()[:3]:
        place = " ".join(str(part + 1) if isinstance(part, int) else part[:40] for part in error["loc"])
        problem = {"extra_forbidden": "not a known key; check its spelling", "missing": "missing"}.get(
            error["type"], error["msg"].removeprefix("Value error, ")
        )
        problems.append(f"{place}: {problem}" if place else problem)
    return "; ".join(problems)


def validate(model: type[Model], data: Any, source: str) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as fault:
        raise RulesError(f"{source}: {explain(fault)}") from None
