"""Stat blocks, in the layouts of books and the line breaks of PDFs. Every character here is invented."""

import textwrap
from pathlib import Path

import pytest

from rules.files.fighters import read_sheets
from rules.files.guns import gun_table

GUNS = gun_table()
JEB = (Path(__file__).with_name("samples") / "stat-block.txt").read_text(encoding="utf-8")
CORA = """Cora Finch, age 29, bounty hunter
STR 55 CON 65 SIZ 50 DEX 80 INT 70
APP 60 POW 60 EDU 50 SAN 58 HP 11
DB: +1D4 Build: 1 Move: 9 MP: 12 Luck: 45
Combat
Attacks per round: 1
Brawl 40% (20/8), damage 1D3+1D4
Bowie knife 40% (20/8), damage 1D4+2+DB
Winchester '73 Carbine 70% (35/14), damage 2D6+1, range 60 yards, malfunction 98
12-gauge shotgun (2B) 55% (27/11), damage 4D6/2D6/1D6
Dodge 40% (20/8)
Skills
Animal Handling 35%, Language (Other: Spanish) 30%, Ride 65%, Spot Hidden 60%, Track 55%.
Armor: 1-point leather coat.
"""
STATS = "STR 60 CON 60 SIZ 60 DEX 70 INT 55 HP 12\n"


def read(text, edition=None):
    return read_sheets(text.encode(), "the pasted text", edition)


def arms(sheet):
    return [(it.name, it.printed_damage, sheet.skill_with(it)) for it in sheet.arms(sheet.in_hand(GUNS))]


def facts(sheet):
    return sheet.model_dump(exclude={"blurb"})


def test_a_whole_block():
    (cora,) = read(CORA)
    assert (cora.name, cora.blurb) == ("Cora Finch", "age 29, bounty hunter")
    assert (cora.dex, cora.siz, cora.con, cora.hp, cora.sanity, cora.luck, cora.armour) == (
        16,
        10,
        13,
        11,
        58,
        45,
        1,
    )
    assert arms(cora) == [
        ("Winchester '73 Carbine", "2d6+1", 70),
        ("12-gauge shotgun (2B)", "4d6/2d6/1d6", 55),
    ]
    assert (cora.weapons[0].range_yards, cora.weapons[0].action, cora.rifle) == (60, "lever", 70)
    assert cora.skills == {
        "Brawl": 40,
        "Bowie knife": 40,
        "Dodge": 40,
        "Animal Handling": 35,
        "Language (Other: Spanish)": 30,
        "Ride": 65,
        "Spot Hidden": 60,
        "Track": 55,
        "12-gauge shotgun (2B)": 55,
    }


@pytest.mark.parametrize("width", [14, 17, 20, 23, 26, 31, 38, 45, 60])
def test_lines_may_break_anywhere(width):
    broken = "\n".join(textwrap.fill(line, width) for line in (JEB + CORA).splitlines())
    assert list(map(facts, read(broken))) == list(map(facts, read(JEB) + read(CORA)))


