"""The single rolls that run beside a table's duel. Each is played, and journalled, as a duel is."""

import logging
import math
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from pydantic import JsonValue

from rules.errors import RulesError
from rules.games.rolls.names import HIDDEN_ROLL
from rules.referee.commands import Abandon, DuelCommand
from rules.referee.hubs import Duty, Hub, Hubs
from rules.referee.live_duel import LOST, LiveDuel
from rules.referee.throws import UnreadThrow
from rules.referee.view import fingerprint, view
from rules.referee.writer import Effects
from rules.wire.public import Announcement, HiddenRolls, Player, Rolls, RollView
from rules.wire.seats import Reveal, Slam

# Both count hidden and public rolls apart, so that the one kind tells nothing of the other.
MOST_OPEN = 24
FINISHED_SHOWN = 12
REMARKS = ("rethrow", "changed", "mismatch")

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Held:
    live: LiveDuel
    seen_length: int  # Of its record, when it last changed.
    changed: float | None = None
    queued: bool = False
    remark: str | None = None
    fingerprint: object = None
    view: RollView | None = None

    @property
    def hidden(self) -> bool:
        return self.live.record.started.game == HIDDEN_ROLL

    @property
    def is_open(self) -> bool:
        return self.live.record.ended is None


class LiveRolls:
    """Every open roll, and the latest finished ones. A seat takes its rolls in the order asked."""

    def __init__(self, hubs: Hubs) -> None:
        self._hubs = hubs
        self._held: dict[str, _Held] = {}
        self._shown: dict[bool, object] = {}
        self._effects = Effects()

    def __contains__(self, roll: str | None) -> bool:
        return roll in self._held

    def __iter__(self) -> Iterator[LiveDuel]:
        return (held.live for held in self._held.values())

    @property
    def _open(self) -> list[_Held]:
        return [held for held in self._held.values() if held.is_open]

    @property
    def deadline(self) -> float:
        return min((held.live.deadline for held in self._open), default=math.inf)

    @property
    def players(self) -> list[Player]:
        return [player for held in self._held.values() for player in held.live.record.players.values()]

    def get(self, roll: str) -> LiveDuel | None:
        return self._held[roll].live if roll in self._held else None

    def asking(self, ask: str) -> str | None:
        """The roll that has this ask open."""
        return next((it.live.record.id for it in self._open if ask in it.live.record.askings.values()), None)

    def check_room(self, hidden: bool) -> None:
        if sum(held.hidden == hidden for held in self._open) >= MOST_OPEN:
            raise RulesError(f"{MOST_OPEN} rolls are waiting already. Finish or cancel some first.")

    def add(self, live: LiveDuel, now: float | None) -> None:
        """One that is taken up from the journal has no time."""
        self._held[live.record.id] = _Held(live, live.record.length, now)

    def hear(self, hub: Hub, event: Slam | Reveal, received: float) -> None:
        if roll := self.asking(event.ask):
            with self._guarded(self._held[roll]) as live:
                live.hear(hub, event, received)

    def obey(self, roll: str, command: DuelCommand | Abandon, now: float) -> None:
        with self._guarded(self._held[roll], refusing=True) as live:
            if isinstance(command, Abandon):
                live.abandon("Never mind.")
            else:
                live.obey(command, now)

    def postpone(self, seconds: float, now: float) -> None:
        for held in self._open:
            held.live.postpone(seconds, now)

    def advance(self, now: float) -> Effects:
        for roll, held in list(self._held.items()):
            if held.is_open or held.live.record.length != held.seen_length:
                with self._guarded(held) as live:
                    live.advance(now)
            if held.live.record.length != held.seen_length:
                held.seen_length, held.changed = held.live.record.length, now
            self._collect(held)
            if held.live.record.abandoned:
                self._held.pop(roll, None)
        for hidden in (False, True):
            finished = [held for held in self._held.values() if held.hidden == hidden and not held.is_open]
            for held in sorted(finished, key=lambda it: it.changed or -math.inf)[:-FINISHED_SHOWN]:
                del self._held[held.live.record.id]
        effects, self._effects = self._effects, Effects()
        return effects

    def duties(self, duel: Mapping[str, Duty], dice_sets: Mapping[str, JsonValue]) -> dict[str, Duty]:
        """The duel's, and the rolls' for those seats that it leaves free."""
        duties = dict(duel)
        for held in self._open:
            wanted = {seat: duty for seat, duty in held.live.duties(dice_sets).items() if duty.ask}
            held.queued = any(duties[seat].ask for seat in wanted if seat in duties)
            for seat, duty in () if held.queued else wanted.items():
                duties[seat] = duty.beside(duel.get(seat))
                if held.hidden and duty.ask:
                    self._hubs.conceal(duty.ask)
        return duties

    def unread_throws(self, busy: Collection[str]) -> list[UnreadThrow]:
        """One for each player, and none for those named as `busy`, whose dice are wanted for the duel."""
        first: dict[str, UnreadThrow] = {}
        for held in self._open:
            for throw in () if held.queued else held.live.unread_throws():
                first.setdefault(throw.player.name, throw)
        return [throw for name, throw in first.items() if name not in busy]

    def news(self, now: float) -> Iterator[Rolls | HiddenRolls]:
        """Each of the two lists, if it has changed."""
        for held in list(self._held.values()):
            with self._guarded(held):
                self._look_at(held)
        for hidden, kind in ((False, Rolls), (True, HiddenRolls)):
            listed = [held for held in self._held.values() if held.hidden == hidden]
            if (shown := [held.fingerprint for held in listed]) != self._shown.get(hidden):
                self._shown[hidden] = shown
                yield kind(now=now, rolls=tuple(held.view for held in listed if held.view))

    @staticmethod
    def _look_at(held: _Held) -> None:
        queued = held.queued and held.is_open
        if (looks := (fingerprint(held.live), queued)) != held.fingerprint:
            held.fingerprint = looks
            held.view = RollView(
                **dict(view(held.live)), changed=held.changed, queued=queued, remark=held.remark
            )

    def _collect(self, held: _Held) -> None:
        """Its announcements are only journalled, since whoever hears `announce` takes it for the duel's."""
        effects = held.live.writer.take()
        if said := [it for it in effects.public if isinstance(it, Announcement)]:
            held.remark = next((it.text for it in said if it.kind in REMARKS), None)
        effects.public.clear()
        self._effects.add(effects)

    @contextmanager
    def _guarded(self, held: _Held, refusing: bool = False) -> Iterator[LiveDuel]:
        """A fault in a roll calls off that roll, and never the duel."""
        try:
            yield held.live
        except Exception as fault:
            if refusing and isinstance(fault, RulesError):
                raise
            log.exception("A roll is called off")
            held.live.abandon(LOST)
            self._collect(held)
            self._held.pop(held.live.record.id, None)
            if refusing:
                raise RulesError(LOST) from None
