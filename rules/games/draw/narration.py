"""A round in plain Western words, with the data that the stage needs and the working behind each number."""

from collections.abc import Iterator
from typing import Any

from rules.games.asks import RaceResult
from rules.games.draw import order
from rules.games.draw.chance import Ground, fan_limit, impale_limit, malfunction_working, quick_draw_working
from rules.games.draw.setup import Declaration, HouseRules
from rules.games.draw.shooter import Shooter, Shot
from rules.games.game import Event
from rules.games.kit import listed, spelt, verb

_RESULTS = {
    "hit": "{by} {fires} and hits {at}.",
    "impale": "{by} {fires} and drills {at} clean through!",
    "miss": "{by} {fires} at {at} and misses.",
    "dud": "{by}'s hammer falls on a dud.",
    "jam": "{by}'s gun jams!",
    "ruined": "{by}'s barrel cracks in the cold. The gun is ruined!",
    "iced": "{by}'s gun is frozen solid!",
    "wasted": "{by} fans a shot into the dirt.",
}
_STATES = {
    "wounded": "{name} is wounded, but still in the fight.",
    "dropped": "{name} spins round and drops.",
    "unconscious": "{name} is out cold.",
    "dead": "{name} is dead.",
}


def intent(plan: Declaration) -> str:
    """A declaration without its targets: "fan three shots"."""
    if plan.doing != "draw":
        return {"reload": "reload", "clear": "clear the jam", "nothing": "stay out of the draw"}[plan.doing]
    if plan.fan:
        return f"fan {spelt(plan.fan)} shots"
    if plan.burst:
        return f"fire a burst of {plan.burst}"
    if plan.barrels > 1:
        return "fire both barrels"
    return f"fire {spelt(plan.shots)} shot{'s' if plan.shots > 1 else ''}"


def targets(plan: Declaration) -> list[str]:
    """One for each shot."""
    return [plan.target(n + 1) for n in range(plan.shots_declared)] if plan.targets else []


def declared(plan: Declaration) -> str:
    at = listed(list(dict.fromkeys(targets(plan))))
    return f"{intent(plan)} at {at}" if at else intent(plan)


def yards(ground: Ground) -> str:
    return f"{ground.distance_yards:g} yard{'' if ground.distance_yards == 1 else 's'}"


def first_target(shooter: Shooter, shooters: list[Shooter]) -> Shooter | None:
    return next((other for other in shooters if other.name in shooter.plan.targets[:1]), None)


def lineup(number: int, present: list[Shooter], ground: Ground) -> Iterator[Event]:
    fighters = [
        {
            "name": shooter.name,
            **shooter.plan.model_dump(include=set(Declaration.model_fields)),
            "targets": targets(shooter.plan),
            "quick_draw": shooter.quick_draw,
            "chance": ground.chance(shooter, first_target(shooter, present)).percent,
        }
        for shooter in present
    ]
    text = f"{listed([shooter.name for shooter in present])} face off at {yards(ground)}."
    yield Event(
        "lineup",
        text if number == 1 else f"Round {spelt(number)}. {text}",
        {"round": number, "distance_yards": ground.distance_yards, "fighters": fighters},
        tuple(f"{shooter.name} means to {declared(shooter.plan)}" for shooter in present),
    )


def draw(race: RaceResult, drawing: list[Shooter]) -> Iterator[Event]:
    first, slammed, early = race["first"], race["slammed"], race["false_starts"]
    waiting = [shooter.name for shooter in drawing if shooter.name not in slammed + early]
    others = [name for name in slammed if name != first]
    lines = [f"{verb(early, 'jump')} the bell!"] if early else []
    why = ["The first slam only makes the others choose. The totals say who fires first"]
    if first:
        lines.append(f"{first} draws first.")
    if others:
        together = first is None and len(others) > 1
        lines.append(f"{verb(others, 'draw')}{' together' if together else ' too' if first else ''}.")
    if waiting:
        lines.append(f"{verb(waiting, 'wait')}.")
        why.append("Whoever waits fires after the countdown, and takes aim if not yet hit")
    if early:
        why.append("A false start counts as waiting, with the same dice and no aiming")
    yield Event("draw", " ".join(lines), {**race, "waiting": waiting}, tuple(why))


