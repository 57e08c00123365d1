"""The order of shots: the countdown, then the waiters, then third shots."""

from collections import defaultdict
from collections.abc import Iterator

from rules.games.draw.shooter import Phase, Shooter, Shot

_RANK: dict[Phase, int] = {"countdown": 0, "waiters": 1, "third shots": 2}

# Simultaneous shots, as one list for each fighter who has any.
Step = list[list[Shot]]


def steps(drawing: list[Shooter]) -> list[Step]:
    due: dict[tuple[int, int], dict[Shooter, list[Shot]]] = defaultdict(dict)
    for shooter in drawing:
        for number, (phase, score) in enumerate(_moments(shooter), 1):
            target = shooter.plan.target(number)
            shot = Shot(shooter, number, target, phase, score if phase == "countdown" else None)
            due[_RANK[phase], -score].setdefault(shooter, []).append(shot)
    return [list(due[moment].values()) for moment in sorted(due)]


def _moments(shooter: Shooter) -> Iterator[tuple[Phase, int]]:
    """For each shot, its phase and the score that ranks it there, highest first."""
    plan, total = shooter.plan, shooter.total
    if total is None:
        for _ in range(plan.fan or 1):
            yield "waiters", shooter.quick_draw
    elif plan.fan:
        spacing = fan_spacing(shooter, total)
        for earlier in range(plan.fan):
            yield "countdown", total - earlier * spacing
    else:
        yield "countdown", total
        if plan.shots >= 2:
            yield "countdown", min(-(-total // 2), total - 1)
        if plan.shots >= 3:
            yield "third shots", total


def fan_spacing(shooter: Shooter, total: int) -> int:
    plan = shooter.plan
    return max(1, total // plan.fan) if len(set(plan.targets[: plan.fan])) > 1 else 0
