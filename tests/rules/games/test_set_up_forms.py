"""What the console and the demo need of the games that they know only through the contract."""

import pytest

from rules.errors import RulesError
from rules.games.catalogue import find, start
from support.games import check_contract, play_defaults

WHO = {"d20": "fighters", "solo": "posse", "coffins": "cowpokes"}
ACTION = {"d20": "wound", "solo": "casualty", "coffins": "wound"}


@pytest.mark.parametrize("name", ACTION)
def test_every_field_can_go_on_a_form(name):
    schema = find(name).setup_model.model_json_schema()
    for model in [schema, *schema["$defs"].values()]:
        for key, field in model["properties"].items():
            assert {"title", "description"} <= set(field), key
            assert "default" in field or key == WHO[name], key
            kind = "choice" if "enum" in field or "$ref" in field else field["type"]
            bounds = {"integer": {"minimum", "maximum"}, "string": {"maxLength"}, "array": {"maxItems"}}
            assert (bounds | {"choice": set(), "boolean": set()})[kind] <= set(field), key


@pytest.mark.parametrize(("name", "key"), WHO.items())
def test_a_set_up_must_say_who_fights(name, key):
    with pytest.raises(RulesError, match=": missing") as refusal:
        start(name, {})
    assert [fault.path for fault in refusal.value.faults] == [(key,)]


@pytest.mark.parametrize("name", ACTION)
def test_the_example_left_to_its_defaults_is_a_fight_that_somebody_wins(name):
    for seed in range(25):
        played = play_defaults(name, find(name).example(), seed)
        check_contract(played)
        assert played.outcome.winners
        assert played.events(ACTION[name])
        assert len(played.answers) < 100
