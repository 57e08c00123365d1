"""One round of a showdown, from the facedown to the last shot."""

from collections.abc import Iterable, Iterator

from rules.games.asks import Choice, Field, Option, Race, RaceResult, percentile
from rules.games.draw import firing, narration, order, throws, upkeep
from rules.games.draw.chance import Ground, succeeds
from rules.games.draw.shooter import Shooter, Shot
from rules.games.game import Event, Script, ask

HOLD = "hold"


class Round:
    """Asks for the draw and the dice, and fires each shot in its turn."""

    def __init__(
        self, number: int, shooters: list[Shooter], ground: Ground, *, narrated: bool = True
    ) -> None:
        self.number = number
        self.turn = f"r{number}"
        self.shooters = shooters
        self.by_name = {shooter.name: shooter for shooter in shooters}
        self.ground = ground
        self.settings = ground.settings
        self.narrated = narrated  # The odds play thousands of rounds, and have no use for words.
        self.first: str | None = None
        self.shots: list[Shot] = []

    def play(self) -> Script[None]:
        present = [shooter for shooter in self.shooters if not shooter.out]
        drawing = [shooter for shooter in present if shooter.plan.doing == "draw"]
        for shooter in self.shooters:
            shooter.start_round()
        yield from self._tell(narration.lineup(self.number, present, self.ground))
        if drawing:
            yield from self._draw(drawing)
        for step in order.steps(drawing):
            yield from self._step(step)
        for shooter in present:
            yield from self._afterwards(shooter)

    def _tell(self, events: Iterator[Event]) -> Script[None] | tuple[()]:
        return (event for event in events) if self.narrated else ()

    def _draw(self, drawing: list[Shooter]) -> Script[None]:
        cups = {shooter: throws.cup(self.turn, shooter) for shooter in drawing}
        race: RaceResult
        race = yield from ask(Race(f"{self.turn}.draw", "The draw", tuple(cups.values()), self.settings.bell))
        self.first = race["first"]
        yield from self._tell(narration.draw(race, drawing))
        for shooter in drawing:
            shooter.may_aim = shooter.name not in race["false_starts"]
        slammers = [shooter for shooter in drawing if shooter.name in race["slammed"]]
        if not slammers:
            return
        revealed = yield tuple(cups[shooter] for shooter in slammers)
        sums = []
        for shooter, dice in zip(slammers, revealed, strict=True):
            shooter.cup = dice
            digit = (dice[0] if shooter.plan.fan else dice[1]) % 10
            added = digit or (10 if self.settings.draw_zero_is_ten else 0)
            bonus = self.settings.bell_bonus if self.settings.bell and shooter.name == self.first else 0
            shooter.drawn = added + bonus
            shooter.total = shooter.quick_draw + shooter.drawn
            sums.append((shooter, added, bonus))
        yield from self._tell(narration.totals(sums, self.first))

    def _step(self, step: order.Step) -> Script[None]:
        """Everybody fires as things stood before the step, and then all the wounds apply."""
        ready = [due for due in step if self._can_fire(due[0].by)]
        if not ready:
            return
        fired = [shot for shots in (yield from throws.together([*map(self._fire, ready)])) for shot in shots]
        self.shots += fired
        yield from self._tell(narration.shots(fired, self.settings))
        hits = [shot for shot in fired if shot.hits]
        if hits:
            yield from throws.together([firing.throw_damage(self.turn, shot) for shot in hits])
            yield from self._tell(narration.damage(hits))
            names = {shot.at for shot in hits}
            struck = [shooter for shooter in self.shooters if shooter.name in names]
            yield from throws.together([self._wound(shooter, hits) for shooter in struck])

    @staticmethod
    def _can_fire(shooter: Shooter) -> bool:
        return not shooter.out and shooter.condition == "ready" and not shooter.fan_wasted

    def _fire(self, due: list[Shot]) -> Script[list[Shot]]:
        """One fighter's part in a step. Returns the shots that left the gun."""
        shooter, first = due[0].by, due[0]
        if shooter.plan.fan and shooter.wounded:
            return self._waste_fan(first)
        if first.phase == "third shots" and shooter.hit_by_aimed_shot:
            yield from self._tell(narration.third_shot_lost(first))
            return []
        fired = []
        for shot in due:
            if self.by_name[shot.at].out and self.settings.repoint_held_shots:
                yield from self._repoint(shot)
            if self.by_name[shot.at].out:
                yield from self._tell(narration.held(shot))
                continue
            steady = shooter.may_aim and not shooter.plan.fan and not shooter.wounded
            shot.aimed = shot.phase == "waiters" and steady
            target = self.by_name[shot.at]
            shot.armour = target.sheet.armour
            chance = self.ground.chance(shooter, target, aimed=shot.aimed)
            yield from firing.fire(self.turn, shot, chance, self.settings)
            fired.append(shot)
            if shooter.condition != "ready":
                break
        return fired

    @staticmethod
    def _waste_fan(due: Shot) -> list[Shot]:
        shooter = due.by
        remaining = shooter.plan.fan - due.number + 1
        wasted = -(-remaining // 2)
        shooter.spend(wasted)
        shooter.fan_wasted = True
        numbers = range(due.number, due.number + wasted)
        return [Shot(shooter, number, due.at, due.phase, due.count, result="wasted") for number in numbers]

    def _repoint(self, shot: Shot) -> Script[None]:
        others = {f"f{other.number}": other for other in self._standing() if other is not shot.by}
        if all(other.side == shot.by.side for other in others.values()):
            return
        options = (Option(HOLD, "Hold it"), *(Option(value, other.name) for value, other in others.items()))
        field = Field("target", f"{shot.by.name}'s shot {shot.number}", HOLD, options)
        key = throws.key(self.turn, shot.by, f"shot{shot.number}", "target")
        answer = yield from ask(Choice(key, None, f"{shot.at} is already out", (field,)))
        shot.at = others[answer["target"]].name if answer["target"] != HOLD else shot.at

    def _wound(self, shooter: Shooter, hits: list[Shot]) -> Script[None]:
        mine = [shot for shot in hits if shot.at == shooter.name]
        hp_before, damage = shooter.hp, sum(shot.damage for shot in mine)
        shooter.take(damage)
        shooter.hit_by_aimed_shot |= any(shot.aimed for shot in mine)
        yield from self._tell(narration.wound(shooter, damage))
        if self.settings.shock_roll and not shooter.out:
            worst = max(mine, key=lambda shot: shot.worst_wound)
            if 2 * worst.worst_wound >= hp_before:
                yield from self._shock(shooter, worst)

    def _shock(self, shooter: Shooter, cause: Shot) -> Script[None]:
        key = throws.key(self.turn, shooter, f"f{cause.by.number}shot{cause.number}", "shock")
        roll = percentile(
            (yield from ask(throws.percentile_throw(key, shooter, "CON × 5, to stay conscious")))
        )
        needed = 5 * (shooter.sheet.con or 0)
        if not succeeds(roll, needed):
            shooter.fall("unconscious")
        yield from self._tell(narration.shock(shooter, roll, needed))

    def _afterwards(self, shooter: Shooter) -> Script[None]:
        if shooter.chill and shooter.fired:
            yield from upkeep.feel_the_cold(shooter, self.settings)
        if shooter.out:
            if upkeep.may_go_off(shooter):
                yield from upkeep.risk_accident(self.turn, shooter, list(self._standing()))
        elif shooter.plan.doing == "reload":
            yield upkeep.reload(shooter)
        elif shooter.plan.doing == "clear":
            yield from upkeep.clear_jam(self.turn, shooter)

    def _standing(self) -> Iterable[Shooter]:
        return (shooter for shooter in self.shooters if not shooter.out)
