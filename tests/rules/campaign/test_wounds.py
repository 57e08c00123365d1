"""Characters' state follows from the journal and from the Keeper's adjustments."""

import pytest

from rules.games.rolls.game import AFTERWARDS
from rules.referee.commands import Abandon, Answer, Correct, Start, Undo
from rules.wire.public import Player
from support.campaign import keeping, sheet, shoot_out
from support.feeds import bodies, watching
from support.stored import old_data
from support.table import fighter, showdown

GANG = [sheet("Gary"), sheet("Ed"), sheet("Bandit")]


@pytest.fixture
def keeper(tmp_path):
    with keeping(tmp_path, tables=("saloon", "stable")) as keeper:
        keeper.post("roster", items=GANG)
        yield keeper


def correct_damage(keeper, die):
    key = next(it.key for it in keeper.venue.duel.answers if "damage" in it.key)
    keeper.venue.command(Correct(key=key, value=[die]))


def test_a_wound_follows_undo_and_correction_and_later_adjustments_stand(keeper):
    keeper.fight("Gary", "Ed", hits={"Gary": 5})
    assert (keeper.hp("Gary", "Ed"), keeper["Ed"]["gun_states"][".44 Army"]["loaded"]) == ([12, 5], 5)
    keeper.venue.command(Undo())
    assert keeper.hp("Ed") == [12]
    shoot_out(keeper.venue, {"Gary": 6})
    keeper.adjust("Ed", hp=3, luck=-10, reason="First Aid")
    assert (keeper["Ed"]["hp"], keeper["Ed"]["luck"]) == (7, 40)
    correct_damage(keeper, 4)
    assert keeper.hp("Ed") == [9]
    keeper.adjust("Ed", healed=True)
    correct_damage(keeper, 7)
    assert keeper.hp("Ed") == [12]

    rest, aid, fight = keeper.get("roster/changes", character=keeper["Ed"]["id"])
    assert (aid["reason"], aid["changes"]) == ("First Aid", ["hit points +3", "Luck −10"])
    assert (fight["reason"], fight["changes"]) == (
        "Draw! Gary and Ed",
        ["hit points −9", ".44 Army: 5 loaded"],
    )
    keeper.post("roster/strike-out", cause=rest["cause"])
    assert keeper.hp("Ed") == [6]
    keeper.post("roster/strike-out", cause=fight["cause"])
    correct_damage(keeper, 1)
    assert (keeper.hp("Ed"), keeper["Gary"]["gun_states"]) == ([12], {})


def test_a_fight_that_is_called_off_keeps_its_wounds_and_a_cure_falls_in_its_place(keeper):
    keeper.fight("Gary", "Ed", hits={"Gary": 3}, after_round="ask")
    keeper.adjust("Ed", healed=True)
    keeper.venue.answer({"next": "again"})
    shoot_out(keeper.venue, {"Gary": 1})
    keeper.venue.command(Abandon())
    assert keeper.hp("Ed") == [9]


def test_whoever_joins_between_rounds_keeps_their_wounds(keeper):
    keeper.adjust("Bandit", hp=-1)
    keeper.fight("Gary", "Ed", hits={}, after_round="ask")
    joining = keeper.post("newcomer", pick=keeper.pick("Bandit"))
    for answer in (
        {"next": "join"},
        {"fighter": joining, "reason": ""},
        {"next": "change"},
        {"who": "Bandit", "what": "hit points"},
        {"hit_points": -4, "reason": "a knife"},
    ):
        keeper.venue.answer(answer)
    assert keeper.hp("Bandit") == [7]
    keeper.venue.answer({"next": "stop"})
    assert keeper.get("history")["duels"][0]["fighters"] == ["Gary", "Ed", "Bandit"]


def test_copies_fun_and_strangers_change_nobody_but_a_script_can_use_the_roster(keeper):
    keeper.adjust("Bandit", hp=-5)
    copy = keeper.pick("Bandit", copy_named="Bandit 1")
    keeper.fight("Gary", copy, hits={"Gary": 1, "Bandit 1": 2})
    assert (keeper.hp("Gary", "Bandit"), keeper.venue.duel.scene.cards[1].health) == ([8, 7], (9, 12))
    keeper.fight("Gary", "Ed", hits={"Gary": 1}, just_for_fun=True)
    eds = [(fighter("Ed", dex=14, siz=18), {"keeper": False}), (fighter("Ed"), {})]
    for ed, terms in (*eds, (fighter("Ed", dex=14, siz=18, character=None), {})):
        keeper.start(showdown(fighter("Louis"), ed), **terms)
        shoot_out(keeper.venue, {"Louis": 1})
    assert keeper.hp("Ed") == [12]
    keeper.start(showdown(fighter("Louis"), fighter("Ed", dex=14, siz=18)))
    shoot_out(keeper.venue, {"Louis": 1})
    assert keeper.hp("Ed") == [9]


