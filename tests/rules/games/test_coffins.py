import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.errors import RulesError
from rules.games.catalogue import start
from support.games import check_contract, play, play_defaults, play_stubbornly, playthroughs

TYPED = {"dice": "symbols"}


def fight(script, ann=(), bob=(), **setup):
    """With no changes, each has Shootin' 3, Defense 2, and Grit and Weapon Rating 3."""
    cowpokes = [{"name": "Ann", **dict(ann)}, {"name": "Bob", **dict(bob)}]
    return play("coffins", {"cowpokes": cowpokes, **setup}, script)


def attack(turn=1, by="Ann", card=None, **plan):
    return {f"turn{turn}.card": card or by, f"turn{turn}.{by}.attack": plan}


def typed(attitude="standard", hats=0, then=(), ann=(), bob=(), setup=(), **symbols):
    script = attack(attitude=attitude) | {"turn1.Ann.symbols": {"guns": 0, "tombstones": 0} | symbols}
    script |= {"turn1.Bob.hats": hats} | dict(then)
    return fight(script, TYPED | dict(ann), TYPED | dict(bob), **dict(setup))


def test_the_articles_first_example_misses_despite_a_tombstone():
    played = typed(guns=2, tombstones=1, hats=2)
    assert played.last("shot").data["result"] == "miss"
    assert list(played.open) == ["turn2.card"]


def test_the_articles_reckless_example_is_critical_and_costs_a_defense():
    played = typed("reckless 1", guns=2, tombstones=1, stars=1, hats=1)
    assert played.last("shot").data["result"] == "critical"
    assert played.last("tin_star").data == {"name": "Ann", "stars": 1, "defense": 1}


def test_the_articles_calculatin_example_misses_and_still_costs_initiative():
    played = typed("calculatin 1", guns=2, clocks=1, hats=2)
    assert played.last("shot").data["result"] == "miss"
    assert played.last("clock").data == {"name": "Ann", "clocks": 1}


@pytest.mark.parametrize(
    ("attitude", "kind", "faces"),
    [
        ("standard", "standard", ["G", "G", "G", "T", "", ""]),
        ("reckless 1", "reckless", ["G", "G", "GT", "GS", "T", "S"]),
        ("calculatin 1", "calculatin", ["G", "G", "G", "G", "GC", "C"]),
    ],
)
def test_the_stand_in_attack_faces(attitude, kind, faces):
    for rolled, face in enumerate(faces, 1):
        script = attack(attitude=attitude) | {f"turn1.Ann.{kind}": rolled}
        shot = fight(script, {"shootin": 1}, {"defense": 0}).last("shot").data
        assert "".join(s[0].upper() * shot[s] for s in ("guns", "tombstones", "stars", "clocks")) == face


def test_the_stand_in_defense_faces():
    for rolled, hats in enumerate([1, 1, 1, 0, 0, 0], 1):
        script = attack() | {"turn1.Ann.standard": [6, 6, 6], "turn1.Bob.defense": rolled}
        assert fight(script, bob={"defense": 1}).last("shot").data["hats"] == hats


def test_the_stand_in_damage_faces():
    for rolled, wounds in enumerate([0, 1, 1, 1, 2, 2], 1):
        script = attack() | {"turn1.Ann.standard": [1, 1, 1], "turn1.Ann.damage": rolled}
        assert fight(script, bob={"defense": 0}).last("wound").data["wounds"] == wounds


def test_faces_can_be_edited():
    stand_ins = {"standard": ["Gun + Gun"] * 6, "defense": ["hat + hat"] * 6, "coffin_wounds": 3}
    script = attack() | {"turn1.Ann.standard": [6, 6, 6], "turn1.Bob.defense": [6, 6], "turn1.Ann.damage": 6}
    (made,) = fight(script, stand_ins=stand_ins).outcome.data["attacks"]
    assert (made["guns"], made["hats"], made["wounds"]) == (6, 4, 3)


def test_dice_are_traded_up_to_the_score_for_one_kind_only():
    played = fight({"turn1.card": "Ann"}, {"shootin": 3, "reckless": 5, "calculatin": 1})
    offered = [option.value for option in played.open["turn1.Ann.attack"].fields[1].options]
    assert offered == ["standard", "reckless 1", "reckless 2", "reckless 3", "calculatin 1"]


def test_large_pools_are_split_to_fit_the_cup():
    played = fight(attack(attitude="reckless 1", cover=6), {"shootin": 12}, {"defense": 12})
    assert {key.removeprefix("turn1."): len(throw.dice) for key, throw in played.open.items()} == {
        "Ann.standard": 8,
        "Ann.standard2": 3,
        "Ann.reckless": 1,
        "Bob.defense": 8,
        "Bob.defense2": 8,
        "Bob.defense3": 2,
    }


def test_there_is_no_shot_past_long_range():
    played = fight(attack(range="too far"))
    assert played.events("no_shot")
    assert list(played.open) == ["turn2.card"]


@pytest.mark.parametrize(("distance", "cover", "dice"), [("short", 0, 1), ("long", 2, 5), ("short", -4, 0)])
def test_range_and_cover_adjust_the_defense(distance, cover, dice):
    played = fight(attack(range=distance, cover=cover), short_range=-1, long_range=1)
    assert played.last("attack").data["defense"] == dice


def test_tin_stars_stop_at_no_defense_and_last_until_their_next_turn():
    def defense_after(script):
        played = typed("reckless 3", stars=3, then=script, ann={"reckless": 3})
        return played.last("attack").data["defense"]

    assert defense_after(attack(2, "Bob", cover=1)) == 1
    assert defense_after(attack(2, card="same turn", target="no shot") | attack(3, "Bob")) == 0
    assert defense_after(attack(2, target="no shot") | attack(3, "Bob")) == 2


