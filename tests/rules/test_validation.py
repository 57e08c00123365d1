import re
from typing import get_args

import pytest
from pydantic_core.core_schema import ErrorType

from rules.games.catalogue import start
from rules.games.draw.setup import Fighter, HouseRules, Showdown
from rules.games.guns import Band, Gun
from rules.validation import InvalidInputError, field_faults
from support.showdowns import SIX_GUN, ed, gary


@pytest.mark.parametrize(
    ("changes", "path", "words"),
    [
        ({"dex": 0}, ("dex",), "Ed, DEX: make it 1 or more"),
        ({"name": " "}, ("name",), "Fighters 2, Name: fill it in"),
        ({"hp": "lots"}, ("hp",), "Ed, Hit points: give a whole number"),
        ({"skil": 5}, ("skil",), "Ed, skil: not a known key; check its spelling. Is it skill?"),
        (
            {"gun": SIX_GUN | {"holds": 1e9}},
            ("gun", "holds"),
            "Ed, Gun, Cartridges held: make it 1000 or less",
        ),
    ],
)
def test_a_fault_has_its_path_its_title_and_what_to_do(changes, path, words):
    with pytest.raises(InvalidInputError, match=re.escape(words)) as refusal:
        start("draw", {"fighters": [gary(), ed(**changes)]})
    assert [(fault.path, str(fault)) for fault in refusal.value.faults] == [(("fighters", 1, *path), words)]


@pytest.mark.parametrize("kind", sorted(set(get_args(ErrorType)) - {"value_error", "assertion_error"}))
def test_no_kind_of_fault_is_left_in_pydantics_words(kind):
    class Request:
        def errors(self):
            return [{"type": kind, "loc": ("body", "name"), "msg": "Input should", "ctx": {"min_length": 2}}]

    (fault,) = field_faults(Request())
    assert (fault.path, fault.label.lower()) == (("name",), "name")
    assert re.fullmatch(r"[^{_]+", fault.advice)
    assert "Input" not in fault.advice


@pytest.mark.parametrize("model", [Showdown, HouseRules, Fighter, Gun, Band])
def test_every_field_of_a_showdown_has_a_label(model):
    shown = model.model_json_schema()["properties"]
    assert {key for key in shown if not model.model_fields[key].title} <= {"rules_version"}
