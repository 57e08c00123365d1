"""Gets each throw its numbers: from a camera, from a person, or from the referee's own dice."""

import base64
import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from rules.games.asks import BadAnswerError, Race, Throw
from rules.games.rolls.names import HIDDEN_ROLL
from rules.referee import announcements
from rules.referee.hubs import Hubs
from rules.referee.writer import ConfirmedDice, DuelWriter, LearntKeys
from rules.store.entries import Revealed
from rules.store.journal import HIDDEN_PICTURE
from rules.wire.public import Player, Source
from rules.wire.seats import MAX_DICE_IN_CUP, Reveal, SeatReport, ShownDice

By = Literal["cup", "typing", "confirming", "referee"]
READABLE = frozenset({4, 6, 8, 10, 12, 20})
JPEG = b"\xff\xd8\xff"


def set_name(player: Player) -> str:
    return player.dice_set or player.name


@dataclass(frozen=True, slots=True)
class UnreadThrow:
    """A throw of real dice that no hub will read, so that a page's camera may."""

    ask: str
    throw: Throw
    player: Player
    due: bool
    racing: bool
    """Its dice are in a cup that has yet to be slammed in the running race."""


class Throws:
    """The throws of one duel: which are due, who answers each, and how."""

    def __init__(self, writer: DuelWriter, hubs: Hubs) -> None:
        self._writer = writer
        self._record = writer.record
        self._hubs = hubs
        self._unflagged: dict[str, Throw] = {}  # By asking, the throws that a camera has read.

    @property
    def due(self) -> list[Throw]:
        return [ask for ask in self._record.progress.open if isinstance(ask, Throw)]

    @property
    def cups(self) -> list[Throw]:
        """What went into the cups for the latest race and is still there, whether or not it is due."""
        progress = self._record.progress
        if progress.outcome is None:
            for ask in reversed(progress.answered + progress.open):
                if isinstance(ask, Race):
                    return [throw for throw in ask.throws if throw.key in self._record.askings]
        return []

    def player(self, throw: Throw) -> Player:
        return self._record.players.get(throw.who or "") or Player(name=throw.who or "", dice="rolled")

    def at_seats(self) -> dict[str, Throw]:
        """Each seat's one throw. A cup from the race comes first, since its dice may be under it."""
        wanted = self.cups + [throw for throw in self.due if throw.key in self._record.askings]
        seats: dict[str, Throw] = {}
        for throw in wanted:
            for seat in self.player(throw).seats:
                seats.setdefault(seat, throw)
        return seats

    def unread(self, racing: Collection[str]) -> list[UnreadThrow]:
        """Those that are due come first. `racing` names who has yet to slam."""
        askings, due = self._record.askings, self.due
        return [
            UnreadThrow(askings[throw.key], throw, self.player(throw), throw in due, throw.who in racing)
            for throw in dict.fromkeys(due + self.cups)
            if throw.key in askings and self.by(throw) == "typing"
        ]

    def rolled(self, throw: Throw) -> bool:
        player = self.player(throw)
        unseen = player.dice == "camera" and not player.shows_at
        return unseen or player.dice == "rolled" or any(die.sides not in player.owns for die in throw.dice)

    def readable(self, throw: Throw) -> bool:
        player = self.player(throw)
        report = self._reader_of(player)
        most = report.most_dice if report else MAX_DICE_IN_CUP
        fits = len(throw.dice) <= most and all(die.sides in READABLE for die in throw.dice)
        return fits and player.dice == "camera" and not self.rolled(throw)

    def revealed(self, throw: Throw) -> Revealed | None:
        return self._record.revealed.get(self._record.askings.get(throw.key, ""))

    def by(self, throw: Throw) -> By:
        player, revealed = self.player(throw), self.revealed(throw)
        if throw not in self.cups and self._spared(throw, player):
            return "referee"
        if self.rolled(throw) and not (revealed and revealed.dice):
            return "cup" if player.seat and not revealed else "referee"
        if revealed:
            return "confirming" if revealed.dice else "typing"
        report = self._reader_of(player)
        blind = report is not None and not report.reads_dice
        return "cup" if not blind and self.readable(throw) else "typing"

    def advance(self) -> bool:
        """Asks for what is due. Returns True if the referee has answered something."""
        for seat, throw in self.at_seats().items():
            report = self._hubs.report(seat)
            if report and report.dice == "spoilt" and report.ask == self._record.askings[throw.key]:
                self.again(throw, report.spoilt_by)
        if ours := [throw for throw in self.due if self.by(throw) == "referee"]:
            for throw in ours:
                self.roll(throw, "referee")
            return True
        for throw in self.due:
            if throw.key not in self._record.askings:
                self._writer.ask_afresh(throw)
                self._writer.tell(announcements.ask(throw))
        return False

    def again(self, throw: Throw, reason: str | None = None) -> None:
        self._writer.ask_afresh(throw)
        self._writer.tell(announcements.rethrow(throw, reason))

    def reveal(self, throw: Throw, seat: str, reveal: Reveal) -> None:
        """A seat's first word on a throw stands. A lifted cup says nothing of another seat's tray."""
        readable = self.readable(throw)
        if not self.revealed(throw) and (seat == self.player(throw).shows_at or not readable):
            self.show(throw, reveal if readable else reveal.model_copy(update={"dice": ()}))

    def show(self, throw: Throw, shown: ShownDice) -> None:
        """Answers the throw, or leaves it open with the best guess."""
        dice, values = shown.dice, [die.value for die in shown.dice]
        try:
            throw.check(values)
        except BadAnswerError:
            dice = ()  # Somebody will have to type them.
        doubted = any(die.doubt for die in dice)
        revealed = Revealed(
            ask=self._record.askings[throw.key],
            dice=dice,
            picture=self._keep(shown.picture),
            seen=shown.seen if doubted else None,
            pictured=shown.pictured if dice else (),
            teaches=shown.teaches if doubted else (),
        )
        self._writer.write(revealed)
        if dice and shown.changed:
            self._writer.tell(announcements.changed(throw))
        elif dice:
            self._unflagged[revealed.ask] = throw
        if doubted:
            self._writer.tell(announcements.doubt(throw))
        elif dice:
            self._give(throw, values, "camera")

    def flag_nudge(self, ask: str, seats: Collection[str]) -> None:
        """The camera of those seats saw dice move that it had shown. Their reading stands."""
        throw = self._unflagged.get(ask)
        if throw and any(seat in seats for seat in self.player(throw).seats):
            del self._unflagged[ask]
            if throw.key in self._record.answers or self._record.askings.get(throw.key) == ask:
                self._writer.tell(announcements.changed(throw))

    def type_in(self, throw: Throw, values: list[int]) -> None:
        revealed, player, lessons = self.revealed(throw), self.player(throw), self._writer.effects.lessons
        if revealed and revealed.seen is not None and (seat := player.shows_at):
            lessons.append(ConfirmedDice(self._record.id, seat, set_name(player), revealed.seen, values))
        for change in revealed.teaches if revealed else ():
            if values[change.place : change.place + 1] == [change.value]:
                lessons.append(LearntKeys(set_name(player), change.keys))
        self._give(throw, values, "confirmed" if revealed and revealed.dice else "typed")

    def roll(self, throw: Throw, source: Source) -> None:
        """Dice that the camera was sure of stand."""
        values = [self._writer.dice.choice(die.faces) for die in throw.dice]
        if revealed := self.revealed(throw):
            for place, (asked, die) in enumerate(zip(throw.dice, revealed.dice, strict=False)):
                if not die.doubt and die.value in asked.faces:
                    values[place] = die.value
        self._writer.tell(announcements.thrown(throw, self._writer.give(throw, values, source)))

    def _reader_of(self, player: Player) -> SeatReport | None:
        return self._hubs.report(seat) if (seat := player.shows_at) else None

    def _spared(self, throw: Throw, player: Player) -> bool:
        """Whether the referee rolls a follow-up without troubling its player."""
        if player.follow_ups == "rolled" or (player.dice != "rolled" and self.rolled(throw)):
            return True
        return player.dice != "typed" and any(
            cup.who == throw.who and cup not in self.due for cup in self.cups
        )

    def _give(self, throw: Throw, values: list[int], source: Source) -> None:
        revealed = self.revealed(throw)
        picture = revealed.picture if revealed else None
        undersides = [die.underside for die in revealed.dice] if revealed else []
        undersides = undersides if any(face is not None for face in undersides) else []
        pictured = revealed.pictured if revealed and len(revealed.pictured) > len(values) else ()
        answer = self._writer.give(
            throw, values, source, picture=picture, undersides=undersides, pictured=pictured
        )
        self._writer.tell(announcements.thrown(throw, answer))

    def _keep(self, picture: str | None) -> str | None:
        try:
            jpeg = base64.b64decode(picture or "", validate=True)
        except ValueError:
            return None
        if not jpeg.startswith(JPEG):
            return None
        if self._record.started.game == HIDDEN_ROLL:
            jpeg += HIDDEN_PICTURE
        name = hashlib.sha256(jpeg).hexdigest()[:24]
        self._writer.effects.pictures[name] = jpeg
        return name
