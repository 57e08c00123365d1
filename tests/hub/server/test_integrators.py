"""What others build on: the schemas, Home Assistant's templates and the manual's example."""

import asyncio
import json
import os
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import jinja2
import jsonschema
import pytest

from hub.cli.commands.schemas import command as write_schemas
from rules.access import logins
from support.hosting import LOOPBACK, client, duel, hosted
from support.programs import running
from support.waiting import until

DOCS = Path(__file__).parents[3] / "docs"
STATE = "slamcup/v1/saloon/state"
CONFIG = "homeassistant/device/slamcup/saloon/config"
# Runs the example as it stands, on pins that say what is done to them.
ON_MOCK_PINS = """
import runpy, sys, gpiozero
from gpiozero.pins.mock import MockFactory, MockPin
class Told(MockPin):
    def _set_state(self, value):
        super()._set_state(value)
        if value:
            print(self, "lit", flush=True)
gpiozero.Device.pin_factory = MockFactory(pin_class=Told)
sys.argv.pop(0)
runpy.run_path(sys.argv[0])
"""


@pytest.fixture(scope="module")
def evening(program, tmp_path_factory):
    """A duel on the table's own broker, with a reader's login for the example and for Home Assistant."""
    program("mosquitto")
    folder = tmp_path_factory.mktemp("evening")
    example = folder / "light.py"
    example.write_text(re.search(r"```python\n(.*?)```", (DOCS / "mqtt.md").read_text("utf-8"), re.DOTALL)[1])

    async def play():
        async with hosted(folder, "saloon") as table:
            own = table.own
            _, password = await logins.add(table.site.store, "lights", "reader", ())
            login = {"SLAMCUP_BROKER_USERNAME": "lights", "SLAMCUP_BROKER_PASSWORD": password}
            await table.admits("lights", password)
            python = (sys.executable, "-u", "-c", ON_MOCK_PINS)
            with running(
                example, LOOPBACK, table.plain_port, program=python, env=os.environ | login
            ) as light:
                while "Success" not in (line := await asyncio.to_thread(light.stdout.readline)):
                    assert line, light.stderr.read()
                with client(table.plain_port, "lights", password) as reader:
                    with client(own.port, own.username, own.password, tls=True) as everything:
                        outcome = await duel(table, own.broker)
                        for it in (reader, everything):
                            await until(
                                lambda it=it: (
                                    table.site.tables["saloon"].referee.state.duel.id in dict(it.heard)[STATE]
                                )
                            )
                    lit = await asyncio.to_thread(light.stdout.readline)
        return SimpleNamespace(public=reader.heard, all=everything.heard, lit=lit, outcome=outcome)

    return asyncio.run(play())


def test_the_manuals_example_lights_a_lamp_on_the_first_slam(evening):
    assert evening.lit == "GPIO17 lit\n"


def test_the_published_topics_and_schemas_are_up_to_date(tmp_path):
    (tmp_path / "mqtt.md").write_bytes((DOCS / "mqtt.md").read_bytes())
    write_schemas(tmp_path)
    published, fresh = (
        {it.name: it.read_text("utf-8") for it in (folder / "mqtt.md", *folder.glob("schemas/*"))}
        for folder in (DOCS, tmp_path)
    )
    assert published == fresh, "run `slamcup schemas docs`"


def test_real_messages_fit_the_published_schemas(evening):
    checkers = {
        it.stem: jsonschema.Draft202012Validator(json.loads(it.read_text())) for it in DOCS.glob("schemas/*")
    }
    messages = [(topic.split("/")[-1], body) for topic, body in evening.all if topic.startswith("slamcup/")]
    for channel, body in messages:
        checkers[channel].validate(json.loads(body))
    assert {channel for channel, _ in messages} >= {"state", "seats", "announce", "order", "slam", "reveal"}
    assert not checkers["slam"].is_valid({"seat": "red"})


def test_home_assistants_templates_follow_a_real_duel(evening):
    device = json.loads(dict(evening.public)[CONFIG])
    templates = jinja2.Environment(undefined=jinja2.StrictUndefined)

    def states(topic, template):
        state = "unavailable"
        for body in (body for heard, body in evening.public if heard == topic):
            this = SimpleNamespace(state="unknown" if state == "None" else state)
            yield (state := templates.from_string(template).render(value_json=json.loads(body), this=this))

    phases, results, calls = (
        list(states(it["state_topic"], it["value_template"])) for it in device["components"].values()
    )
    phase, _, call = device["components"].values()
    assert {"idle", "facedown", "over"} <= set(phases) <= set(phase["options"])
    assert (results[0], results[-1]) == ("None", evening.outcome.text)
    assert phases[-1] != "over"
    events = [json.loads(it) for it in calls if it]
    assert {"event_type": "first", "text": "Gary draws first!", "who": "Gary"} in events
    assert {event["who"] for event in events if event["event_type"] == "shot"} in (
        {"Gary"},
        {"Ed"},
        {"Gary", "Ed"},
    )
    assert {event["event_type"] for event in events} <= set(call["event_types"])
    ((topic, template),) = (it.values() for it in device["availability"])
    assert set(states(topic, template)) == {"online"}
    assert templates.from_string(template).render(value_json={"online": False}) == "offline"


def test_the_table_is_described_again_when_home_assistant_restarts(mosquitto, tmp_path):
    async def restart():
        async with hosted(tmp_path, "saloon", broker=mosquitto.broker):
            with client(mosquitto.port) as home:
                await until(lambda: CONFIG in dict(home.heard))
                home.heard.clear()
                home.say("homeassistant/status", "online")
                await until(lambda: CONFIG in dict(home.heard))

    asyncio.run(restart())
