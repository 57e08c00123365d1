"""Sheets, guns, choices and line-ups, as two consoles change them."""

import pytest

from support.campaign import keeping, sheet

BETSY = {"name": "Betsy", "action": "single", "size": "pistol", "damage": "1d8", "range_yards": 10}
KID = "The Sagebrush Kid"


@pytest.fixture
def keeper(tmp_path):
    with keeping(tmp_path) as keeper:
        keeper.post("roster", items=[sheet("Gary", skills={"Dodge": 30, "Ride": 40}), sheet("Ed")])
        yield keeper


def test_an_edit_heals_nobody_and_two_consoles_clash_only_on_one_field(keeper):
    keeper.adjust("Gary", hp=-5, luck=-7)
    seen = {"character": keeper["Gary"]["id"], "revision": keeper["Gary"]["revision"]}
    keeper.post("roster/edit", **seen)
    keeper.post("roster/edit", **seen, fields={"dex": 87, "max_hp": 14}, skills={"Ride": None}, edition="7th")
    keeper.post("roster/edit", **seen, fields={"name": "Garry", "sanity": 60}, skills={"Dodge": 35})
    assert "just changed Garry's DEX" in keeper.refusal("roster/edit", **seen, fields={"dex": 9})
    assert "just changed Garry's Ride" in keeper.refusal("roster/edit", **seen, skills={"Ride": 9})
    expected = {"hp": 9, "max_hp": 14, "dex": 17, "luck": 43, "sanity": 60, "skills": {"Dodge": 35}}
    assert keeper["Garry"].items() >= expected.items()
    keeper.edit("Garry", luck=50)
    assert keeper["Garry"]["luck"] == 50


def test_nobody_is_replaced_unasked_and_a_replacement_keeps_wounds_unless_told(keeper):
    for items in ([sheet("Bo"), sheet("GARY")], [sheet("Bo"), sheet("bo")], [sheet(KID)]):
        assert "is taken" in keeper.refusal("roster", items=items)
    assert "can hold 500" in keeper.refusal("roster", items=[sheet(f"Extra {n}") for n in range(499)])
    keeper.adjust(KID, hp=-3)
    again = {"items": [sheet(KID)], "replacing": [keeper[KID]["id"]]}
    keeper.post("roster", **again)
    assert (keeper[KID]["hp"], keeper[KID]["dex"]) == (9, 14)
    keeper.post("roster", **again, afresh=True)
    assert keeper[KID]["hp"] == 12
    keeper.adjust(KID, hp=-3)
    keeper.post("roster/remove", character=keeper[KID]["id"])
    assert (keeper[KID]["hp"], keeper[KID]["dex"]) == (11, 18)
    assert [it["name"] for it in keeper.get("kit")["roster"]] == ["Gary", "Ed"]


def test_an_export_imports_again_unchanged_wounds_and_all(keeper):
    keeper.adjust("Ed", hp=-14, luck=3)
    keeper.adjust("Gary", unconscious=True, guns={".44 Army": {"loaded": 2, "condition": "iced", "warps": 1}})
    stood = keeper.get("kit")["roster"]
    for kind in ("csv", "json"):
        saved = keeper.device.get(f"keeper/roster.{kind}").content
        read = keeper.device.post("keeper/import", params={"filename": f"a.{kind}"}, content=saved).json()
        assert [(it["hp"], it["max_hp"], it["luck"]) for it in read] == [(12, 12, 50), (-2, 12, 53)]
        assert all(it.items() <= keeper[it["name"]].items() for it in read)
        keeper.adjust("Gary", healed=True, reloaded=True)
        keeper.post("roster", items=read, replacing=[it["id"] for it in stood], afresh=True)
        assert [it | {"revision": 1} for it in keeper.get("kit")["roster"]] == stood


def test_an_export_takes_along_a_gun_from_the_rack(keeper):
    keeper.post("guns", gun=BETSY)
    keeper.edit("Gary", gun="Betsy")
    gary = keeper.get("roster.json")["fighters"][0]
    assert [(it["name"], it["damage"]) for it in gary["weapons"]] == [("Betsy", "1d8")]
    keeper.post("roster", items=[gary], replacing=[keeper["Gary"]["id"]])
    assert (keeper["Gary"]["gun"], keeper["Gary"]["weapons"]) == ("Betsy", [])


def test_a_gun_that_is_renamed_or_removed_strands_nobody(keeper):
    def in_hand(*picks):
        return [
            (it["gun"]["name"], it["gun"]["damage"], it["loaded"])
            for it in keeper.line_up(*picks)["setup"]["fighters"]
        ]

    keeper.post("guns", gun=BETSY)
    keeper.edit("Gary", gun="Betsy")
    keeper.post("encounters", encounter={"name": "Ambush", "picks": [keeper.pick("Ed", gun="Betsy")]})
    keeper.fight("Gary", keeper.pick("Ed", gun="Betsy"), hits={})
    keeper.post("guns", gun=BETSY | {"name": "Bess"}, was="Betsy")
    assert in_hand("Gary", *keeper.get("kit")["encounters"][0]["picks"]) == [("Bess", "1d8", 5)] * 2
    keeper.post("guns", was="Bess")
    keeper.edit("Gary", weapons=[BETSY | {"name": "Liz"}])
    assert in_hand("Gary", "Ed")[0] == ("Liz", "1d8", 5)

    army = BETSY | {"name": ".44 ARMY"}
    assert "replace the gun table's .44 Army" in keeper.refusal("guns", gun=army)
    keeper.post("guns", gun=army, over_stock=True)
    assert in_hand("Ed", "Gary")[0][:2] == (".44 Army", "1d8")


def test_a_line_up_keeps_what_is_still_legal_mends_the_rest_and_spreads_targets(keeper):
    keeper.adjust(KID, guns={".44 Army": {"loaded": 0}})
    gary = keeper.pick("Gary", plan="fan3", targets=[KID, "Gone", "Ed"])
    lined = keeper.line_up(gary, keeper.pick("Ed", plan="fan3", gun="Winchester '73 carbine"), KID)
    assert [(it["plan"], it["targets"]) for it in lined["forms"]] == [
        ("fan3", [KID, "Ed", "Ed"]),
        ("shots1", ["Gary"]),
        ("reload", []),
    ]
    crowd = [
        keeper.pick(name, copy_named=f"{name} {n}", state={"side": name})
        for name in ("Gary", "Ed")
        for n in range(4)
    ]
    assert len({it["targets"][0] for it in keeper.line_up(*crowd)["forms"]}) == 8
    keeper.adjust("Ed", hp=-12)
    assert "Ed is dead" in keeper.refusal("line-up", picks=[gary, keeper.pick("Ed")], ground={})


def test_each_console_changes_only_its_own_choices(keeper):
    for name, change in (("Gary", {"game": "d20"}), ("Ed", {"setups": {"draw": {"distance_yards": 5}}})):
        keeper.device.patch("keeper/choices", json=change | {"players": [{"name": name}]}).raise_for_status()
    keeper.edit("Ed", name="Eddie")
    choices = keeper.get("kit")["choices"]
    assert (choices["game"], choices["setups"]) == ("d20", {"draw": {"distance_yards": 5}})
    assert [(it["name"], it["dice_set"]) for it in choices["players"]] == [("Gary", None), ("Eddie", "Ed")]
