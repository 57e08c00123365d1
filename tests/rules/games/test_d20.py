import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.errors import RulesError
from rules.games.catalogue import start
from rules.games.d20.duel import OUT
from support.games import check_contract, play, play_stubbornly, playthroughs

ACCEPTED = {"accept.Ann": "yes", "accept.Bob": "yes"}
ANN_FIRST = ACCEPTED | {"initiative.Ann": 15, "initiative.Bob": 5}


def duel(script, ann=(), bob=(), others=(), **setup):
    """With no changes, each needs a 10 and has 6 Stamina."""
    fighters = [{"name": "Ann", **dict(ann)}, {"name": "Bob", **dict(bob)}, *others]
    return play("d20", {"fighters": fighters, **setup}, script)


def order(script, **options):
    return duel(script, opening="fight", **options).last("initiative").data["order"]


def rolls(key, **by_name):
    return {f"{key}.{name}": rolled for name, rolled in by_name.items()}


def shot(name, call, attack, damage=None, round=1, word="call"):
    script = {word: call, "attack": attack} | ({"damage": damage} if damage else {})
    return {f"round{round}.{name}.{key}": answer for key, answer in script.items()}


def test_initiative_is_d20_plus_level():
    assert order(rolls("initiative", Ann=12, Bob=10), bob={"level": 4}) == ["Bob", "Ann"]


def test_the_fastest_gun_goes_first_without_a_roll():
    assert order({"initiative.Ann": 20}, ann={"level": 9}, bob={"fastest_gun": True}) == ["Bob", "Ann"]


def test_fastest_guns_rank_by_fighting():
    fast = {"fastest_gun": True}
    assert order({}, ann=fast | {"level": 9}, bob=fast | {"fighting": 2}) == ["Bob", "Ann"]


def test_level_fastest_guns_roll_off_until_they_differ_whatever_the_setting():
    fast = {"fastest_gun": True}
    script = rolls("rolloff", Ann=7, Bob=7) | rolls("rolloff2", Ann=3, Bob=4)
    assert order(script, ann=fast | {"player": True}, bob=fast, order="players win ties") == ["Bob", "Ann"]


def test_a_tie_goes_to_fighting_and_then_to_a_roll_off():
    tie = rolls("initiative", Ann=9, Bob=9)
    assert order(tie, ann={"player": True}, bob={"fighting": 2}) == ["Bob", "Ann"]
    assert order(tie | rolls("rolloff", Ann=2, Bob=19), ann={"player": True}) == ["Bob", "Ann"]


def test_only_those_still_tied_roll_off_again():
    script = rolls("initiative", Ann=9, Bob=9, Cy=9) | rolls("rolloff", Ann=4, Bob=11, Cy=4)
    assert order(script | rolls("rolloff2", Ann=19, Cy=20), others=[{"name": "Cy"}]) == ["Bob", "Cy", "Ann"]


def test_players_can_be_set_to_win_ties():
    tie = rolls("initiative", Ann=9, Bob=9)
    assert order(tie, ann={"fighting": 5}, bob={"player": True}, order="players win ties") == ["Bob", "Ann"]


def test_the_books_order_is_level_then_players_with_no_roll():
    others = [{"name": "Cy", "level": 2}, {"name": "Di", "level": 0, "fastest_gun": True}]
    found = order({}, ann={"fighting": 5}, bob={"player": True}, others=others, order="by level")
    assert found == ["Di", "Cy", "Bob", "Ann"]


def test_generics_of_one_type_and_level_share_a_roll():
    others = [{"name": "Cy", "generic": "rustler"}, {"name": "Di", "generic": "Rustler", "level": 2}]
    script = rolls("initiative", Ann=10, Bob=15, Di=2)
    assert order(script, bob={"generic": "Rustler"}, others=others) == ["Bob", "Cy", "Ann", "Di"]


def test_a_fighter_who_delays_stays_in_their_new_place():
    script = rolls("initiative", Ann=15, Bob=10, Cy=5) | {
        "round1.Ann.target": "delay",
        "round1.Ann.after": "Bob",
    }
    script |= shot("Bob", "Ann", 2, word="target") | shot("Ann", "Bob", 2, word="late_target")
    script |= shot("Cy", "Ann", 2, word="target") | shot("Bob", "Ann", 2, round=2, word="target")
    played = duel(script, others=[{"name": "Cy"}], opening="fight")
    assert [event.data["by"] for event in played.events("shot")] == ["Bob", "Ann", "Cy", "Bob"]
    assert list(played.open) == ["round2.Ann.target"]


def test_two_duellists_cannot_delay_for_ever():
    played = duel(ANN_FIRST | {"round1.Ann.call": "delay", "round1.Bob.call": "delay"})
    assert "delay" not in [option.value for option in played.open["round1.Ann.late_call"].fields[0].options]