@pytest.mark.parametrize(
    "text",
    [
        JEB.replace("\n", " "),
        JEB.replace("\n", "\r\n\r\n"),
        JEB.replace("damage", "dam-\nage").replace("revolver", "re\u00ad\nvolver"),
        JEB.replace("1D10+2", "1D10 +\n2").replace(" ", "\u00a0"),
        JEB.replace("DEX 70", "**DEX:** 70 (35/14)").replace("SIZ 60", "SIZ\t60"),
        JEB.replace("DEX 70", "DEX (2D6+6)×5 70").replace("SIZ 60", "SIZ 60 (3D6 x 5)"),
        "112\nCHAPTER 4\n"
        + JEB.replace("robber\n", "robber\nJeb has robbed the Tucson stage\nthree times.\n"),
        JEB.replace("Brawl", "113\nBrawl").replace("60% (30/12)", "60 (30/12)"),
        JEB.replace("STR 60 CON 60 SIZ 60 DEX 70 INT 55", "STR CON SIZ DEX INT\n60 60 60 70 55"),
        JEB.replace("STR 60 CON 60 SIZ 60 DEX", "str 60 con 60 siz 60 dex"),
        JEB.replace("Jeb Colter, age 34, stage robber", "Jeb Colter\nStage robber"),
        JEB.replace("60 ", "60").replace("DEX 70 ", "DEX70").replace("revolver 60", "revolver*60"),
        JEB.replace("DEX 70", "DEX 70/35/14").replace("60% (30/12)", "....... 60/30/12"),
        JEB.replace("SIZ 60 DEX 70", "TAG 60 DES 70").replace("HP", "PF").replace("damage", "danno"),
        JEB.replace("Jeb Colter, age", "The Stage Gang\nJeb Colter\nage"),
        JEB.replace("Jeb Colter", "Jeb\nColter"),
        JEB + "Pulp Combat\n.45 revolver 80% (40/16), damage 1D10+2",
        JEB + "Traits: there is a 50% chance that Jeb is drunk.",
        "## " + JEB.replace("\n.45", "\n- **.45").replace("revolver", "revolver**"),
        JEB.replace("DEX 70", "DEX 70 113"),
    ],
    ids=range(20),
)
def test_another_layout_reads_the_same(text):
    assert list(map(facts, read(text))) == list(map(facts, read(JEB)))


@pytest.mark.parametrize(
    ("line", "weapon"),
    [
        ("Firearms (Handgun) 55% (27/11), damage 1D8 (.32 revolver)", (".32 revolver", "1d8", 55)),
        ("Firearms (.38 revolver) 55%, damage 1D8", (".38 revolver", "1d8", 55)),
        ("Handgun 55%, damage 1D8", ("Handgun", "1d8", 55)),
        (
            "Weapons: Fist 50%, 1D3+db; Colt Navy 55%, 1D8\u22121, 3 shots per round",
            ("Colt Navy", "1d8-1", 55),
        ),
        ("Revolver, .44: 55% (27/11), damage 1D10+2", ("Revolver, .44", "1d10+2", 55)),
        ("Brawl 30%, damage 1D3 or by weapon\nSharps 55%, damage 3D6", ("Sharps", "3d6", 55)),
        ("Sawed-off shotgun 55%, damage 4D6/1D6 (5/10 yards)", ("Sawed-off shotgun", "4d6/1d6", 55)),
        ("Shotgun 55%, damage 4D6/\n2D6/1D6", ("Shotgun", "4d6/2d6/1d6", 55)),
        ("Rifle butt 70%, damage 1D8\nDerringer 55%", (".41 derringer", "1d10+1", 55)),
        ("Skills: Firearms (Rifle/\nShotgun) 55%, Ride 40%", ("Winchester '73 carbine", "2d6+1", 55)),
        ("Firearms (Handgun) 40%\nLeMat 55%, damage 1D10", ("LeMat", "1d10", 55)),
        ("Brawl 30%, damage 1D3\nor knife 1D4\nFirearms (Rifle) 55%, 2D6 (Sharps)", ("Sharps", "2d6", 55)),
        ("Firearms (Handgun) 55% (27/11)\n.38 revolver, damage 1D8", (".38 revolver", "1d8", 55)),
        ("Brawl 30%, damage 1D3 or weapon .38 revolver 55%, damage 1D8", (".38 revolver", "1d8", 55)),
        (".38 revolver (1D8) 55%", (".38 revolver", "1d8", 55)),
        ("Weapon Skill Damage Range\nColt Navy 55 27 11 1D8 15 yds 1(3) 6 100", ("Colt Navy", "1d8", 55)),
        ("Shotgun 55%, damage 4D6 (10 yards)/1D4 (50 yards)", ("Shotgun", "4d6/1d4", 55)),
        ("Revolver cal. 45 55 % (27/11), 1D8 + 1 points de dégâts", ("Revolver cal. 45", "1d8+1", 55)),
        ("Brawl 30%, damage 1D3 or weapon .38 revolver\n55%, damage 1D8", (".38 revolver", "1d8", 55)),
        ("Luck: 45 Colt\nNavy 55%, damage 1D8", ("Colt Navy", "1d8", 55)),
        ("Luck: 45 12-gauge 55%, damage 4D6/1D6", ("12-gauge", "4d6/1d6", 55)),
        ("Sharps 55%, damage 3D6 or 1D4 (shotgun) Dodge 30%", ("Sharps", "3d6", 55)),
        ("9mm auto 55%, damage 1D10", ("9mm auto", "1d10", 55)),
        ("Gewehr 55% (27/11), Schaden 2W6+4", ("Gewehr", "2d6+4", 55)),
    ],
)
def test_attacks_as_books_print_them(line, weapon):
    assert arms(read(f"Jeb\n{STATS}{line}")[0]) == [weapon]


