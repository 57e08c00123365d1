"""Stages one duel: cues the draws, stands in for the Keeper, and sets the findings beside the truth."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any

from hub.errors import HubError
from hub.sim.clock import true_time
from hub.sim.player import HOLD, SimPlayer, Thrown
from hub.sim.rig import SWING_S
from rules.errors import RulesError
from rules.games.asks import PERCENTILE, Race, Throw, percentile
from rules.referee.commands import Again, Answer, Command, Roll
from rules.wire.public import Asking, Duel, State

STUCK_AFTER_S = 60.0
WAITS = 0.3  # How often a fighter holds their cup.


@dataclass(frozen=True)
class Staging:
    """Spans are in seconds."""

    stare: tuple[float, float]
    gap: tuple[float, float]
    think: float
    waits: float = WAITS

    def draws(self, entrants: Sequence[str], rng: Random) -> dict[str, float]:
        """How long after the word each fighter slams. Short gaps are as likely as long ones, by ratio."""
        first, *rest = rng.sample(entrants, len(entrants))
        stare, (least, most) = SWING_S + rng.uniform(*self.stare), self.gap
        draws = {first: stare}
        for who in rest:
            gap = least and math.exp(rng.uniform(math.log(least), math.log(most)))
            draws[who] = HOLD if rng.random() < self.waits else stare + gap
        return draws


class Director:
    """It hears the table only through the states given to `run`, as any subscriber would."""

    def __init__(
        self,
        players: Mapping[str, SimPlayer],
        command: Callable[[Command], Awaitable[object]],
        staging: Staging,
        rng: Random,
    ) -> None:
        self._players = players
        self._command = command
        self._staging = staging
        self._rng = rng
        self._race: str | None = None  # The last one cued.
        self._answered: set[str] = set()
        self._first_throws: dict[str, Asking] = {}
        self._thrown: dict[str, Thrown] = {}
        self._cued: set[str] = set()
        self._drew: dict[str, float] = {}
        for who, player in players.items():
            player.luck = Random(rng.getrandbits(64))
            player.on_thrown = partial(self._note_throw, who)

    async def run(self, duel: str, states: asyncio.Queue[State]) -> dict[str, Any]:
        while True:
            try:
                async with asyncio.timeout(STUCK_AFTER_S):
                    state = await states.get()
            except TimeoutError:
                raise HubError("The table has gone quiet. Check that the broker is still running.") from None
            if state.duel and state.duel.id == duel:
                if state.duel.outcome:
                    return self._findings(state.duel) | {"truth": self._truth()}
                await self._keep(state.duel)

    def _cue(self, race: Race) -> None:
        draws = self._staging.draws(race.entrants, self._rng)
        self._cued, self._drew = {who for who, after in draws.items() if after != HOLD}, {}
        # Nobody can start before the slowest hand is free, or the gap would not be the one that was meant.
        start = max(true_time(), *(self._players[who].free_at for who in draws))
        for who, after in draws.items():
            self._players[who].cue(start + after)

    def _note_throw(self, who: str, ask: str, thrown: Thrown) -> None:
        self._thrown[ask] = thrown
        if who in self._cued:
            self._drew.setdefault(who, thrown.at)

    async def _keep(self, duel: Duel) -> None:
        for ask in duel.asks:
            if ask.race and ask.id != self._race and duel.phase == "facedown":
                if duel.bell_rung or not ask.race.bell:
                    self._race = ask.id
                    self._cue(ask.race)
            elif ask.throw and ask.throw.who and ask.by == "cup":
                first = self._first_throws.get(ask.throw.who, ask)
                if first.throw == ask.throw:
                    self._first_throws[ask.throw.who] = ask
            if ask.id not in self._answered and (command := self._ruling(ask, duel)):
                self._answered.add(ask.id)
                await asyncio.sleep(self._staging.think)
                with suppress(RulesError):  # The table has moved on meanwhile.
                    await self._command(command)

    def _ruling(self, ask: Asking, duel: Duel) -> Command | None:
        if ask.choice:
            return Answer(ask=ask.id, value={**ask.choice.defaults})
        if ask.race:
            return Again(ask=ask.id) if duel.phase == "stalled" else None
        if ask.by == "confirming" and ask.id in self._thrown:
            # The thrower looks at the dice and types them in. That never counts as the camera's finding.
            return Answer(ask=ask.id, value=list(self._thrown[ask.id].values))
        return None if ask.by == "cup" else Roll(ask=ask.id)

    def _findings(self, duel: Duel) -> dict[str, Any]:
        read = {answer.throw: answer.value for answer in duel.answers if answer.source == "camera"}
        return {
            "first": duel.verdict and duel.verdict.first,
            "gap_ms": duel.verdict and duel.verdict.gap_ms,
            "uncertainty_ms": duel.verdict and duel.verdict.uncertainty_ms,
            "dice": self._dice(lambda ask: read.get(ask.throw)),
        }

    def _truth(self) -> dict[str, Any]:
        order = sorted(self._drew, key=self._drew.__getitem__)
        gap = self._drew[order[1]] - self._drew[order[0]] if len(order) > 1 else None
        return {
            "first": order[0] if order and gap != 0 else None,
            "gap_ms": gap and round(gap * 1000, 3),
            "dice": self._dice(lambda ask: self._thrown[ask.id].values if ask.id in self._thrown else None),
        }

    def _dice(self, values_of: Callable[[Asking], list[int] | None]) -> dict[str, Any]:
        firsts = {who: self._first_throws.get(who) for who in self._players}
        return {who: ask and _shown(ask.throw, values_of(ask)) for who, ask in firsts.items()}


def _shown(throw: Throw | None, values: list[int] | None) -> int | list[int] | None:
    return percentile(values) if values and throw and throw.dice == PERCENTILE else values
