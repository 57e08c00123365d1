"""Version 1 of the rules, by which the duels that were stored under it replay.

The dropped stayed out, a fighter could start on 1 or 2 hit points, everybody aimed at the first enemy, and
the Keeper declared for all on one form.
"""

import re
from collections.abc import Mapping
from typing import Any

from rules.games.asks import Choice, Field
from rules.games.draw import declarations
from rules.games.draw.between_rounds import DROPPED, BetweenRounds
from rules.games.draw.setup import Fighter
from rules.games.draw.shooter import Shooter
from rules.games.game import Script, ask
from rules.games.kit import buttons


def declares_for_all(written: Any) -> bool:
    """Whether a scenario file's `rN.declare` is this version's one form, by name or in its order."""
    if isinstance(written, Mapping):
        return any(re.match(r"(?i)f\d+[_ -]", name) for name in written)
    return isinstance(written, list) and any(str(it).lower() not in DROPPED for it in written[1:])


class Version1BetweenRounds(BetweenRounds):
    """Overrides each thing that version 1 did otherwise."""

    def before_naming_a_winner(self, _number: int) -> Script[None]:
        yield from ()

    def _options(self, _step: int) -> dict[str, str]:
        return {"facedown": "A new facedown", "stop": "End the fight"}

    def _new_facedown(self, number: int) -> Script[None]:
        self.carry_on()
        standing = [shooter for shooter in self.shooters if not shooter.out]
        distance = declarations.distance_field(self.ground)
        forms = {shooter: _fields(shooter, standing) for shooter in standing}
        fields = (distance, *(field for form in forms.values() for field in form))
        answer = yield from ask(Choice(f"r{number}.declare", None, f"Declare for round {number}", fields))
        self.ground = self.ground.moved_to(answer[distance.name])
        for shooter, form in forms.items():
            plan, *targets = (answer[field.name] for field in form)
            legal = declarations.legal_plans(shooter)
            shooter.plan = declarations.aimed_at(legal[plan], tuple(targets) or shooter.plan.targets)

    def _starts_out(self, _fighter: Fighter) -> bool:
        return False

    def _aim(self) -> None:
        standing = {shooter.name: shooter for shooter in self.shooters if not shooter.out}
        for shooter in standing.values():
            kept = [name for name in shooter.plan.targets if name in standing]
            spare = (kept or [name for name, other in standing.items() if other.side != shooter.side])[0]
            targets = tuple(name if name in standing else spare for name in shooter.plan.targets)
            shooter.plan = declarations.aimed_at(shooter.plan, targets or (spare,))


def _fields(shooter: Shooter, standing: list[Shooter]) -> list[Field]:
    prefix, plans = f"f{shooter.number}", declarations.plan_labels(shooter)
    fields = [buttons(f"{prefix}_plan", shooter.name, plans, declarations.carry_on(shooter))]
    others = {other.name: other.name for other in standing if other is not shooter}
    most = max(plan.shots_declared for plan in declarations.legal_plans(shooter).values())
    for number in range(1, most + 1) if len(others) > 1 else ():
        label = f"{shooter.name}'s target" + (f" for shot {number}" if most > 1 else "")
        fields.append(buttons(f"{prefix}_target{number}", label, others, shooter.plan.target(number)))
    return fields