@pytest.mark.parametrize(
    ("rating", "tombstones", "grit", "dice"),
    [
        (3, 0, 3, 1),
        (4, 0, 3, 2),
        (3, 0, 5, 2),
        (6, 0, 3, 3),
        (3, 0, 6, 3),
        (2, 1, 3, 1),
        (4, 2, 3, 2),
        (5, 1, 3, 3),
    ],
)
def test_damage_dice_with_at_most_one_added_for_a_critical(rating, tombstones, grit, dice):
    played = typed(guns=1, tombstones=tombstones, ann={"weapon_rating": rating}, bob={"grit": grit})
    assert len(played.open["turn1.Ann.wounds"].fields) == dice


@pytest.mark.parametrize(("grit", "picker", "default"), [(2, "Ann", "two wounds"), (4, "Bob", "graze")])
def test_the_higher_side_picks_the_damage(grit, picker, default):
    rolled = {"turn1.Ann.wounds": ["graze", "two wounds"]}
    (pick,) = typed(guns=1, then=rolled, bob={"grit": grit}).progress.open
    assert (pick.who, pick.defaults) == (picker, {"choice": default})
    picked = typed(guns=1, then=rolled | {pick.key: "graze"}, bob={"grit": grit})
    assert picked.last("wound").data["state"] == "standing"


def test_nobody_picks_between_faces_that_do_the_same():
    played = typed(guns=1, then={"turn1.Ann.wounds": ["coffin", "two wounds"]}, bob={"grit": 2})
    assert played.last("wound").data == {"name": "Bob", "state": "wounded", "out": False, "wounds": 2}


def test_a_coffin_on_any_die_of_a_critical_kills_though_the_defender_would_pick():
    played = typed(guns=1, tombstones=1, then={"turn1.Ann.wounds": ["graze", "coffin"]}, bob={"grit": 5})
    assert played.outcome.data["cowpokes"]["Bob"]["state"] == "dead"
    assert played.outcome.winners == ("Ann",)


def test_a_third_wound_removes_a_figure():
    played = typed(guns=1, then={"turn1.Ann.wounds": "wound"}, bob={"wounds": 2})
    assert played.outcome.data["cowpokes"]["Bob"]["state"] == "removed"


def test_the_players_can_call_it_a_day():
    assert fight({"turn1.card": "call it a day"}).outcome.winners == ()


def test_typed_symbols_left_at_their_defaults_reach_a_winner():
    cowpokes = [{"name": "Ann", **TYPED}, {"name": "Bob", **TYPED}]
    assert play_defaults("coffins", {"cowpokes": cowpokes}, seed=0).outcome.winners == ("Ann",)


def test_endless_misses_still_end():
    played = play_stubbornly(
        "coffins", {"cowpokes": [{"name": "Ann"}, {"name": "Bob"}], "turns": 20}, face=-1
    )
    assert len(played.outcome.data["attacks"]) == 20


def test_one_side_alone_is_refused():
    with pytest.raises(RulesError, match="same side"):
        start("coffins", {"cowpokes": [{"name": "Ann", "side": "Law"}, {"name": "Bob", "side": "law."}]})


COWPOKE = st.fixed_dictionaries(
    {
        "side": st.sampled_from(["", "Law", "Gang"]),
        **dict.fromkeys(["shootin", "grit", "weapon_rating"], st.integers(1, 12)),
        **dict.fromkeys(["reckless", "calculatin", "defense"], st.integers(0, 9)),
        "wounds": st.integers(0, 2),
        "dice": st.sampled_from(["d6", "symbols"]),
    }
)
SETUPS = st.fixed_dictionaries(
    {
        "cowpokes": st.lists(COWPOKE, min_size=2, max_size=5).map(
            lambda some: [c | {"name": f"C{n}"} | ({} if n else {"side": ""}) for n, c in enumerate(some)]
        ),
        "long_range": st.integers(-2, 2),
        "turns": st.just(25),
    }
)


@settings(max_examples=80)
@given(playthroughs("coffins", SETUPS))
def test_any_game_keeps_to_the_rules(played):
    check_contract(played)
    cards = {cowpoke["name"]: cowpoke for cowpoke in played.setup["cowpokes"]}
    wounds = {name: card["wounds"] for name, card in cards.items()}
    for made in played.outcome.data["attacks"]:
        assert wounds[made["by"]] < 3
        assert wounds[made["at"]] < 3
        assert sum(made["dice"].values()) == cards[made["by"]]["shootin"]
        assert ("wounds" in made) == (made["guns"] > made["hats"])
        wounds[made["at"]] += 3 if made.get("killed") else made.get("wounds", 0)
    assert {card.name: card.out for card in played.game.scene().cards} == {
        n: w >= 3 for n, w in wounds.items()
    }


def typed_symbols(symbols, attitude="standard", **setup):
    setup["cowpokes"] = [{"name": "Tex", "dice": "symbols"}, {"name": "Slim"}]
    script = {"turn1.card": "Tex", "turn1.Tex.attack": {"attitude": attitude}, "turn1.Tex.symbols": symbols}
    return list(play("coffins", setup, script).open)


def test_typed_symbols_are_no_more_than_the_dice_can_show():
    with pytest.raises(RulesError, match="Guns must be from 0 to 3, not 4"):
        typed_symbols([4, 0])
    with pytest.raises(RulesError, match="3 Standard dice can show 3 such symbols at most, not 4"):
        typed_symbols([3, 1])
    taken = ["turn1.Slim.defense"]
    assert typed_symbols([3, 1, 0], "reckless 1") == taken
    assert typed_symbols([6, 0], stand_ins={"standard": ["gun + gun"] * 6}) == taken
    assert typed_symbols([6, 6], rules_version=1) == taken
