"""A sheet's own guns and skills, and a roster's round trip."""

import csv
import io
import json
from pathlib import Path

import pytest

from rules.files.fighters import Sheet, read_sheets, ready_made
from rules.files.gun_words import skill_sort
from rules.files.guns import gun_table
from rules.files.writing import roster_csv, roster_json

GUNS = gun_table()
SAMPLES = Path(__file__).with_name("samples")


def dholes(*weapons, **skills):
    listed = [{"name": "Firearms", "subskill": name, "value": total} for name, total in skills.items()]
    keys = ("name", "skillname", "damage", "range", "malf", "ammo")
    sheet = {
        "Characteristics": {"DEX": "70", "Sanity": "44"},
        "Skills": {"Skill": [*listed, {"name": "Spot Hidden", "value": "45"}]},
        "Weapons": {"weapon": [dict(zip(keys, weapon, strict=False)) for weapon in weapons]},
    }
    return read_sheets(json.dumps({"Investigator": sheet}).encode(), "sheet.json")[0]


def printed(sheet, *keys):
    return [tuple(weapon[key] for key in keys) for weapon in sheet.as_printed(GUNS)["weapons"]]


def test_the_sheets_numbers_stand_and_the_table_gives_the_rest_and_says_so():
    sheet = dholes((".38 Revolver", "Handgun", "1D8", "30 feet", "96-00", "5"), Handgun=50)
    assert printed(sheet, "damage", "range_yards", "malfunction", "holds", "action") == [
        ("1d8", 10, 96, 5, "double")
    ]
    assert ".38 Revolver: taken from the gun table's .38 revolver: action, shots a round." in sheet.defaulted
    assert (sheet.sanity, sheet.skills) == (44, {"Spot Hidden": 45})


def test_each_gun_has_its_own_skill_and_the_best_is_in_hand():
    weapons = [
        (".45 Revolver", "Handgun", "1D10+2"),
        ("Bowie knife", "Brawl", "1D4+2+DB"),
        ("Parker", "Shotgun", "4D6/2D6/1D6", "10/20/50 yards"),
        (".30-06 Bolt-Action", "Rifle", "2D6+4", "110 yards"),
    ]
    sheet = dholes(*weapons, Handgun=20, Rifle=75, Shotgun=40)
    assert printed(sheet, "damage", "skill") == [("2d6+4", 75), ("4d6/2d6/1d6", 40), ("1d10+2", 20)]
    entry = sheet.entry(sheet.in_hand(GUNS, "12-gauge sawn-off"))
    assert [entry["skill"], *(spare["skill"] for spare in entry["spare_guns"])] == [40, 75, 40, 20]


@pytest.mark.parametrize(
    ("damage", "yards", "read"),
    [
        ("3D6 impale", "90 yd.", ("3d6", 90)),
        ("1D10 + 2*", "15yds", ("1d10+2", 15)),
        ("1d8+@db", "15", ("1d8", 15)),
        ("4D6, 2D6, 1D4", "5, 20, 50", ("4d6/2d6/1d4", 5)),
        ("4d6-2d6-1d4", "5-20-50", ("4d6/2d6/1d4", 5)),
    ],
)
def test_damage_and_range_as_people_type_them(damage, yards, read):
    assert printed(dholes(("Betsy", "Rifle/Shotgun", damage, yards)), "damage", "range_yards") == [read]


def test_a_spreadsheets_decimals_are_whole_numbers():
    sheet = dholes(("Colt", "Handgun", "1D8", "15.0", "98.0", "5,00"))
    assert printed(sheet, "range_yards", "malfunction", "holds") == [(15, 98, 5)]


def test_what_is_thrown_or_strung_is_no_gun():
    weapons = [("Dynamite", "Throw", "4D10", "10", "99"), ("Old Yew", "Bogen", "1D6", "30", "97")]
    assert dholes(*weapons, Throw=70, Bogen=80).weapons == ()


@pytest.mark.parametrize(
    "typed",
    [
        "Name;GE;GR;TP;Faustfeuerwaffe;Waffe;Schaden;Waffe 2\nAl;14;11;9/12;60;Colt Navy;1W8;Winchester",
        'Nom,DEX,TAI,PV,Max HP,Pistol,Arme\nAl,14,11,9,12,60 (30/12),"Colt Navy (1D8), knife, Winchester"',
    ],
)
def test_a_spreadsheet_in_another_language_with_several_guns(typed):
    (sheet,) = read_sheets(typed.encode("cp1252"), "al.csv")
    assert (sheet.dex, sheet.siz, sheet.hp, sheet.max_hp) == (14, 11, 9, 12)
    assert printed(sheet, "damage", "skill") == [("1d8", 60), ("2d6+1", 25)]


