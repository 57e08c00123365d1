"""The published description of the protocol, made from the messages themselves."""

import ast
import inspect
import itertools
import json
import sys
from collections.abc import Iterator
from functools import cache

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import DataclassSchema, ModelSchema

from rules.wire.hall import HALL, IN_HALL
from rules.wire.message import Message
from rules.wire.public import PUBLIC
from rules.wire.seats import FROM_HUB, TO_HUB
from rules.wire.topics import Topics

DIALECT = "https://json-schema.org/draft/2020-12/schema"


@cache
def _attribute_docstrings(module: str) -> dict[tuple[str, str], str]:
    """By class and attribute. pydantic can read them too, but would do so at every start of every command."""
    found = {}
    for owner in ast.parse(inspect.getsource(sys.modules[module])).body:
        if isinstance(owner, ast.ClassDef):
            for pair in itertools.pairwise(owner.body):
                match pair:
                    case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                        found[owner.name, name] = " ".join(text.split())
    return found


class DescribedSchema(GenerateJsonSchema):
    """Describes each field by the docstring that follows it."""

    def model_schema(self, schema: ModelSchema) -> JsonSchemaValue:
        return self._described(super().model_schema(schema), schema["cls"])

    def dataclass_schema(self, schema: DataclassSchema) -> JsonSchemaValue:
        return self._described(super().dataclass_schema(schema), schema["cls"])

    def _described(self, schema: JsonSchemaValue, kind: type) -> JsonSchemaValue:
        for owner in (it for it in kind.__mro__ if it.__module__.startswith("rules.")):
            for name, field in schema.get("properties", {}).items():
                if text := _attribute_docstrings(owner.__module__).get((owner.__name__, name)):
                    field.setdefault("description", text)
        return schema


def _routes() -> Iterator[tuple[str, str, type[Message]]]:
    topics = Topics("<table>")
    yield from ((topics.public(kind.channel), "Referee", kind) for kind in PUBLIC)
    yield from ((topics.to_hub("<hub>", kind.channel), "Referee", kind) for kind in TO_HUB)
    yield from ((topics.from_hub("<hub>", kind.channel), "Hub", kind) for kind in FROM_HUB)
    yield from ((HALL.public(kind.channel), "Referee", kind) for kind in IN_HALL)


def schemas() -> dict[str, str]:
    """The text of each channel's JSON Schema, by file name."""
    made = {
        kind.channel: kind.model_json_schema(schema_generator=DescribedSchema) for _, _, kind in _routes()
    }
    return {
        f"{name}.json": json.dumps({"$schema": DIALECT} | it, indent=1) + "\n" for name, it in made.items()
    }


def topic_table() -> str:
    """In Markdown, with links into a folder of the schemas."""
    rows = ["| Topic | From | QoS | Retained | Schema | Meaning |", "|---|---|---|---|---|---|"]
    for topic, sender, kind in _routes():
        meaning = " ".join(inspect.cleandoc(kind.__doc__ or "").partition("\n\n")[0].split())
        link = f"[{kind.channel}](schemas/{kind.channel}.json)"
        rows.append(f"| `{topic}` | {sender} | {kind.qos} | {'yes' * kind.retained} | {link} | {meaning} |")
    return "\n".join(rows)