@pytest.mark.parametrize(
    "table",
    [
        "STR CON SIZ DEX HP\n1 60 60 60 70 12\n2 50 50 55 45 10",
        "STR CON SIZ DEX HP DB\n#1 60 60 60 70 12 +1D4\n#2 50 50 55 45 10 none",
        "STR 60 50\nCON 60 50\nSIZ 60 55\nDEX 70 45\nHP 12 10",
    ],
)
def test_a_gang_shares_its_attacks(table):
    gang = read(f"Rustler\n{table}\n.44 revolver 40%, damage 1D10+2\n{JEB}")
    assert [(it.name, it.dex, it.hp, it.handgun) for it in gang] == [
        ("Rustler 1", 14, 12, 40),
        ("Rustler 2", 9, 10, 40),
        ("Jeb Colter", 14, 12, 60),
    ]


@pytest.mark.parametrize(
    "layout",
    [
        "{name}\nHP {hp}\nSAN {san}\nSTR 9 CON 60 SIZ 60 DEX 70",
        "{name}, age 40\nHit Points: {hp}, Sanity: {san}\nA drifter.\nSTR 9 CON 60 SIZ 60 DEX 70\nRide 40%",
        "{name} HP {hp} SAN {san} STR 9 CON 60 SIZ 60 DEX 70",
        "{name}\nSTR 9 CON 60 SIZ 60 DEX 70\nAverage HP {hp}\nAverage Sanity: {san}",
        "{name}, outlaw, SAN {san}, HP {hp}, DEX 70",
        "{name}\nLast seen with HP 1.\nSTR 9 CON 60 SIZ 60 DEX 70 SAN {san} HP {hp}",
    ],
)
def test_numbers_above_the_strength_belong_to_the_name_above_them(layout):
    gang = [("Jeb Colter", 17, 45), ("Ed Pike", 15, 30)]
    sheets = read("\n".join(layout.format(name=name, hp=hp, san=san) for name, hp, san in gang))
    assert [(it.name, it.hp, it.sanity) for it in sheets] == gang


def test_a_skill_that_sounds_like_a_gun_is_none():
    (jeb,) = read(f"{JEB}Skills: Drive Auto 70%, Gun Lore 80%, Art/Craft (Gunsmith) 90%")
    assert (arms(jeb), jeb.skills["Drive Auto"]) == ([(".45 revolver", "1d10+2", 60)], 70)


def test_it_is_7th_edition_unless_the_user_says():
    classic = "Old Tom\nSTR 11 CON 12 SIZ 13 INT 10 POW 9\nDEX 4 APP 8 EDU 6 SAN 45 HP 13"
    assert [read(classic, edition)[0].dex for edition in (None, "classic")] == [1, 4]
    assert "classic edition" in read(classic)[0].defaulted[0]


def test_a_name_that_comes_twice_is_left_for_the_preview():
    assert [sheet.name for sheet in read(JEB + JEB)] == ["Jeb Colter"] * 2
