import csv
import io
import unicodedata
from pathlib import Path

import pytest

from rules.errors import RulesError
from rules.files.fighters import read_sheets

ROSTER = (Path(__file__).with_name("samples") / "roster.csv").read_text(encoding="utf-8")


def read(text, edition=None):
    return read_sheets(text.encode(), "roster.csv", edition)


def resaved(**dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(csv.reader(io.StringIO(ROSTER)))
    return text.getvalue()


def test_a_clean_roster():
    assert [
        (one.name, one.dex, one.siz, one.hp, one.handgun, one.rifle, one.gun, one.side)
        for one in read(ROSTER)
    ] == [
        ("Gary", 14, 13, 12, 65, 30, ".45 Peacemaker", "Law"),
        ("Núñez, Ed", 12, 12, 11, 50, 45, ".38 revolver", "Gang"),
        ("Louis", 10, 15, 14, 40, 55, "12-gauge double", "Gang"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + resaved(delimiter=";"),
        "sep=;\n" + resaved(delimiter=";", quoting=csv.QUOTE_ALL),
        resaved(delimiter="\t", lineterminator="\r"),
        "Saturday's gunfighters, final,,\n,,,\n" + ROSTER.replace("\n", ",,\n,,,\n\n"),
        ROSTER.replace("Name,DEX,SIZ,HP,Handgun", " fighter ,Dexterity,size,Hit Points,Handgun %"),
        ROSTER.replace(",65,", ", 65% ,")
        .replace(",14,13", ",14.0,013")
        .replace(".45 Peacemaker", "45 PEACEMAKER"),
        "".join(f"{n},{line}\n" for n, line in enumerate(ROSTER.splitlines())),
        ROSTER.replace(",14,", ",1.4E+01,") + ROSTER.splitlines()[0] + "\nTotal,36,40",
        ROSTER.replace("Gary", "\x1b[1;32mGa\x1b[0mry\x1b[K").replace("DEX", "\x1b[4mDEX"),
        f"```csv\n{resaved(delimiter='|')}---|---\n```\n",
    ],
    ids=range(10),
)
def test_a_roster_as_people_save_it_reads_the_same(text):
    assert read(text) == read(ROSTER)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    "name", ["Núñez", "Zoë", "O\u2019Hara", "Jürgen Groß", "É", "1D4\u20132", "“Doc” Ångström"]
)
def test_a_file_is_read_as_windows_saved_it(encoding, name):
    assert read_sheets(f"Name,DEX\r\n{name},9\r\n".encode(encoding), "roster.csv")[0].name == name


def test_accents_that_macos_stores_apart_are_joined_to_their_letters():
    (sheet,) = read(unicodedata.normalize("NFD", "Imię,DEX,Glück\nNúñez,9,40"))
    assert (sheet.name, sheet.luck) == ("Núñez", 40)


def test_columns_for_skills_and_for_the_guns_own_numbers():
    header = "Name,DEX,Age,SAN,Spot Hidden,Shotgun,Skills,Gun,Damage,Range,Malf\n"
    (sheet,) = read(header + "Zeke,9,40,55,45%,60,Ride 50; Dodge 30%,Coach gun,4D6/1D6,5/10 yds,00")
    assert (sheet.sanity, sheet.skills) == (55, {"Spot Hidden": 45, "Shotgun": 60, "Ride": 50, "Dodge": 30})
    (gun,) = sheet.weapons
    assert (gun.printed_damage, gun.range_yards, gun.malfunction, sheet.skill_with(gun)) == (
        "4d6/1d6",
        5,
        100,
        60,
    )


def test_ranges_that_a_spreadsheet_took_for_a_date():
    (sheet,) = read("Name,DEX,Gun,Damage,Range\nZeke,9,Shotgun,4D6/2D6/1D6,10/20/1940")
    assert [band.range_yards for band in sheet.weapons[0].bands] == [10, 20, 40]


def test_quotes_that_do_close():
    text = 'Name,DEX,Blurb\n"Doc" Hale,9,"Two\nlines, ""quoted"""\nAl,9,6 foot 2" tall'
    assert [(it.name, it.blurb) for it in read(text)] == [
        ("Doc Hale", 'Two lines, "quoted"'),
        ("Al", '6 foot 2" tall'),
    ]


def test_every_gap_is_filled_and_named():
    (sheet,) = read("Name,DEX,SIZ,Skill\nZeke,9,-,44")
    assert (sheet.siz, sheet.hp, sheet.handgun, sheet.rifle) == (13, 12, 44, 44)
    assert [note.split(":")[0] for note in sheet.defaulted] == [
        "No edition given",
        "No SIZ",
        "No hit points",
        "No gun",
    ]


def test_the_edition_comes_from_the_row_or_the_user():
    text = "Name,DEX,SIZ,CON,Edition\nA,15,15,10,7th ed.\nB,15,15,10,Classic\nC,74,60,50,"
    assert [(sheet.dex, sheet.hp) for sheet in read(text, "7th")] == [(3, 2), (15, 13), (14, 11)]
    with pytest.raises(RulesError, match=r"line 4: C's DEX or SIZ is over 30\. Say which edition"):
        read(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Name,SIZ\nZeke,9", "header row with Name and DEX"),
        ("Name,DEX\n", "no fighters"),
        ("Name,DEX\nZeke,", "line 2: Zeke has no DEX"),
        ("Name,DEX\n,9", "line 2 has no name"),
        ("Name,DEX\nZeke,9.5", "DEX must be a whole number, not '9.5'"),
        ("Name,DEX\nZeke,-9", "Zeke: DEX: make it 1 or more"),
        ("Name,DEX\nZeke, Jr,9", "more cells than the header"),
        ("Name,DEX,Dexterity\nZeke,9,9", "two columns for DEX"),
        ("Name,DEX,Edition\nZeke,9,new", "7th or classic"),
        ("Name,DEX\n" + "Zeke,9\n" * 501, "more than 500"),
        ("Name,DEX\n" + "Z" * 200_000, "too long to read"),
        ('Name,DEX,Blurb\nGary,14,"Six foot 2\nEd,12,short', "line 2: a quote is opened and never closed"),
        ('Name,DEX,Blurb\nAl,9,\nGary,14,"Six foot\nEd,12,"short"\n', "line 3: a quote is opened"),
    ],
    ids=range(13),
)
def test_a_fault_is_named(text, message):
    with pytest.raises(RulesError, match=message):
        read(text)
