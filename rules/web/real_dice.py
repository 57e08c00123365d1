"""Answers a table's throws with what a page's camera saw: a photograph, or the frames of a tray."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from fastapi import HTTPException
from pydantic import BaseModel, JsonValue

from rules.errors import RulesError
from rules.games.asks import Throw
from rules.referee.commands import ShowDice
from rules.referee.service import Referee
from rules.referee.throws import READABLE, UnreadThrow, set_name
from rules.store.dice_sets import DICE_SETS
from rules.store.photographs import PHOTOGRAPHS, PhotographUse
from rules.store.store import Store
from rules.web.dice_reader import DiceReader, DiceWanted, DieInView, Half
from rules.wire.public import Asking, Duel, Player
from rules.wire.seats import MAX_DICE_READ, ReadDie

HALVES: tuple[Half, Half] = ("left", "right")
USED = "That picture has been used for another throw. Photograph these dice."


class PhotographResult(BaseModel):
    answered: bool
    guess: tuple[ReadDie, ...]
    """The dice as read. If any has a doubt, the throw stays open until they are confirmed."""


class TrayPlace(BaseModel):
    """One player's part of a tray."""

    who: str
    half: Half | None
    wanted: bool
    """A throw of theirs is being looked for."""
    read: bool
    """It has been read, and is not yet due."""
    hint: str | None


class TrayState(BaseModel):
    places: list[TrayPlace]
    dice: list[DieInView]
    advice: str | None


def legible(throw: Throw) -> bool:
    return len(throw.dice) <= MAX_DICE_READ and all(die.sides in READABLE for die in throw.dice)


class RealDice:
    """One table's photographs and browser trays. Who may send which is the routes' concern."""

    def __init__(self, referee: Referee, store: Store, reader: DiceReader | None) -> None:
        self._referee, self._store, self._reader = referee, store, reader
        self._busy: set[str] = set()

    async def take_photograph(
        self, ask: str, receive: Callable[[], Awaitable[bytes]], check: Callable[[Duel, Asking], None]
    ) -> PhotographResult:
        """`check` raises if the sender may not answer. It is asked again once the picture has been read."""
        duel, asking = self._referee.open_asking(ask)
        check(duel, asking)
        if (throw := asking.throw) is None or not legible(throw):
            raise RulesError(f"A photograph answers only a throw of up to {MAX_DICE_READ} ordinary dice.")
        with self._alone(ask) as reader:
            picture, use = await receive(), PhotographUse(duel=duel.id, key=throw.key)
            digest = await asyncio.to_thread(lambda: hashlib.sha256(picture).hexdigest())
            if await PHOTOGRAPHS.get(self._store, digest) not in (None, use):
                raise RulesError(USED)
            player = next((it for it in duel.players if it.name == throw.who), None)
            dice_set = await self._dice_set(player)
            shown = await reader.read_photograph(picture, DiceWanted(ask, throw.dice, dice_set))
            check(*self._referee.open_asking(ask))
            # Two throws may have been sent the same file at once.
            if await PHOTOGRAPHS.update(self._store, digest, lambda earlier: earlier or use) != use:
                raise RulesError(USED)
            await self._referee.command(ShowDice(ask=ask, shown=shown))
        return PhotographResult(answered=not any(die.doubt for die in shown.dice), guess=shown.dice)

    async def take_frame(self, seats: Sequence[str], receive: Callable[[], Awaitable[bytes]]) -> TrayState:
        """The tray serves those seats. If two of them have real dice, the first has its left half."""
        camera, duel = " ".join([self._referee.table, *sorted(seats)]), self._referee.state.duel
        # A frame counts only for what was wanted before it began to arrive.
        at, unread = self._referee.now(), self._unread(seats)
        players = [*(duel.players if duel else ()), *(it.player for it in unread)]
        names = {player.seat: player.name for player in players if player.dice != "rolled"}
        using = [seat for seat in seats if seat in names]
        halves: dict[str | None, Half] = dict(zip(using, HALVES, strict=True)) if len(using) == 2 else {}
        with self._alone(camera) as reader:
            wanted = [
                DiceWanted(
                    it.ask,
                    it.throw.dice,
                    await self._dice_set(it.player),
                    halves.get(it.player.seat),
                    it.racing,
                )
                for it in unread
            ]
            read = await reader.read_frame(camera, await receive(), at, wanted)
            for throw in self._unread(seats):
                if throw.due and throw.ask in read.shown:
                    with suppress(RulesError):  # An earlier one has ended the fight.
                        await self._referee.command(ShowDice(ask=throw.ask, shown=read.shown[throw.ask]))
            for ask in read.nudged:
                self._referee.flag_nudge(ask, seats)
        places = []
        for seat in using:
            ask = next((it.ask for it in self._unread([seat])), "")
            places.append(
                TrayPlace(
                    who=names[seat],
                    half=halves.get(seat),
                    wanted=bool(ask),
                    read=ask in read.shown,
                    hint=read.hints.get(ask),
                )
            )
        return TrayState(places=places, dice=read.dice, advice=read.advice)

    def _unread(self, seats: Sequence[str]) -> list[UnreadThrow]:
        return [it for it in self._referee.unread_throws if it.player.seat in seats and legible(it.throw)]

    async def _dice_set(self, player: Player | None) -> JsonValue:
        return await DICE_SETS.get(self._store, set_name(player)) if player else None

    @contextmanager
    def _alone(self, name: str) -> Iterator[DiceReader]:
        """One picture at a time for each throw and each camera, so that no sender can pile them up."""
        if self._reader is None:
            raise HTTPException(404, "This table reads no pictures. `slamcup play` and `slamcup table` do.")
        if name in self._busy:
            raise HTTPException(409, "The last picture is still being read. Try again in a moment.")
        self._busy.add(name)
        try:
            yield self._reader
        finally:
            self._busy.discard(name)