@pytest.mark.parametrize("refuser", ["Ann", "Bob"])
def test_either_refusal_means_no_duel(refuser):
    outcome = duel(ACCEPTED | {f"accept.{refuser}": "no"}).outcome
    assert (outcome.winners, outcome.data["ending"], outcome.data["shots"]) == ((), "refused", [])
    assert refuser in outcome.text


@pytest.mark.parametrize(
    ("call", "damage", "state", "stamina"),
    [
        ("kill head", None, "dead", 6),
        ("kill body", None, "dead", 6),
        ("wound head", 2, "wounded", 4),
        ("wound body", 5, "wounded", 1),
        ("hand", 2, "disarmed", 4),
        ("leg", 3, "fallen", 3),
        ("gun", None, "disarmed", 6),
        ("leg", 6, "knocked out", 0),
        ("wound head", 6, "knocked out", 0),
    ],
)
def test_any_hit_ends_the_duel_at_no_penalty_for_the_spot(call, damage, state, stamina):
    outcome = duel(ANN_FIRST | shot("Ann", call, 10, damage)).outcome
    assert outcome.winners == ("Ann",)
    assert outcome.data["fighters"]["Bob"] == {"state": state, "stamina": stamina}


def test_misses_alternate_until_a_hit():
    script = ANN_FIRST | shot("Ann", "gun", 9) | shot("Bob", "gun", 9)
    played = duel(script | shot("Ann", "gun", 3, round=2) | shot("Bob", "kill head", 12, round=2))
    assert [fired["by"] for fired in played.outcome.data["shots"]] == ["Ann", "Bob", "Ann", "Bob"]
    assert played.outcome.winners == ("Bob",)


@pytest.mark.parametrize(
    ("terms", "flagged"),
    [
        ("death", []),
        ("first blood", ["kill head", "kill body"]),
        ("disarm", ["kill head", "kill body", "wound head", "wound body", "leg"]),
    ],
)
def test_calls_that_break_the_terms_are_flagged(terms, flagged):
    calls = ["kill head", "kill body", "wound head", "wound body", "hand", "leg", "gun"]
    fouls = [c for c in calls if duel(ANN_FIRST | {"round1.Ann.call": c}, terms=terms).events("foul")]
    assert fouls == flagged


def test_a_foul_shot_still_kills():
    outcome = duel(ANN_FIRST | shot("Ann", "kill head", 18), terms="first blood").outcome
    assert outcome.data["fighters"]["Bob"]["state"] == "dead"
    assert "broke the terms" in outcome.text


@pytest.mark.parametrize(
    ("fighting", "defence", "stand_ins", "rolled", "result"),
    [
        (3, 5, {}, 12, "hit"),
        (3, 5, {}, 11, "miss"),
        (0, 30, {}, 20, "hit"),
        (30, 0, {}, 1, "miss"),
        (0, 30, {"natural_20_hits": False}, 20, "miss"),
        (30, 0, {"natural_1_misses": False}, 1, "hit"),
        (3, 5, {"base": 11}, 12, "miss"),
    ],
)
def test_the_attack_roll(fighting, defence, stand_ins, rolled, result):
    script = ANN_FIRST | shot("Ann", "gun", rolled)
    played = duel(script, ann={"fighting": fighting}, bob={"defence": defence}, stand_ins=stand_ins)
    assert played.last("shot").data["result"] == result


@pytest.mark.parametrize(
    ("gun", "stand_ins", "sides"), [("pistol", {}, 6), ("long gun", {}, 8), ("pistol", {"pistol": "d10"}, 10)]
)
def test_damage_dice(gun, stand_ins, sides):
    played = duel(ANN_FIRST | shot("Ann", "leg", 18), ann={"gun": gun}, stand_ins=stand_ins)
    assert [die.sides for die in played.open["round1.Ann.damage"].dice] == [sides]


def test_the_keeper_gives_the_charts_number_once():
    script = ANN_FIRST | {"needed.Ann.at.Bob": 15, "needed.Bob.at.Ann": 18}
    script |= shot("Ann", "gun", 14) | shot("Bob", "gun", 17) | shot("Ann", "gun", 15, round=2)
    assert [fired["result"] for fired in duel(script, chart=True).outcome.data["shots"]] == [
        "miss",
        "miss",
        "hit",
    ]


