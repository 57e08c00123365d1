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
