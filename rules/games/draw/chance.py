"""The chance to hit, in exact arithmetic, with the cause of each modifier."""

from functools import lru_cache
from math import ceil

from rules.games.draw.setup import HouseRules
from rules.games.draw.shooter import SIZE_PENALTY, Chance, Shooter
from rules.games.draw.weather import CLOTHING_PENALTY, WARP_PENALTY, exact

BURST_BONUS = 5


class Ground:
    """The distance between the fighters, and the chances that follow from it."""

    def __init__(self, distance_yards: float, settings: HouseRules) -> None:
        self.distance_yards = distance_yards
        self.settings = settings
        self._known: dict[tuple[object, ...], Chance] = {}

    def moved_to(self, whole_yards: int) -> "Ground":
        """A form holds whole yards. Left as it was, it must not round off a distance such as 4.5."""
        return self if whole_yards == round(self.distance_yards) else Ground(whole_yards, self.settings)

    def forget(self) -> None:
        """For when a fighter's gun or position has changed."""
        self._known.clear()

    def between(self, shooter: Shooter, target: Shooter | None = None) -> float:
        """The shooter's own range; failing that the target's; failing that the showdown's."""
        if shooter.sheet.distance_yards is not None:
            return shooter.sheet.distance_yards
        if target and target.sheet.distance_yards is not None:
            return target.sheet.distance_yards
        return self.distance_yards

    def chance(
        self, shooter: Shooter, target: Shooter | None = None, *, aimed: bool = False, clumsy: bool = True
    ) -> Chance:
        """`clumsy` is whether heavy clothing tells, as it always does in a showdown."""
        plan, yards = shooter.plan, self.between(shooter, target)
        case = (shooter.number, shooter.warps, shooter.state, plan.fan, plan.burst, yards, aimed, clumsy)
        if case not in self._known:
            self._known[case] = self._work_out(shooter, yards, aimed, clumsy)
        return self._known[case]

    def _work_out(self, shooter: Shooter, yards: float, aimed: bool, clumsy: bool) -> Chance:
        flat = flat_modifiers(shooter, clumsy)
        factors = [self._range_factor(shooter, yards, aimed)]  # Each is a number of halvings.
        if shooter.plan.fan:
            factors.append((1, "fanning"))
        if shooter.wounded:
            factors.append((1, "hit earlier this round"))
        skill = shooter.sheet.skill + sum(amount for amount, _ in flat)
        whole, left_over = divmod(2 * skill, 2 ** (1 + sum(halvings for halvings, _ in factors)))
        percent = max(1, whole + bool(left_over))
        rounding = " (never less than 1)" if skill <= 0 else " (rounded up)" if left_over else ""
        damage, reach = self._damage(shooter, yards)
        why = (
            f"Skill {shooter.sheet.skill}",
            *(f"{signed(amount)}: {cause}" for amount, cause in flat),
            *(f"×{_factor_text(halvings)}: {cause}" for halvings, cause in factors),
            f"Chance {percent}%{rounding}",
            *reach,
        )
        return Chance(percent, damage, why)

    def _range_factor(self, shooter: Shooter, yards: float, aimed: bool) -> tuple[int, str]:
        gun = shooter.sheet.gun
        point_blank_feet = shooter.sheet.dex * (2 if aimed else 1)
        if _feet(yards) <= point_blank_feet:
            return -1, f"point blank, within {point_blank_feet} feet{' when aimed' if aimed else ''}"
        if gun.shotgun:
            return 0, "a shotgun loses damage with range, not chance"
        percent = _range_percent(shooter)
        notes = [f"{shooter.chill.range_percent}% shorter in the cold"] if shooter.chill else []
        if aimed and self.settings.aim_doubles_range:
            percent *= 2
            notes.append("doubled by aiming")
        times, base = _ranges_away(yards, gun.range_yards, percent)
        within = "within" if times == 1 else f"within {times} times"
        cause = f"{yards:g} yards is {within} the base range of {base:g}"
        return times - 1, cause + (f" ({', '.join(notes)})" if notes else "")

    @staticmethod
    def _damage(shooter: Shooter, yards: float) -> tuple[str | None, tuple[str, ...]]:
        gun = shooter.sheet.gun
        if not gun.shotgun:
            return gun.damage, ()
        for band in gun.bands:
            times, limit = _ranges_away(yards, band.range_yards, _range_percent(shooter))
            if times <= 1:
                return band.damage, (f"The shot does {band.damage} up to {limit:g} yards",)
        return None, (f"The shot does nothing past {limit:g} yards",)


def flat_modifiers(shooter: Shooter, clumsy: bool) -> list[tuple[int, str]]:
    sheet, burst = shooter.sheet, shooter.plan.burst
    modifiers = []
    if burst:
        bonus = min(BURST_BONUS * burst, sheet.skill)
        modifiers.append((bonus, f"a burst of {burst}, at {BURST_BONUS} each up to double the skill"))
    if shooter.chill:
        modifiers.append(
            (-shooter.chill.skill, f"the cold, at {shooter.chill.degrees_c} °C".replace("-", "−"))
        )
    if clumsy and shooter.wrapped:
        modifiers.append((-CLOTHING_PENALTY, "heavy clothing"))
    if shooter.warps:
        modifiers.append((-WARP_PENALTY * shooter.warps, "a warped barrel"))
    if sheet.modifier:
        modifiers.append((sheet.modifier, sheet.modifier_reason or "the Keeper's modifier"))
    return modifiers


def impale_limit(percent: int) -> int:
    return max(1, percent // 5)


def fan_limit(percent: int) -> int:
    return min(9, percent // 10)


def succeeds(roll: int, percent: int) -> bool:
    return roll <= percent and roll != 100


def quick_draw_working(shooter: Shooter) -> str:
    sheet = shooter.sheet
    penalty = SIZE_PENALTY[sheet.gun.size]
    awkward = f" − {penalty} for a {'long gun' if sheet.gun.size == 'long' else 'Gatling'}" if penalty else ""
    return f"DEX {sheet.dex} + {sheet.skill // 10} for skill {sheet.skill}{awkward} = {shooter.quick_draw}"


def malfunction_working(shooter: Shooter) -> str:
    working = f"The gun malfunctions on {shooter.malfunction} or more"
    if shooter.chill is None:
        return working
    if not shooter.chill.malfunction:
        return f"{working}: winter oil keeps the cold out"
    return f"{working}: {shooter.sheet.gun.malfunction} − {shooter.chill.malfunction} for the cold"


def signed(amount: int) -> str:
    return f"{amount:+}".replace("-", "−")


def _range_percent(shooter: Shooter) -> int:
    return 100 - (shooter.chill.range_percent if shooter.chill else 0)


@lru_cache(maxsize=1024)
def _ranges_away(yards: float, range_yards: float, percent: int) -> tuple[int, float]:
    """How many times that share of a range it takes to reach, and the share in yards."""
    reach = exact(range_yards) * percent / 100
    return ceil(exact(yards) / reach), float(reach)


@lru_cache(maxsize=1024)
def _feet(yards: float) -> int:
    return ceil(exact(yards) * 3)


def _factor_text(halvings: int) -> str:
    if halvings >= 10:
        return f"½, {halvings} times"
    return {-1: "2", 0: "1", 1: "½", 2: "¼", 3: "⅛"}.get(halvings) or f"1/{2**halvings}"
