from pathlib import Path

import pytest

from rules.errors import RulesError
from rules.files.guns import gun_table

OWN = Path(__file__).with_name("samples") / "guns.toml"


def test_the_keepers_file_changes_some_guns_and_adds_others():
    ours, own = gun_table(), gun_table(OWN)
    assert list(own) == [*ours, "Mi-Go gun"]
    assert own[".45 Peacemaker"] == ours[".45 Peacemaker"].model_copy(update={"malfunction": 100})
    assert (own["Mi-Go gun"].range_yards, own["Mi-Go gun"].shots) == (7.5, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[gun]]\nholds = 5", "gun 1 needs a name"),
        ('[[gun]]\nname = "Pepperbox"', r"gun 1 \(Pepperbox\): action: missing"),
        ('[[guns]]\nname = "Pepperbox"', "guns: not a known key"),
        ('[[gun]]\nname = ".44 army"\nholds = 0', "holds"),
        ('[[gun]]\nname = "12-gauge double"\nrange_yards = 25', "must reach further"),
        ('[[gun]]\nname = "12-gauge double"\nshotgun = false', "only a shotgun has"),
    ],
)
def test_a_bad_gun_is_named(tmp_path, text, message):
    path = tmp_path / "guns.toml"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(RulesError, match=message):
        gun_table(path)


def test_a_gun_as_a_book_prints_it(tmp_path):
    path = tmp_path / "guns.toml"
    gun = 'name = "Parker"\naction = "Break"\nsize = "long"\ndamage = "4D6/2D6/1D4\u22122"'
    path.write_text(f'[[gun]]\n{gun}\nrange = "10/20/50 yards"\nmalf = "00"', encoding="utf-16")
    parker = gun_table(path)["Parker"]
    assert [(band.damage, band.range_yards) for band in parker.bands] == [
        ("4d6", 10),
        ("2d6", 20),
        ("1d4-2", 50),
    ]
    assert (parker.shotgun, parker.malfunction) == (True, 100)


@pytest.mark.parametrize("typed", ["07", "00", "1D10+2", "15 yards", "10/20/50", "\u221225", ".45 Colt"])
@pytest.mark.parametrize("line", ["key = {}", "key = [3, {}]  # A remark.", 'key = {{ a = "b", c = {} }}'])
def test_a_value_that_toml_refuses_is_shown_in_quotes(tmp_path, typed, line):
    path = tmp_path / "guns.toml"
    path.write_text(f"[[gun]]\n{line.format(typed)}\n", encoding="utf-8")
    with pytest.raises(RulesError) as refusal:
        gun_table(path)
    assert str(refusal.value).endswith(f'Write it in quotes, as "{typed}".')


def test_toml_from_a_chat_or_a_word_processor(tmp_path):
    text = OWN.read_text(encoding="utf-8").replace(" = ", "\u00a0=\u00a0").replace("\n", "\r")
    (tmp_path / "guns.toml").write_bytes(f"```toml\n{text}\n```".encode())
    assert gun_table(tmp_path / "guns.toml") == gun_table(OWN)
