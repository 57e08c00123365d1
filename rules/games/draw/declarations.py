"""What each fighter may declare for the next round, whom they aim at, and how they are asked."""

from collections import Counter
from collections.abc import Mapping

from rules.games.asks import Choice, Field, Option
from rules.games.draw import changes, throws
from rules.games.draw.chance import Ground
from rules.games.draw.narration import intent
from rules.games.draw.setup import FURTHEST_YARDS, LONGEST_BURST, Declaration, objection
from rules.games.draw.shooter import Shooter
from rules.games.game import Script, ask
from rules.games.kit import buttons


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
    """The legal plan nearest to the last: the same again, or as many shots of it as are left."""
    plans, last = legal_plans(shooter), shooter.plan
    for way in ("fan", "burst", "barrels", "shots"):
        for many in range(getattr(last, way), 0, -1):
            if f"{way}{many}" in plans:
                return f"{way}{many}"
    return next(iter(plans))


def aimed_at(plan: Declaration, targets: tuple[str, ...]) -> Declaration:
    return plan.model_copy(update={"targets": targets})


def plan_labels(shooter: Shooter) -> dict[str, str]:
    return {name: intent(plan).capitalize() for name, plan in legal_plans(shooter).items()}


def spread_targets(shooters: list[Shooter]) -> None:
    """Keeps the targets who still stand. A fighter left with none takes the enemy whom fewest aim at."""
    standing = {shooter.name: shooter for shooter in shooters if not shooter.out}
    kept = {it: [name for name in it.plan.targets if name in standing] for it in standing.values()}
    aimed_by = Counter(name for names in kept.values() for name in set(names))
    for shooter, names in kept.items():
        if not names:
            enemies = (other for other in standing.values() if other.side != shooter.side)
            # Between equals, whoever aims at this fighter; and then the first in the set-up.
            names.append(min(enemies, key=lambda it: (aimed_by[it.name], shooter.name not in kept[it])).name)
            aimed_by[names[0]] += 1
        targets = tuple(name if name in standing else names[0] for name in shooter.plan.targets)
        shooter.plan = aimed_at(shooter.plan, targets or (names[0],))


def declare_again(shooter: Shooter) -> None:
    shooter.plan = aimed_at(legal_plans(shooter)[carry_on(shooter)], shooter.plan.targets)


def distance_field(ground: Ground) -> Field:
    return Field("distance_yards", "Distance in yards", round(ground.distance_yards), high=FURTHEST_YARDS)


def ask_each(number: int, shooters: list[Shooter], ground: Ground) -> Script[None]:
    """Asks everyone who stands, all at once, for their declaration for round `number`."""
    standing = [shooter for shooter in shooters if not shooter.out]
    yield from throws.together([_declare(number, shooter, standing) for shooter in standing])
    ground.forget()


def _declare(number: int, shooter: Shooter, standing: list[Shooter]) -> Script[None]:
    enemies = {other.name: other.name for other in standing if other.side != shooter.side}
    enemies |= {name: name for name in shooter.plan.targets}
    spares = {f"gun{n}": spare for n, spare in enumerate(shooter.sheet.spare_guns, 1)}
    swaps = {name: f"Change to the {spare.gun.name}" for name, spare in spares.items()}
    key, label = throws.key(f"r{number}", shooter), f"Declare for round {number}"
    answer = yield from ask(Choice(f"{key}.declare", shooter.name, label, _fields(shooter, enemies, swaps)))
    if answer["plan"] in spares:
        yield changes.change_gun(shooter, spares[answer["plan"]], "")
        shooter.plan = aimed_at(shooter.plan, (answer.get("target", shooter.plan.target(1)),))
        answer = yield from ask(
            Choice(f"{key}.redeclare", shooter.name, label, _fields(shooter, enemies, {}))
        )
    if answer["plan"] in changes.LEAVING:
        yield changes.leave(shooter, answer["plan"], "")
        return
    plan, last = legal_plans(shooter)[answer["plan"]], shooter.plan
    targets = [answer.get("target", last.target(1))]
    if len(enemies) > 1 and plan.shots_declared > 1:
        same = targets[0] == last.target(1)
        fields = tuple(
            buttons(f"shot{n}", f"Shot {n}", enemies, last.target(n) if same else targets[0])
            for n in range(2, plan.shots_declared + 1)
        )
        later = yield from ask(Choice(f"{key}.targets", shooter.name, "Aim the other shots", fields))
        targets += (later[field.name] for field in fields)
    shooter.plan = aimed_at(plan, tuple(targets))


def _fields(shooter: Shooter, enemies: Mapping[str, str], swaps: Mapping[str, str]) -> tuple[Field, ...]:
    firing = {name for name, plan in legal_plans(shooter).items() if plan.shots_declared}
    aims = len(enemies) > 1 and "shots1" in firing
    options = tuple(
        Option(name, label, ("target",) if aims and name not in firing else ())
        for name, label in {**plan_labels(shooter), **swaps, **changes.LEAVING}.items()
    )
    plan = Field("plan", "Plan", carry_on(shooter), options)
    return (plan, buttons("target", "Target", enemies, shooter.plan.target(1))) if aims else (plan,)
