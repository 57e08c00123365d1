"""Character files from The Dhole's House and Foundry, in every shape that we know of."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.errors import RulesError
from rules.files.fighters import LARGEST_FILE, read_sheets, ready_made
from rules.files.guns import gun_table
from rules.games.catalogue import start

SAMPLES = Path(__file__).with_name("samples")


def sample(name):
    return json.loads((SAMPLES / f"{name}.json").read_text(encoding="utf-8"))


def imported(document, edition=None):
    (sheet,) = read_sheets(json.dumps(document).encode(), "upload", edition)
    return sheet


def numbers(sheet):
    return sheet.dex, sheet.siz, sheet.hp, sheet.max_hp, sheet.handgun, sheet.rifle


def dholes(**sections):
    return {"Investigator": sample("dholes")["Investigator"] | sections}


def foundry(kind, name="Handgun", body="system", **skill):
    actor = sample("foundry")
    return {
        "name": "Amos",
        "type": kind,
        body: actor["system"],
        "items": [{"name": name, "type": "skill", body: skill}],
    }


def test_a_dholes_house_export():
    sheet = imported(dholes())
    assert (sheet.name, sheet.con, sheet.luck, sheet.gun) == ("Inés Calloway", 12, 45, "Colt Peacemaker")
    assert numbers(sheet) == (14, 11, 9, 11, 62, 31)
    assert sheet.defaulted == (
        "Colt Peacemaker: taken from the gun table's .45 Peacemaker: "
        "action, shots a round, damage, range, capacity.",
    )


def test_bare_items_and_null_sections():
    sheet = imported(
        dholes(Skills={"Skill": {"name": "Firearms", "subskill": "Handgun", "value": "07"}}, Weapons=None)
    )
    assert (sheet.handgun, sheet.rifle) == (7, 25)
    assert sheet.defaulted == ("No gun: using the .45 Peacemaker.", "No rifle skill: using the base 25.")


@pytest.mark.parametrize(
    ("version", "asked", "dex"),
    [
        ("7th Edition", None, 3),
        ("7th Edition", "classic", 3),
        ("6th Edition", None, 15),
        (None, None, 3),
        (None, "classic", 15),
    ],
)
def test_the_edition_comes_from_the_file_or_the_user_and_never_from_the_numbers(version, asked, dex):
    document = dholes(Header={"GameVersion": version}, Characteristics={"DEX": "15", "SIZ": "15"})
    assert imported(document, asked).dex == dex


@pytest.mark.parametrize(
    ("era", "given", "hp"),
    [
        ("Classic", {}, 11),
        ("Pulp", {}, 23),
        ("Classic", {"HitPts": "-", "HitPtsMax": "14"}, 14),
        ("Classic", {"HitPts": "0"}, 11),
    ],
)
def test_missing_hit_points_are_derived_and_named(era, given, hp):
    sheet = imported(
        dholes(Header={"GameType": era}, Characteristics={"DEX": 50, "SIZ": 55, "CON": 60, **given})
    )
    assert sheet.hp == hp
    assert f"using {hp}" in sheet.defaulted[0]


def test_a_foundry_8_export_sums_its_adjustments_without_the_outer_base():
    sheet = imported(sample("foundry"))
    assert numbers(sheet) == (12, 14, 10, 12, 57, 25)
    assert (sheet.gun, sheet.defaulted) == (".38 revolver", ("No rifle skill: using the base 25.",))


POINTS = {"personal": 10, "occupation": None, "archetype": None, "experience": "5"}


@pytest.mark.parametrize(
    ("actor", "handgun"),
    [
        (foundry("character", base=20, value=None, adjustments=POINTS), 35),
        (foundry("character", base="20", value=-1, adjustments=POINTS | {"archetype": 7}), 42),
        (foundry("character", base=20, value=20, adjustments=POINTS), 35),
        (foundry("character", base=20, value=60, adjustments=POINTS), 60),
        (foundry("character", base="1/2*@DEX", value=None, adjustments=POINTS), 45),
        (foundry("character", body="data", base=20, value=48), 48),
        (foundry("npc", base=20, value="15", adjustments=POINTS), 15),
        (foundry("creature", base=30, value=None), 30),
        (foundry("npc", base="2d6*5", value=None), 20),
        (foundry("npc", "Waffe", skillName="Handgun", value=44), 44),
        (foundry("npc", "Firearms (Handgun)", value=44), 44),
        (foundry("npc", "Combat à distance (Armes de poing)", value=44), 44),
        (foundry("npc", "射撃\uff08拳銃\uff09", value=44), 44),
        (foundry("npc", "Combat à distance (Pistolets mitrailleurs)", value=44), 20),
    ],
)
def test_older_foundry_skills(actor, handgun):
    assert imported(actor).handgun == handgun


def test_a_skills_id_outranks_anothers_name():
    actor = sample("foundry")
    actor["items"].insert(0, {"name": "Handgun", "type": "skill", "system": {"value": 90}})
    assert imported(actor).handgun == 57


@pytest.mark.parametrize("pointer", [{"id": "s1"}, {"id": "gone", "name": "Colt"}])
def test_a_skill_named_after_its_gun_is_found_through_the_weapon(pointer):
    actor = foundry("npc", "Colt", value="55")
    actor["items"][0]["_id"] = "s1"
    weapon = {"skill": {"main": pointer}, "properties": {"rngd": True}}
    actor["items"].append({"name": ".32 revolver", "type": "weapon", "system": weapon})
    assert imported(actor).handgun == 55


@pytest.mark.parametrize("dex", [None, "", "-", "0"])
def test_a_sheet_with_no_dex_is_refused_by_name(dex):
    template = sample("foundry")
    template["system"]["characteristics"]["dex"] = {"value": dex, "formula": "5*3d6"}
    with pytest.raises(RulesError, match="Amos Tull has no DEX"):
        imported(template)
    with pytest.raises(RulesError, match="Inés Calloway has no DEX"):
        imported(dholes(Characteristics={"DEX": dex}))


def test_a_long_name_is_cut_and_said_to_be():
    sheet = imported(sample("foundry") | {"name": "Amos\n" * 20})
    assert (len(sheet.name), sheet.defaulted[0]) == (39, "The name is cut to 40 characters.")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"[" * 100_000, "not valid JSON"),
        (b"[]", "no fighters"),
        (b'{"name": "A rug"}', "not a character"),
        (b"\xff\xd8\x81\x8d\x90", "not text"),
        (b" " * (LARGEST_FILE + 1), "limit of 5,000 kB"),
    ],
    ids=range(6),
)
def test_other_files_are_refused(data, message):
    with pytest.raises(RulesError, match=message):
        read_sheets(data, "sheet.json")


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@settings(max_examples=150)
@given(
    st.sampled_from(["dholes", "foundry"]),
    st.integers(0, 999),
    st.sampled_from([None, [], {}, [1], -5, 1e300, True, "9" * 5000, "@dex/0", "\ud800"]) | st.text(),
)
def test_any_damage_to_a_sheet_gives_a_fighter_or_a_message(name, place, junk):
    document = sample(name)
    spots = list(places(document))
    holder, key = spots[place % len(spots)]
    holder[key] = junk
    try:
        assert imported(document).dex >= 1
    except RulesError as fault:
        message = str(fault)
        assert message.startswith("upload")


def test_the_ready_made_fighters_lack_nothing_and_can_all_fight():
    guns, sheets = gun_table(), ready_made()
    assert [sheet.defaulted for sheet in sheets] == [()] * 6
    assert len(start("draw", {"fighters": [sheet.entry(guns[sheet.gun]) for sheet in sheets]}).players()) == 6


@pytest.mark.parametrize(
    ("gun", "skill"), [(".41 derringer", 62), (".410 sawn-off", 31), ("1882 Gatling", 31)]
)
def test_an_entry_takes_the_skill_that_fits_the_gun(gun, skill):
    assert imported(dholes()).entry(gun_table()[gun])["skill"] == skill
