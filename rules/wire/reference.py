"""The published description of the protocol, made from the messages themselves."""

import inspect
import json
from collections.abc import Iterator

from rules.wire.hall import HALL, IN_HALL
from rules.wire.message import Message
from rules.wire.public import PUBLIC
from rules.wire.seats import FROM_HUB, TO_HUB
from rules.wire.topics import Topics

DIALECT = "https://json-schema.org/draft/2020-12/schema"


def _routes() -> Iterator[tuple[str, str, type[Message]]]:
    topics = Topics("<table>")
    yield from ((topics.public(kind.channel), "Referee", kind) for kind in PUBLIC)
    yield from ((topics.to_hub("<hub>", kind.channel), "Referee", kind) for kind in TO_HUB)
    yield from ((topics.from_hub("<hub>", kind.channel), "Hub", kind) for kind in FROM_HUB)
    yield from ((HALL.public(kind.channel), "Referee", kind) for kind in IN_HALL)


def schemas() -> dict[str, str]:
    """The text of each channel's JSON Schema, by file name."""
    return {
        f"{kind.channel}.json": json.dumps({"$schema": DIALECT} | kind.model_json_schema(), indent=1) + "\n"
        for _, _, kind in _routes()
    }


def topic_table() -> str:
    """In Markdown, with links into a folder of the schemas."""
    rows = ["| Topic | From | QoS | Retained | Schema | Meaning |", "|---|---|---|---|---|---|"]
    for topic, sender, kind in _routes():
        meaning = " ".join(inspect.cleandoc(kind.__doc__ or "").partition("\n\n")[0].split())
        link = f"[{kind.channel}](schemas/{kind.channel}.json)"
        rows.append(f"| `{topic}` | {sender} | {kind.qos} | {'yes' * kind.retained} | {link} | {meaning} |")
    return "\n".join(rows)
