"""What holds in any showdown, whatever is thrown or chosen."""

from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from rules.games.asks import Race
from rules.games.draw.setup import HouseRules
from support.games import check_contract, playthroughs
from support.showdowns import GUNS

NAMES = ["Gary", "Ed", "a/+/#", "hold", "<b>{by}</b>"]
KIT = ("bundled", "warmed", "damp", "winter_oil", "cut_guard")
SWITCHES = [name for name, field in HouseRules.model_fields.items() if field.annotation is bool]


@st.composite
def fighters(draw, name, others):
    gun = draw(st.sampled_from(list(GUNS.values())))
    dex, loaded = draw(st.integers(3, 24)), draw(st.integers(1, gun.holds))
    plans = [{"shots": n} for n in range(1, min(gun.shots, loaded) + 1)]
    plans += [{"fan": n} for n in range(2, min(dex // 4, loaded) + 1) if gun.action == "single"]
    plans += [{"barrels": 2}] * (gun.shotgun and loaded == 2) + [{"burst": min(loaded, 9)}] * (gun.holds > 99)
    return {
        "name": name,
        "dex": dex,
        "siz": draw(st.integers(8, 40)),
        "hp": draw(st.integers(3 if name in NAMES[:2] else 1, 40)),
        "con": 10,
        "armour": draw(st.sampled_from([0, 0, 3])),
        "distance_yards": draw(st.sampled_from([None, None, 30])),
        "skill": draw(st.integers(0, 120)),
        "gun": gun.model_dump(mode="json") | {"malfunction": draw(st.sampled_from([60, 100]))},
        "loaded": loaded,
        "side": draw(st.sampled_from([None, "Gang"])) if name != "Gary" else None,
        "targets": draw(st.lists(st.sampled_from(others), max_size=3)),
        **draw(st.sampled_from(plans)),
        **dict.fromkeys(draw(st.sets(st.sampled_from(KIT))), True),
    }


@st.composite
def setups(draw):
    names = NAMES[: draw(st.integers(2, len(NAMES)))]
    return {
        "fighters": [draw(fighters(name, [other for other in names if other != name])) for name in names],
        "distance_yards": draw(st.sampled_from([0, 4.5, 10, 15, 40])),
        "temperature_c": draw(st.sampled_from([None, None, -5, -45])),
        "after_round": draw(st.sampled_from(["stop", "ask", "auto"])),
        "max_rounds": 6,
        "rules_version": draw(st.sampled_from([1, 2, 2])),
        "settings": dict.fromkeys(draw(st.sets(st.sampled_from(SWITCHES))), True),
    }


def watch(game, request):
    out = {card.name for card in game.scene().cards if card.out}
    falling = request.key.endswith((".luck", ".stray.damage"))
    assert falling or not out & set(request.entrants if isinstance(request, Race) else [request.who])


def check_nobody_out_shoots_or_is_shot(played):
    out = set()
    for event in played.progress.events:
        if event.kind == "shot":
            assert not out & {event.data["by"], event.data["at"]}
        if event.kind in ("wound", "shock") and event.data["out"]:
            out.add(event.data["name"])
        if event.kind == "change":
            (out.add if event.data["out"] else out.discard)(event.data["name"])


def check_cartridges_and_hit_points_add_up(played):
    sheets = {fighter["name"]: fighter for fighter in played.setup["fighters"]}
    loaded = {name: sheet["loaded"] for name, sheet in sheets.items()}
    harm = Counter()
    for event in played.progress.events:
        data = event.data
        if event.kind == "lineup":
            plans = {plan["name"]: plan for plan in data["fighters"]}
        if event.kind == "shot":
            plan = plans[data["by"]]
            whole_burst = data["result"] in ("hit", "impale", "miss")
            loaded[data["by"]] -= plan["burst"] * whole_burst or plan["barrels"]
        if event.kind == "accident":
            loaded[data["by"]] -= 1
        if event.kind in ("damage", "accident"):
            harm[data["at"]] += data["damage"]
        if event.kind == "change":
            harm[data["name"]] = sheets[data["name"]]["hp"] - data["hp"]
        if event.kind == "gun" and data["change"] == "reloaded":
            assert plans[data["name"]]["doing"] == "reload"
            loaded[data["name"]] = data["loaded"]
        assert all(0 <= loaded[name] <= sheet["gun"]["holds"] for name, sheet in sheets.items())
    for name, carried in played.outcome.data["carry"].items():
        assert (carried["loaded"], carried["hp"]) == (loaded[name], sheets[name]["hp"] - harm[name])


@settings(max_examples=200)
@given(playthroughs("draw", setups(), watch))
def test_any_showdown(played):
    check_contract(played)
    check_nobody_out_shoots_or_is_shot(played)
    check_cartridges_and_hit_points_add_up(played)
    rounds = [event.data["round"] for event in played.events("result") if "repeat" not in event.data]
    assert rounds == [event.data["round"] for event in played.events("lineup")]
    assert all(event.why for event in played.progress.events if "repeat" not in event.data)