def totals(sums: list[tuple[Shooter, int, int]], first: str | None) -> Iterator[Event]:
    rows: list[dict[str, Any]] = []
    why = []
    for shooter, die, bonus in sorted(sums, key=lambda row: -(row[0].total or 0)):
        name, quick_draw, total = shooter.name, shooter.quick_draw, shooter.total
        rows.append({"name": name, "quick_draw": quick_draw, "die": die, "bonus": bonus, "total": total})
        source = "the draw die" if shooter.plan.fan else "the units die"
        bell = f" + {bonus} for being first on the bell" if bonus else ""
        why.append(f"{name}: Quick Draw {quick_draw} + {die} on {source}{bell} = {total}")
        why.append(f"{name}'s Quick Draw: {quick_draw_working(shooter)}")
    leaders = [row["name"] for row in rows if row["total"] == rows[0]["total"]]
    text = ", ".join(f"{row['name']} {row['total']}" for row in rows) + "."
    if len(leaders) > 1:
        text += f" {listed(leaders)} clear leather together."
    elif len(rows) > 1:
        text += (
            f" {leaders[0]} clears leather first{' after all' if first not in (None, leaders[0]) else ''}."
        )
    else:
        text = f"{leaders[0]} clears leather on {rows[0]['total']}."
    yield Event("totals", text, {"totals": rows, "leaders": leaders}, tuple(why))


def record(shot: Shot) -> dict[str, Any]:
    """A shot as results and scenario answers give it."""
    return {
        "by": shot.by.name,
        "at": None if shot.result == "wasted" else shot.at,
        "count": shot.count,
        "chance": shot.chance and shot.chance.percent,
        "result": shot.result,
        "damage": shot.damage,
        "phase": shot.phase,
        "number": shot.number,
        "roll": shot.roll,
        "fanned": bool(shot.by.plan.fan),
        "aimed": shot.aimed,
    }


def shots(fired: list[Shot], settings: HouseRules) -> Iterator[Event]:
    crossfire = len({shot.by for shot in fired}) > 1
    for index, shot in enumerate(fired):
        plan = shot.by.plan
        fires = "fires a burst" if plan.burst else "fires both barrels" if plan.barrels > 1 else "fires"
        fires = "fans a shot" if plan.fan else f"takes aim, {fires}" if shot.aimed else fires
        text = _RESULTS[str(shot.result)].format(by=shot.by.name, at=shot.at, fires=fires)
        if cut_short := shot.phase == "waiters" and plan.shots > 1:
            text += f" Waiting leaves time for one shot, not {spelt(plan.shots)}."
        if index and shot.by is not fired[index - 1].by:
            text = f"At the same instant, {text}"
        elif not index and shot.count is not None:
            text = f"On {shot.count}, {text}"
        data = record(shot) | {"needs": _needs(shot), "simultaneous": crossfire, "cut_short": cut_short}
        del data["damage"]  # It has yet to be thrown.
        yield Event("shot", text, data, (_timing(shot), *verdict(shot, settings)))


def _needs(shot: Shot) -> int | None:
    if shot.chance is None:
        return None
    return fan_limit(shot.chance.percent) if shot.by.plan.fan else min(shot.chance.percent, 99)


def _timing(shot: Shot) -> str:
    name, total = shot.by.name, shot.by.total
    if shot.phase == "single":
        return "A single shot, outside a showdown"
    if total is None:
        return f"Waiters fire after the countdown, highest Quick Draw first: {name} has {shot.by.quick_draw}"
    if shot.phase == "third shots":
        return f"Third shots come last, highest total first: {name} has {total}"
    if shot.count == total:
        return f"Due on {name}'s total, {total}"
    if shot.by.plan.fan:
        spacing = order.fan_spacing(shot.by, total)
        return f"A fan at several targets is spaced by {total} // {shot.by.plan.fan}, at least 1: {spacing}"
    return f"A second shot comes on half of {total}, rounded up, and after the first: {shot.count}"