def test_foundry_gives_a_shotguns_bands_but_not_a_pistols_long_range():
    def weapon(name, *bands):
        ranges = {
            key: {"value": yards, "damage": damage}
            for key, (yards, damage) in zip(("normal", "long"), bands, strict=True)
        }
        return {"name": name, "type": "weapon", "system": {"range": ranges, "properties": {"rngd": True}}}

    items = [weapon("Derringer", ("9/3", "1D6"), (6, "1D6")), weapon("Schrotflinte", (5, "4W6"), (10, "1W6"))]
    actor = {"name": "Al", "system": {"characteristics": {"dex": {"value": 3}}}, "items": items}
    (sheet,) = read_sheets(json.dumps(actor).encode(), "al.json")
    assert (sheet.dex, printed(sheet, "damage", "range_yards")) == (1, [("4d6/1d6", 5), ("1d6", 3)])


@pytest.mark.parametrize(
    ("typed", "gun"),
    [
        ("Winchester", "Winchester '73 carbine"),
        ("Winchester 1897 shotgun", "12-gauge double"),
        ("Shotgun", "12-gauge double"),
        ("sawed-off", "12-gauge sawn-off"),
        ("Revolver", ".45 Peacemaker"),
        (".38 Automatic", ".45 automatic"),
        ("Colt revolving rifle", "Winchester '73 carbine"),
        ("Old Betsy", ".45 Peacemaker"),
    ],
)
def test_a_plain_name_is_that_sort_of_gun(typed, gun):
    assert read_sheets(f"Name,DEX,Gun\nAl,9,{typed}".encode(), "al.csv")[0].gun == gun


NAMES = {
    "handgun": "Feuerwaffen (Handfeuerwaffe)|Střelba (Krátká zbraň)|Broń Palna (Broń Krótka)"
    "|Skjutvapen (Pistol)|Armas de fuego (Arma corta)|Armas de Fogo (Pistolas)"
    "|Armi da Fuoco (Pistola)|Вогнепальна зброя (Пістолет)|Armas de Fogo (Armas de Mão)"
    "|Стрельба (Пистолет)|사격(권총)|射击\uff08手枪\uff09",
    "rifle": "Feuerwaffen (Gewehr/Flinte)|Střelba (Puška/brokovnice)|Broń Palna (Karabin/Strzelba)"
    "|사격(라/산)|Combat à distance (Fusils)|Armi da fuoco (Fucile/Shotgun)"
    "|Стрільба (Гвинтівка/Дробовик)|Вогнепальна зброя (Гвинтівка/Рушниця)|ライフル/ショットガン|射击(步/霰)",
    "shotgun": "Firearms (Shotgun)|Schrotflinte|Fusil de chasse|Skjutvapen (Hagelgevär)|Espingarda|霰弹枪",
    "machine gun": "Karabin Maszynowy|Maschinengewehr|Fusil mitrailleur|Стрельба (Пулемёт)|Maskingevär",
    "submachine gun": "Pistolet Maszynowy|Maschinenpistole|Subfusil|Пистолет-пулемёт|Skjutvapen (K-pist)",
    None: "Fighting (Pistol-whip)|Firearms (Bow)|Firearms (.45 Colt)|Spot Hidden",
}


@pytest.mark.parametrize("sort", NAMES)
def test_gun_skills_in_translation(sort):
    assert {name: skill_sort(name) for name in NAMES[sort].split("|")} == dict.fromkeys(
        NAMES[sort].split("|"), sort
    )


def awkward_roster():
    odd = Sheet(
        name="=1+1", dex=99, siz=3, hp=-2, handgun=0, rifle=5, gun="'Gone'", side="@x", blurb=' a\n"b";,  c'
    )
    armed = dholes(("Parker", "Shotgun", "4D6/2D6/1D6"), (".38 Revolver", "Handgun", "1D8"), Shotgun=40)
    files = [
        sheet
        for path in ("foundry.json", "roster.csv")
        for sheet in read_sheets((SAMPLES / path).read_bytes(), path)
    ]
    return [odd, odd.model_copy(update={"name": "Total"}), armed, *files, *ready_made()]


@pytest.mark.parametrize(("write", "name"), [(roster_csv, "roster.csv"), (roster_json, "roster.json")])
def test_a_roster_imports_again_unchanged(write, name):
    assert read_sheets(write(awkward_roster()).encode(), name, "7th") == awkward_roster()


def test_no_cell_is_a_formula():
    cells = [cell for row in csv.reader(io.StringIO(roster_csv(awkward_roster()))) for cell in row]
    assert [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))] == ["-2", "-2"]


def test_what_the_fighter_command_prints_imports_too():
    lines = [json.dumps(sheet.as_printed(GUNS)) for sheet in awkward_roster()[2:]]
    again = read_sheets("\n".join(lines).encode(), "fighters.json")
    assert [json.dumps(sheet.as_printed(GUNS)) for sheet in again] == lines
