"""What happens to a gun when nobody is aiming it: loading, clearing, the cold, and going off by accident."""

from collections.abc import Sequence

from rules.games.asks import Choice, Field, Option, percentile
from rules.games.draw import narration, throws
from rules.games.draw.chance import succeeds
from rules.games.draw.setup import HouseRules
from rules.games.draw.shooter import Shooter
from rules.games.draw.weather import WARP_PENALTY
from rules.games.game import Event, Script, ask
from rules.games.kit import spelt

BYSTANDER = "bystander"
AVERAGE_LUCK = 50


def reload(shooter: Shooter) -> Event:
    added = shooter.reload()
    what = "a fresh magazine" if shooter.sheet.gun.takes_magazine else spelt(added)
    why = f"A round spent loading gives two cartridges or one magazine: {shooter.loaded} loaded now"
    return gun_event(shooter, "reloaded", f"{shooter.name} loads {what}.", why)


def clear_jam(turn: str, shooter: Shooter) -> Script[None]:
    throw = throws.percentile_throw(throws.key(turn, shooter, "clear"), shooter, "clearing the jam")
    roll = percentile((yield from ask(throw)))
    why = f"Rolled {roll} against skill {shooter.sheet.skill}"
    if succeeds(roll, shooter.sheet.skill):
        shooter.condition = "ready"
        yield gun_event(shooter, "cleared", f"{shooter.name} clears the jam.", why)
    else:
        yield gun_event(shooter, "still jammed", f"{shooter.name} cannot clear the jam.", why)


def feel_the_cold(shooter: Shooter, settings: HouseRules) -> Script[None]:
    change = shooter.feel_the_cold(settings.easing_shots)
    if change == "warped":
        why = f"A burst or a full load from a cold start: −{WARP_PENALTY * shooter.warps} in all from now on"
        yield gun_event(shooter, change, f"{shooter.name}'s barrel warps.", why)
    elif change == "warmed":
        why = f"{settings.easing_shots} single shots ease a cold gun in"
        yield gun_event(shooter, change, f"{shooter.name}'s gun has warmed up.", why)


def may_go_off(shooter: Shooter) -> bool:
    return bool(shooter.sheet.cut_guard and shooter.chill and shooter.loaded and shooter.condition == "ready")


def risk_accident(turn: str, shooter: Shooter, nearby: Sequence[Shooter]) -> Script[None]:
    """For a gun without its trigger guard, whose owner has fallen or holstered in haste."""
    name, damage_dice = shooter.name, shooter.sheet.gun.damage
    luck = AVERAGE_LUCK if shooter.sheet.luck is None else shooter.sheet.luck
    throw = throws.percentile_throw(throws.key(turn, shooter, "luck"), shooter, "Luck, with no trigger guard")
    roll = percentile((yield from ask(throw)))
    why = f"Rolled {roll} against Luck {luck}"
    if succeeds(roll, luck):
        yield gun_event(
            shooter, "held its fire", f"{name}'s gun has no trigger guard, but it stays quiet.", why
        )
        return
    shooter.loaded -= 1
    victim = None
    if nearby:
        people = {f"f{other.number}": other for other in nearby}
        options = (Option(BYSTANDER, "A bystander"), *(Option(k, one.name) for k, one in people.items()))
        field = Field("victim", "Who is hit", BYSTANDER, options)
        choice = Choice(throws.key(turn, shooter, "victim"), None, f"{name}'s gun goes off", (field,))
        victim = people.get((yield from ask(choice))["victim"])
    throw = throws.damage_throw(
        throws.key(turn, shooter, "stray", "damage"), shooter, "a stray shot", damage_dice
    )
    damage = throws.damage_done(damage_dice, (yield from ask(throw)))
    why_damage = [f"{damage_dice} came to {damage}"]
    if victim and victim.sheet.armour:
        damage = max(0, damage - victim.sheet.armour)
        why_damage.append(f"{victim.name}'s armour stops {victim.sheet.armour}")
    text = f"{name}'s gun goes off and hits {victim.name if victim else 'a bystander'} for {damage}."
    data = {"by": name, "at": victim.name if victim else None, "damage": damage}
    yield Event("accident", text, data, (why, *why_damage))
    if victim:
        victim.take(damage)
        yield from narration.wound(victim, damage)


def gun_event(shooter: Shooter, change: str, text: str, why: str) -> Event:
    data = {"name": shooter.name, "change": change, "loaded": shooter.loaded, "condition": shooter.condition}
    return Event("gun", text, data, (why,))