def verdict(shot: Shot, settings: HouseRules) -> Iterator[str]:
    """Why the dice gave this result."""
    if shot.chance is None:
        yield "A wounded fanner hits nothing, and wastes half the remaining shots, rounded up"
        return
    yield from shot.chance.why
    if shot.by.plan.fan:
        ten = f"0, which counts as {'zero' if settings.fan_zero_hits else 'ten'},"
        yield f"Threw {ten if shot.roll == 10 else shot.roll} and needed {_needs(shot)} or less"
    else:
        yield f"Rolled {shot.roll} and needed {_needs(shot)} or less"
    if shot.cold_roll:
        yield f"With its units, the die stands for {shot.cold_roll}"
    if shot.result == "impale":
        yield f"{impale_limit(shot.chance.percent)} or less impales, for the damage twice over"
    if shot.cold_roll or shot.result in ("dud", "jam", "ruined", "iced"):
        yield malfunction_working(shot.by)
    if shot.d6:
        yield f"Threw {shot.d6} for the cold: 1 or 2 can crack a barrel, and 3 or 4 ices a damp gun"
    elif shot.result == "ruined":
        yield "In the cold, a malfunction ruins a gun that was not warmed"


def held(shot: Shot) -> Iterator[Event]:
    text = f"{shot.by.name} holds a shot: {shot.at} is already down."
    yield _unfired(shot, text, "A shot at a target who is out uses no roll and no cartridge")


def third_shot_lost(shot: Shot) -> Iterator[Event]:
    text = f"{shot.by.name} never gets the third shot off."
    yield _unfired(shot, text, "A hit from an aimed shot costs a fighter the third shot")


def _unfired(shot: Shot, text: str, why: str) -> Event:
    data = {
        key: value for key, value in record(shot).items() if key in ("by", "at", "count", "phase", "number")
    }
    return Event("held", text, data, (why,))


def damage(hits: list[Shot]) -> Iterator[Event]:
    for shot in hits:
        dice = shot.chance and shot.chance.damage
        parts = " + ".join(map(str, shot.thrown))
        why = [f"{dice} came to {parts}" + (f" = {sum(shot.thrown)}" if len(shot.thrown) > 1 else "")]
        if shot.armour:
            why.append(f"{shot.at}'s armour stops {shot.armour} of each wound, which leaves {shot.damage}")
        if shot.by.plan.burst:
            why.insert(0, f"{shot.hits} of the burst of {shot.by.plan.burst} hit")
        data = record(shot) | {"hits": shot.hits}
        yield Event("damage", f"That is {shot.damage} damage to {shot.at}.", data, tuple(why))


def wound(shooter: Shooter, taken: int) -> Iterator[Event]:
    twice, siz = f"Twice this round's {shooter.damage_taken} damage", shooter.sheet.siz
    reason = {
        "dead": "0 hit points or fewer is death",
        "unconscious": "With 1 or 2 hit points a fighter is unconscious",
        "dropped": f"{twice} is more than SIZ {siz}",
        "wounded": f"{twice} is not more than SIZ {siz}: {shooter.name} fights on at half chance",
    }[shooter.state]
    yield Event(
        "wound",
        _STATES[shooter.state].format(name=shooter.name),
        {"name": shooter.name, "damage": taken, **standing(shooter)},
        (f"Hit points: {shooter.hp + taken} − {taken} = {shooter.hp}", reason),
    )


def shock(shooter: Shooter, roll: int, needed: int) -> Iterator[Event]:
    yield Event(
        "shock",
        f"{shooter.name} {'passes out from the shock' if shooter.out else 'stays upright'}.",
        {"name": shooter.name, "roll": roll, "needs": needed, **standing(shooter)},
        (
            f"One wound took half {shooter.name}'s hit points or more",
            f"Rolled {roll} against CON × 5, which is {needed}",
        ),
    )


def standing(shooter: Shooter) -> dict[str, Any]:
    return {"hp": shooter.hp, "max_hp": shooter.max_hp, "state": shooter.state, "out": shooter.out}
