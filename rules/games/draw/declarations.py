"""What each fighter may declare for the next round, and the Keeper's form for it."""

from rules.games.asks import Choice, Field, Option
from rules.games.draw.chance import Ground
from rules.games.draw.narration import intent
from rules.games.draw.setup import FURTHEST_YARDS, LONGEST_BURST, Declaration, objection
from rules.games.draw.shooter import Shooter
from rules.games.game import Script, ask


def legal_plans(shooter: Shooter) -> dict[str, Declaration]:
    """Without targets, under names such as `fan3`. The first is the one to fall back on."""
    sheet = shooter.sheet
    plans = {f"shots{n}": Declaration(shots=n) for n in range(1, sheet.gun.shots + 1)}
    plans |= {f"fan{n}": Declaration(fan=n) for n in range(2, sheet.dex // 4 + 1)}
    plans["barrels2"] = Declaration(barrels=2)
    if sheet.gun.action == "gatling":
        plans |= {f"burst{n}": Declaration(burst=n) for n in range(1, LONGEST_BURST + 1)}
    plans |= {doing: Declaration(doing=doing) for doing in ("clear", "reload", "nothing")}
    return {
        name: plan
        for name, plan in plans.items()
        if objection(plan, sheet, shooter.loaded, shooter.condition) is None
    }


def carry_on(shooter: Shooter) -> str:
    """The legal plan nearest to his last: the same again, or as many shots of it as he has left."""
    plans, last = legal_plans(shooter), shooter.plan
    for way in ("fan", "burst", "barrels", "shots"):
        for many in range(getattr(last, way), 0, -1):
            if f"{way}{many}" in plans:
                return f"{way}{many}"
    return next(iter(plans))


def live_targets(shooter: Shooter, shooters: list[Shooter]) -> tuple[str, ...]:
    """His last targets, with an enemy who still stands in the place of any who are out."""
    standing = {other.name: other for other in shooters if not other.out}
    kept = [name for name in shooter.plan.targets if name in standing]
    spare = kept[0] if kept else next(name for name, other in standing.items() if other.side != shooter.side)
    return tuple(name if name in standing else spare for name in shooter.plan.targets) or (spare,)


def aimed_at(plan: Declaration, targets: tuple[str, ...]) -> Declaration:
    return plan.model_copy(update={"targets": targets})


def declare_again(shooters: list[Shooter]) -> None:
    for shooter in shooters:
        if not shooter.out:
            shooter.plan = aimed_at(legal_plans(shooter)[carry_on(shooter)], live_targets(shooter, shooters))


def ask_keeper(number: int, shooters: list[Shooter], ground: Ground) -> Script[Ground]:
    """Takes every declaration for round `number`, and returns the ground that it is fought on."""
    declare_again(shooters)
    standing = [shooter for shooter in shooters if not shooter.out]
    distance = distance_field(ground)
    fields = [distance]
    for shooter in standing:
        fields += _fields(shooter, standing)
    answer = yield from ask(Choice(f"r{number}.declare", None, f"Declare for round {number}", tuple(fields)))
    for shooter in standing:
        prefix = f"f{shooter.number}"
        targets = tuple(answer[field.name] for field in fields if field.name.startswith(f"{prefix}_target"))
        shooter.plan = aimed_at(
            legal_plans(shooter)[answer[f"{prefix}_plan"]], targets or shooter.plan.targets
        )
    return ground.moved_to(answer[distance.name])


def distance_field(ground: Ground) -> Field:
    return Field("distance_yards", "Distance in yards", round(ground.distance_yards), high=FURTHEST_YARDS)


def _fields(shooter: Shooter, standing: list[Shooter]) -> list[Field]:
    plans, prefix = legal_plans(shooter), f"f{shooter.number}"
    options = tuple(Option(name, intent(plan).capitalize()) for name, plan in plans.items())
    fields = [Field(f"{prefix}_plan", shooter.name, carry_on(shooter), options)]
    others = tuple(Option(other.name, other.name) for other in standing if other is not shooter)
    most = max((plan.fan or plan.shots for plan in plans.values() if plan.doing == "draw"), default=0)
    for number in range(1, most + 1) if len(others) > 1 else ():
        label = f"{shooter.name}'s target" + (f" for shot {number}" if most > 1 else "")
        fields.append(Field(f"{prefix}_target{number}", label, shooter.plan.target(number), others))
    return fields
