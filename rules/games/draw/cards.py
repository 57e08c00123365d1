"""How a fighter is shown: the numbers, each with its working."""

from collections.abc import Iterator

from rules.games.draw import weather
from rules.games.draw.chance import Ground, fan_limit, malfunction_working, quick_draw_working, signed
from rules.games.draw.narration import declared, yards
from rules.games.draw.setup import Weather
from rules.games.draw.shooter import Chance, Shooter
from rules.games.game import Card, Stat

TO_HIT = "Chance to hit"


def card(shooter: Shooter, stats: list[Stat]) -> Card:
    health = (shooter.hp, shooter.max_hp)
    stats = [*stats, *gun_stats(shooter)]
    gun = shooter.sheet.gun.name
    whose = {"character": shooter.character, "before": shooter.began} if shooter.character else {}
    return Card(
        shooter.name, gun, shooter.state, shooter.out, health, tuple(stats), shooter.lasting() | whose
    )


def showdown_stats(shooter: Shooter, target: Shooter | None, ground: Ground) -> list[Stat]:
    stats = [Stat("Quick Draw", str(shooter.quick_draw), (quick_draw_working(shooter),))]
    if shooter.total is not None:
        quick_draw = shooter.total - shooter.drawn  # With the gun that they held then.
        why = f"Quick Draw {quick_draw} + {shooter.drawn} in the draw"
        stats.append(Stat("Total", str(shooter.total), (why,)))
    if shooter.out:
        return stats
    chance, aimed = ground.chance(shooter, target), ground.chance(shooter, target, aimed=True)
    stats.append(_fan_stat(chance, ground) if shooter.plan.fan else chance_stat(chance))
    can_aim = shooter.total is None and shooter.may_aim and not shooter.wounded and not shooter.plan.fan
    if can_aim and (if_aimed := chance_stat(aimed, "If aimed")).value != stats[-1].value:
        stats.append(if_aimed)
    return [*stats, *_position(shooter), Stat("Declared", declared(shooter.plan))]


def _position(shooter: Shooter) -> Iterator[Stat]:
    sheet = shooter.sheet
    if sheet.distance_yards is not None:
        yield Stat(
            "Range", f"{sheet.distance_yards:g} yd", ("Also for shots back, from anyone with no own range",)
        )
    if sheet.modifier:
        yield Stat("Modifier", signed(sheet.modifier), tuple(filter(None, [sheet.modifier_reason])))
    if sheet.armour:
        yield Stat("Armour", str(sheet.armour), ("It comes off each wound",))


def chance_stat(chance: Chance, label: str = TO_HIT) -> Stat:
    """It gives the share of rolls that hit, as the shot will. The working ends in the rules' own figure."""
    if chance.percent < 100:
        return _share_stat(label, chance, chance.percent)
    return _share_stat(label, chance, 99, "A roll of 100 always misses")


def _fan_stat(chance: Chance, ground: Ground) -> Stat:
    limit, zero = fan_limit(chance.percent), ground.settings.fan_zero_hits
    words = f"Each fan die hits on {limit} or less{', and on 0' if zero else ''}"
    return _share_stat(TO_HIT, chance, 10 * (limit + zero), words)


def _share_stat(label: str, chance: Chance, percent: int, *more: str) -> Stat:
    return Stat(label, f"{percent}%" if chance.damage else "too far", chance.why + more)


def gun_stats(shooter: Shooter) -> list[Stat]:
    stats = [Stat("Loaded", f"{shooter.loaded} of {shooter.sheet.gun.holds}")]
    notes: list[str] = [shooter.condition] if shooter.condition != "ready" else []
    if shooter.chill:
        stats.append(Stat("Malfunction", f"{shooter.malfunction}+", (malfunction_working(shooter),)))
        if shooter.condition != "ruined":
            notes += ["warmed" if shooter.warmed else "cold", *["damp"] * shooter.damp]
    if shooter.warps:
        notes.append("warped")
    return [*stats, Stat("Gun", ", ".join(notes))] if notes else stats


def surroundings(ground: Ground, setup: Weather) -> tuple[Stat, ...]:
    distance = Stat("Distance", yards(ground))
    reading = weather.thermometer(setup)
    return (distance, Stat("Temperature", reading, weather.remarks(setup))) if reading else (distance,)