def test_two_tables_and_another_process_share_the_wounds_and_a_restart_keeps_them(tmp_path):
    with keeping(tmp_path) as saloon, keeping(tmp_path, tables=("mine",)) as mine:
        saloon.post("roster", items=GANG)
        setup = saloon.line_up("Gary", "Ed", after_round="stop")["setup"]
        saloon.start(setup)
        mine.start(setup, "mine")
        shoot_out(mine.venue, {"Gary": 1})
        stamp = mine.get("campaign")["stamp"]
        with watching(mine.device) as batches:
            shoot_out(saloon.venue, {"Gary": 2})
            for _ in bodies(batches, "campaign"):
                news = mine.get("campaign", since=stamp)["roster"]
                if [it["hp"] for it in news if it["name"] == "Ed"] == [5]:
                    break
        assert "Bandit" not in [it["name"] for it in news]
    with keeping(tmp_path, tables=("another",)) as keeper:
        assert keeper.hp("Gary", "Ed") == [12, 5]


def test_a_rematch_takes_wounds_edits_and_new_names(keeper):
    keeper.fight(keeper.pick("Gary", state={"modifier": -10}), "Ed", hits={"Gary": 4})
    keeper.edit("Ed", name="Eddie", handgun=80, gun=".38 revolver")
    keeper.post("rematch")
    gary, ed = keeper.venue.duel.setup["fighters"]
    assert (gary["modifier"], gary["loaded"]) == (-10, 5)
    assert (ed["name"], ed["hp"], ed["skill"], ed["gun"]["name"]) == ("Eddie", 6, 80, ".38 revolver")
    assert (keeper.venue.duel.players[1].dice, keeper.venue.duel.players[1].dice_set) == ("typed", "Ed")

    shoot_out(keeper.venue, {"Gary": 2})
    assert (keeper["Eddie"]["state"], "Eddie is unconscious" in keeper.refusal("rematch")) == (
        "unconscious",
        True,
    )
    keeper.post("rematch?how=for-fun")
    shoot_out(keeper.venue, {"Gary": 10})
    assert keeper.hp("Eddie") == [2]
    keeper.post("rematch?how=healed")
    assert keeper.venue.duel.setup["fighters"][1]["hp"] == 12


@pytest.mark.parametrize("version", [1, 2])
def test_wounds_kept_the_old_way_move_to_their_characters_once(tmp_path, version):
    folder = old_data(tmp_path, version).data
    with keeping(folder) as keeper:
        kid, zoe = keeper.line_up("The Sagebrush Kid", "Zoë Quill")["setup"]["fighters"]
        assert (kid["hp"], kid["max_hp"], kid["loaded"]) == (8, 11, 3)
        assert (zoe["hp"], zoe["gun"]["name"], zoe["loaded"]) == (12, "Old Betsy", 4)
        assert keeper.get("kit")["choices"]["picks"][0]["plan"] == "fan3"
        keeper.adjust("The Sagebrush Kid", hp=1)
    with keeping(folder) as keeper:
        assert keeper.hp("The Sagebrush Kid", "Marshal Ada Thorne") == [9, 13]


def test_luck_spent_on_a_roll_reaches_its_character_though_an_adjustment_came_between(keeper):
    venue, setup = keeper.venue, {"name": "Ed", "character": keeper["Ed"]["id"], "skill": 40, "luck": 50}
    start = Start(game="roll", setup=setup, players=[Player(name="Ed", dice="typed")])
    roll = venue.run(venue.referee.command(start))
    venue.command(Answer(duel=roll, ask=venue.referee.roll(roll).asks[0].id, value=[40, 5]))
    keeper.adjust("Ed", luck=2)
    venue.command(Correct(duel=roll, key=AFTERWARDS, value={"choice": "regular"}))
    assert keeper["Ed"]["luck"] == 47