def test_a_third_party_makes_it_an_ordinary_fight():
    """The article's own session: a friend interrupts the duel with the Fastest Gun, and it is a shoot-out."""
    script = ACCEPTED | {"initiative.Ann": 8, "round1.Bob.call": "cut in", "initiative.Cy": 12}
    script |= {"round1.Cy.attack": 10, "round1.Cy.damage": 2} | shot("Bob", "Ann", 20, 5, word="target2")
    script |= shot("Ann", "Bob", 10, 3, word="target") | shot("Bob", "Ann", 10, 1, round=2, word="target")
    script |= shot("Cy", "Bob", 10, 1, round=2, word="target")
    played = duel(
        script, ann={"side": "Law"}, bob={"fastest_gun": True}, others=[{"name": "Cy", "side": "law"}]
    )
    assert played.outcome.data["order"] == ["Bob", "Cy", "Ann"]
    states = [event.data["state"] for event in played.events("wound")]
    assert states == ["wounded", "wounded", "wounded", "knocked out", "knocked out"]
    assert played.outcome.winners == ("Cy",)


@pytest.mark.parametrize(("own_roll", "found"), [(20, ["Ann", "Cy", "Bob"]), (1, ["Ann", "Bob", "Cy"])])
def test_an_intruder_rolls_off_against_whoever_they_tie(own_roll, found):
    script = ANN_FIRST | {"round1.Ann.call": "cut in", "round1.Cy.cuts_in_on": "Bob", "initiative.Cy": 5}
    played = duel(
        script | rolls("joins.Cy.against.Bob.rolloff", Bob=10, Cy=own_roll), others=[{"name": "Cy"}]
    )
    assert played.last("initiative").data["order"] == found


def test_a_generic_intruder_takes_the_roll_of_their_kind():
    gang = {"generic": "Rustler", "side": "Gang"}
    script = ACCEPTED | rolls("initiative", Ann=3, Bob=15) | {"round1.Bob.call": "cut in"}
    played = duel(script, bob=gang, others=[{"name": "Cy", **gang}])
    assert played.last("initiative").data["order"] == ["Bob", "Cy", "Ann"]


def test_giving_up_loses_the_fight():
    script = rolls("initiative", Ann=15, Bob=5) | {"round1.Ann.target": "give up"}
    assert duel(script, opening="fight").outcome.winners == ("Bob",)


def test_endless_ties_and_misses_still_end():
    played = play_stubbornly("d20", {"fighters": [{"name": "Ann"}, {"name": "Bob"}]})
    assert played.outcome.data["ending"] == "unsettled"


@pytest.mark.parametrize(
    ("fighters", "complaint"),
    [
        ([{"name": "Ann"}, {"name": "ann"}], "'ann' is taken"),
        ([{"name": "Ann"}, {"name": "Delay"}], "'Delay' is taken"),
        ([{"name": "Ann", "side": "Law"}, {"name": "Bob", "side": "Law"}, {}], "same side"),
        ([{"name": "Ann"}], "at least 2"),
    ],
)
def test_set_ups_that_cannot_be_played_are_refused(fighters, complaint):
    with pytest.raises(RulesError, match=complaint):
        start("d20", {"fighters": fighters})


FIGHTER = st.fixed_dictionaries(
    {
        "side": st.sampled_from(["", "Law", "Gang"]),
        "player": st.booleans(),
        "level": st.integers(0, 2),
        "fighting": st.integers(0, 2),
        "defence": st.integers(0, 9),
        "stamina": st.integers(1, 8),
        "fastest_gun": st.booleans(),
        "generic": st.sampled_from(["", "Rustler"]),
    }
)
SETUPS = st.fixed_dictionaries(
    {
        "fighters": st.lists(FIGHTER, min_size=2, max_size=6).map(
            lambda some: [f | {"name": f"F{n}"} | ({} if n else {"side": ""}) for n, f in enumerate(some)]
        ),
        "opening": st.sampled_from(["duel", "fight"]),
        "terms": st.sampled_from(["death", "first blood", "disarm"]),
        "order": st.sampled_from(["rolled", "players win ties", "by level"]),
        "chart": st.booleans(),
    }
)


@settings(max_examples=120)
@given(playthroughs("d20", SETUPS))
def test_any_game_keeps_to_the_rules(played):
    check_contract(played)
    names = [fighter["name"] for fighter in played.setup["fighters"]]
    out, joined, duelling = set(), [], played.setup["opening"] == "duel"
    for event in played.progress.events:
        if event.kind in ("initiative", "delay"):
            assert set(joined) <= set(event.data["order"]) <= set(names)
            joined = event.data["order"]
            assert len(set(joined)) == len(joined)
        elif event.kind == "cut_in":
            duelling = False
        elif event.kind == "shot":
            assert {event.data["by"], event.data["at"]} <= set(joined) - out
        elif event.kind == "gave_up" or (event.kind == "wound" and event.data["state"] in OUT):
            assert duelling or event.data.get("state") != "dead"
            out.add(event.data["name"])
    shots = [(fired["round"], fired["by"]) for fired in played.outcome.data["shots"]]
    assert len(set(shots)) == len(shots)
    assert not out & set(played.outcome.winners)
    assert sorted(card.name for card in played.game.scene().cards) == names
