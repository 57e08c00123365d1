"""One pull of the trigger: what it hits, how it malfunctions, and the damage that it does."""

from rules.games.asks import percentile
from rules.games.draw import throws
from rules.games.draw.chance import fan_limit, impale_limit, succeeds
from rules.games.draw.setup import HouseRules
from rules.games.draw.shooter import Chance, Shot
from rules.games.game import Script, ask


def fire(turn: str, shot: Shot, chance: Chance, settings: HouseRules) -> Script[None]:
    """Gives the shot its result. It wounds nobody yet, since others may be firing at the same moment."""
    shooter = shot.by
    shot.chance = chance
    if shot.number > 1 and not shooter.plan.fan:
        dice = yield from ask(throws.attack(turn, shooter, shot.number))
    else:
        dice = shooter.cup = shooter.cup or (yield from ask(throws.cup(turn, shooter)))
    if shooter.plan.fan:
        shot.roll = roll = dice[shot.number]
        if shooter.chill and roll * 10 >= shooter.malfunction:
            (units,) = yield from ask(throws.fan_units(turn, shot))
            shot.cold_roll = (roll - 1) * 10 + units
        malfunctions = shot.cold_roll is not None and shot.cold_roll >= shooter.malfunction
        lands = (roll % 10 if settings.fan_zero_hits else roll) <= fan_limit(chance.percent)
        impales = False
    else:
        shot.roll = roll = percentile(dice)
        malfunctions = roll >= shooter.malfunction
        lands = succeeds(roll, chance.percent)
        impales = roll <= impale_limit(chance.percent) and not shooter.sheet.gun.shotgun
    # A burst that malfunctions stops at its first round.
    shooter.spend(1 if malfunctions and shooter.plan.burst else shooter.plan.cartridges_a_shot)
    if malfunctions:
        yield from _malfunction(turn, shot)
    elif lands and chance.damage is not None:
        shot.result = "impale" if impales else "hit"
        shot.hits = shooter.plan.barrels
    else:
        shot.result = "miss"


def _malfunction(turn: str, shot: Shot) -> Script[None]:
    shooter = shot.by
    cracks = shooter.chill is not None and shooter.chill.cracks
    ices = shooter.chill is not None and shooter.damp
    if shooter.warmed if cracks else ices:
        (shot.d6,) = yield from ask(throws.frost(turn, shot))
    if cracks and shot.d6 in (None, 1, 2):
        shot.result = shooter.condition = "ruined"
    elif ices and shot.d6 in (3, 4):
        shot.result = shooter.condition = "iced"
    elif shooter.sheet.gun.jams:
        shot.result, shooter.condition = "jam", "jammed"
    else:
        shot.result = "dud"


def throw_damage(turn: str, shot: Shot) -> Script[None]:
    """For a shot that has hit."""
    text = shot.chance.damage if shot.chance else None
    assert text is not None
    if shot.by.plan.burst > 1:
        (shot.hits,) = yield from ask(throws.burst_hits(turn, shot))
    answers = yield tuple(throws.damage(turn, shot, text))
    shot.thrown = tuple(throws.damage_done(text, dice) for dice in answers)
