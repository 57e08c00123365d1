"""Describes each table to Home Assistant, as one device whose entities read the public topics."""

from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any, get_args

from rules.wire.connection import Broker, Connection
from rules.wire.message import Message, Status
from rules.wire.public import Announcement, Phase, State
from rules.wire.rights import Right, Role
from rules.wire.topics import Topics

ANNOUNCED = [
    *("start", "armed", "bell", "false_start", "first", "dead_heat", "drawn"),
    *("dice", "shot", "wound", "result", "correction", "abandoned", "over"),
]
AVAILABLE = "{{ 'online' if value_json.online else 'offline' }}"
PHASE = "{{ value_json.duel.phase if value_json.duel else 'idle' }}"
# It stands through the next duel. A state holds 255 characters, and None is an unknown one.
LAST_RESULT = (
    "{% if value_json.duel and value_json.duel.outcome %}{{ value_json.duel.outcome.text[:255] }}"
    "{% elif this.state in ('unknown', 'unavailable') %}None{% else %}{{ this.state }}{% endif %}"
)
# An event of a type that is not listed would be logged as an error; an empty one is passed over.
CALL = (
    "{% if value_json.kind in " + repr(ANNOUNCED) + " %}"
    "{% set who = value_json.data.get('who') or value_json.data.get('by') or value_json.data.get('name') %}"
    "{{ {'event_type': value_json.kind, 'text': value_json.text, 'who': who} | tojson }}{% endif %}"
)


class Device(Message):
    channel = "config"
    retained = True

    device: dict[str, Any]
    origin: dict[str, str]
    availability: list[dict[str, str]]
    components: dict[str, dict[str, Any]]


def _config_topic(prefix: str, table: str) -> str:
    return f"{prefix}/device/slamcup/{table}/{Device.channel}"


def rights(prefix: str, role: Role, tables: Sequence[str]) -> Iterator[Right]:
    if not prefix or role == "hub":
        return
    for table in tables or ("+",):
        yield "write" if role == "referee" else "read", _config_topic(prefix, table)
    yield "read", f"{prefix}/status"


def describe(table: str) -> Device:
    topics, software = Topics(table), version("slamcup")

    def entity(platform: str, name: str, channel: str, template: str, **more: Any) -> dict[str, Any]:
        key = name.lower().replace(" ", "_")
        common = {"platform": platform, "name": name, "unique_id": f"slamcup.{table}.{key}"}
        return {key: common | {"state_topic": topics.public(channel), "value_template": template} | more}

    phases = ["idle", *get_args(Phase)]
    return Device(
        device={"identifiers": [f"slamcup.{table}"], "name": f"Slamcup {table}", "sw_version": software},
        origin={"name": "Slamcup", "sw_version": software},
        availability=[{"topic": topics.public(Status.channel), "value_template": AVAILABLE}],
        components=entity("sensor", "Phase", State.channel, PHASE, device_class="enum", options=phases)
        | entity("sensor", "Last result", State.channel, LAST_RESULT)
        | entity("event", "Call", Announcement.channel, CALL, event_types=ANNOUNCED),
    )


@asynccontextmanager
async def discoverable(broker: Broker, prefix: str, tables: Sequence[str]) -> AsyncIterator[None]:
    """On a connection of its own, since some brokers hang up on a client that writes where it may not."""
    devices = {_config_topic(prefix, table): describe(table) for table in tables}

    def introduce() -> None:
        for topic, device in devices.items():
            connection.publish(topic, device)

    def hear(_topic: str, payload: bytes, _received: float) -> None:
        if payload == b"online":
            introduce()

    connection = Connection(broker, [f"{prefix}/status"], hear, on_connect=introduce)
    async with connection:
        yield
