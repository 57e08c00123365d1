"""Writes the types that tsc checks the pages against, from the routes and the messages' models.

`Api.X` is a model as the server sends it, with every field. `Sent.X` is one as a page may send it.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fastapi import FastAPI

from rules.web.app import add_routes
from rules.wire.message import Message

Schema = dict[str, Any]

TARGET = Path(__file__).parents[1] / "build" / "page-types.d.ts"
CHANNEL = "/channel/"
SCALARS = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"}


class Namespace:
    """Turns JSON Schema into TypeScript, and declares each model that is referred to."""

    def __init__(self, name: str, models: dict[str, Schema], *, sent: bool) -> None:
        self._name, self._models, self._sent = name, models, sent
        self._declared: dict[str, str] = {}

    def type_of(self, schema: Schema | bool) -> str:
        match schema:
            case {"$ref": reference}:
                return self._declare(reference.rpartition("/")[2])
            case {"const": value}:
                return json.dumps(value)
            case {"enum": values}:
                return f"({' | '.join(map(json.dumps, values))})"
            case {"anyOf": kinds} | {"oneOf": kinds}:
                return f"({' | '.join(map(self.type_of, kinds))})"
            case {"prefixItems": items}:
                return f"[{', '.join(map(self.type_of, items))}]"
            case {"type": "array"}:
                return f"{self.type_of(schema.get('items', True))}[]"
            case {"properties": fields}:
                needed = schema.get("required", ()) if self._sent else fields
                return members({(name, name in needed): self.type_of(it) for name, it in fields.items()})
            case {"type": "object"}:
                return f"{{ [key: string]: {self.type_of(schema.get('additionalProperties', True))} }}"
            case {"type": kind}:
                return SCALARS[kind]
        return "unknown" if self._sent else "any"

    def _declare(self, model: str) -> str:
        name = re.sub(r"-(Input|Output)$", "", model)
        if name not in self._declared:
            self._declared[name] = ""  # It may refer to itself.
            self._declared[name] = self.type_of(self._models[model])
        return f"{self._name}.{name}"

    def __str__(self) -> str:
        lines = "".join(f"  type {name} = {body};\n" for name, body in sorted(self._declared.items()))
        return f"declare namespace {self._name} {{\n{lines}}}\n"


def members(fields: dict[tuple[str, bool], str]) -> str:
    parts = (f"{json.dumps(name)}{'' if needed else '?'}: {kind};" for (name, needed), kind in fields.items())
    return f"{{ {' '.join(parts)} }}"


def json_of(part: Schema) -> Schema:
    schema: Schema = part.get("content", {}).get("application/json", {}).get("schema", {})
    return schema


def takes(operation: Schema, sent: Namespace) -> str:
    """The arguments of `request` after the route."""
    params = {
        (it["name"], it["required"]): sent.type_of(it["schema"])
        for it in operation.get("parameters", ())
        if it["name"] != "table"
    }
    parts = {("file", False): "Blob"}
    if "requestBody" in operation:
        parts = {("body", True): sent.type_of(json_of(operation["requestBody"]))}
    if params:
        parts["params", any(needed for _, needed in params)] = members(params)
    return f"[given{'' if any(needed for _, needed in parts) else '?'}: {members(parts)}]"


def messages(base: type[Message] = Message) -> Iterator[type[Message]]:
    for kind in base.__subclasses__():
        if "channel" in vars(kind):
            yield kind
        yield from messages(kind)


def main() -> None:
    app = FastAPI()
    add_routes(app)
    for kind in messages():
        app.get(CHANNEL + kind.channel, response_model=kind)(lambda: None)
    described = app.openapi()
    models = described["components"]["schemas"]
    api, sent = Namespace("Api", models, sent=False), Namespace("Sent", models, sent=True)
    routes, channels = [], []
    for path, operations in described["paths"].items():
        for method, operation in operations.items():
            schema = json_of(operation["responses"].get("200", {}))
            reply = api.type_of(schema) if schema else "unknown"
            if path.startswith(CHANNEL):
                sent.type_of(schema)  # A page that is a hub sends messages too.
                channels.append(f'    "{path.removeprefix(CHANNEL)}": {reply};\n')
            else:
                route = f"{method.upper()} {path.removeprefix('/t/{table}/')}"
                routes.append(f'    "{route}": {{ takes: {takes(operation, sent)}; reply: {reply} }};\n')
    tables = (
        f"  interface Routes {{\n{''.join(routes)}  }}\n  interface Channels {{\n{''.join(channels)}  }}\n"
    )
    TARGET.parent.mkdir(exist_ok=True)
    TARGET.write_text(f"{api}{sent}declare namespace Api {{\n{tables}}}\n")


if __name__ == "__main__":
    main()
