import tomllib

import pytest

from rules.errors import RulesError
from rules.files.answers import resolve
from support.showdowns import gary

DUEL = """
game = "d20"
fighters = [{ name = "Ann" }, { name = "Dr. Bob" }]

[answers]
accept = { Ann = "yes", "Dr. Bob" = "yes" }
initiative = { Ann = 15, "Dr. Bob" = 5 }
round1.Ann.call = "kill head"
round1.Ann.attack = 18
"""
ATTACK = """
game = "coffins"
cowpokes = [{ name = "Marshal Kate" }, { name = "Loco Pete", reckless = 3 }]

[answers]
turn1.card = "Loco Pete"
turn1."Loco Pete".attack = { range = "too far" }
turn2.card = "call it a day"
"""
SYMBOLS = """
game = "coffins"
cowpokes = [{ name = "Ann", dice = "symbols" }, { name = "Bob", defense = 0 }]

[answers]
turn1 = { card = "Ann", Ann.attack = "Bob", Ann.symbols = { guns = 0, tombstones = 0 } }
turn2.card = "call it a day"
"""


def resolved(text):
    return resolve(tomllib.loads(text), "duel.toml")


def test_a_scenario_plays_to_its_end():
    assert resolved(DUEL).outcome.data["fighters"]["Dr. Bob"]["state"] == "dead"


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("= 18", "= [18]"),
        ('"kill head"', '"Kill_Head "'),
        ('"kill head"', '{ choice = "kill head" }'),
        ('Ann = "yes"', "Ann = true"),
        ("round1.Ann.attack", "Round1.ANN.Attack"),
        ("round1.Ann.attack", '"round1.Ann.attack"'),
        ('game = "d20"', 'game = "D20"\nterms = "Death"'),
        ("= 18", "= 18\nround9.Ann.attack = 3"),
    ],
)
def test_other_ways_of_writing_it_give_the_same_game(clean, typed):
    assert clean in DUEL
    assert resolved(DUEL.replace(clean, typed)) == resolved(DUEL)


def test_a_choices_fields_can_be_named_or_given_in_order():
    in_order = ATTACK.replace('{ range = "too far" }', '["Marshal Kate", "reckless 3", "too far"]')
    assert resolved(in_order) == resolved(ATTACK)


@pytest.mark.parametrize(
    ("text", "clean", "typed", "complaint"),
    [
        (
            DUEL,
            "round1.Ann.attack = 18",
            "",
            r"no answer for round1.Ann.attack \(the shot at Dr. Bob.*one d20",
        ),
        (DUEL, "Ann.attack", "Ann.atack", "Is round1.ann.atack a misspelling"),
        (DUEL, "= 18", "= 21", "round1.Ann.attack: 21 cannot be thrown .* 1 to 20"),
        (DUEL, "= 18", "= true", "True cannot be thrown"),
        (DUEL, "= 18", "= [18, 2]", "round1.Ann.attack: Give 1 number"),
        (DUEL, "= 18", "= 18\nround1.ann.attack = 2", "round1.ann.attack is answered twice"),
        (DUEL, '"kill head"', '"ear"', "round1.Ann.call: .* kill head, kill body.* not 'ear'"),
        (DUEL, '"kill head"', "[]", "round1.Ann.call: Give"),
        (DUEL, '"kill head"', '["leg", "gun"]', "round1.Ann.call: Give"),
        (DUEL, 'game = "d20"', 'game = "poker"', "no game called 'poker'"),
        (DUEL, 'game = "d20"', "game = 20", "name the game"),
        (DUEL, "fighters", "fighter", "fighter: not a known key"),
        (DUEL, 'name = "Ann"', r'name = "\u001b[32mAnn"', "fighters 1 name: .* control characters"),
        (DUEL, "[answers]", "[[answers]]", r"one \[answers\] heading"),
        (DUEL, "= 18", '= 18\nterms = "disarm"', r"terms is part of the set-up.* above \[answers\]"),
        (SYMBOLS, "guns = 0, ", "", "turn1.Ann.symbols: Give a value for each of: guns"),
        (ATTACK, "range =", "rnage =", "'rnage' is not asked for here"),
        (ATTACK, 'turn1."Loco', 'turn7."Loco', r'no answer for turn1."Loco Pete".attack .*cover = -6 to 6'),
    ],
    ids=lambda value: value[:24].strip(),
)
def test_a_fault_is_named(text, clean, typed, complaint):
    with pytest.raises(RulesError, match=complaint):
        resolved(text.replace(clean, typed))


TWO_ROUNDS = """
game = "draw"
fighters = [
  { name = "Ann", dex = 14, siz = 13, hp = 12, skill = 65, gun = GUN },
  { name = "Bo", dex = 9, siz = 13, hp = 12, skill = 50, gun = GUN, doing = "nothing" },
]

[answers]
r1 = { draw = { slammed = ["Ann"] }, f1.shot1.attack = 90, next = "facedown" }
r2 = { declare = FORM, draw = { slammed = ["Ann"] }, f1.fan = [1, 9, 9], next = "stop" }
""".replace("GUN", '{ action = "single", size = "pistol", damage = "1d10", range_yards = 15 }')


@pytest.mark.parametrize(
    "form", ['{ distance_yards = 15, f1_plan = "fan2", f2_plan = "nothing" }', '[15, "fan2", "nothing"]']
)
def test_a_file_that_declares_as_the_first_release_did_still_plays(form):
    shots = resolved(TWO_ROUNDS.replace("FORM", form)).outcome.data["shots"]
    assert [(shot["fanned"], shot["result"]) for shot in shots] == [(True, "miss")] * 2


def test_a_file_that_only_the_first_rules_can_play_is_told_what_to_add():
    text = SYMBOLS.replace("tombstones = 0", "tombstones = 4")
    with pytest.raises(RulesError, match=r"not 4\. .* put rules_version = 1 at the top"):
        resolved(text)
    assert resolved(f"rules_version = 1\n{text}").outcome.data["attacks"][0]["tombstones"] == 4


def test_a_file_that_both_rules_play_differently_must_say_which():
    fight = {"game": "draw", "fighters": [gary(name=it, side=it[0]) for it in ("Al", "Ann", "Bo", "Bud")]}
    miss = {"draw": {"slammed": ["Ann"]}} | {f"f{number}.shot1.attack": 90 for number in (1, 2, 3, 4)}
    fight["answers"] = {"r1": miss | {"next": "facedown"}, "r2": miss | {"declare": 15, "next": "stop"}}
    with pytest.raises(RulesError, match="rules have changed"):
        resolve(fight, "duel.toml")
    played = [resolve(fight | {"rules_version": version}, "duel.toml") for version in (1, 2)]
    assert [it.outcome.data["shots"][0]["at"] for it in played] == ["Bo", "Bud"]
