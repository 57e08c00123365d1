"""Watches one deck: says whether a cup is on it, and reads the dice once they are still."""

import math
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from vision import motion
from vision.agreement import agree, unanimous
from vision.bare_deck import BareDeck, dice_under
from vision.cameras.camera import Exposure
from vision.dice import Cover, Deck, Die, Frame

LIFTED_FOR = 0.2
"""A cup that is gone for fewer seconds has only bounced."""

_STILL_FOR = 0.055  # Three frames at 30 a second, with room for jitter.
_SURVEY_AFTER_MOTION = 0.15
_SURVEY_EVERY = 0.5
_SURVEY_IN_DOUBT_EVERY = 0.12
_CLEAR_SURVEY = 0.9
_RESTLESS_AFTER = 0.6
_RESTLESS_READ_EVERY = 0.09
_BREAK_IN_FRAMES = 0.5
_LEARN_AFTER = 0.6


class DeckReader(Protocol):
    def survey(self, frame: Frame, /) -> Deck: ...

    def read(self, frame: Frame, /) -> list[Die]: ...

    def embed(self, frame: Frame, deck: Deck, die: Die, /) -> NDArray[np.float32]: ...


@dataclass(frozen=True, eq=False)
class Settled:
    """Dice at rest under the cup. Kept out of `repr`, so that no log shows them."""

    dice: tuple[Die, ...] = field(repr=False)
    cup: Deck = field(repr=False)
    frame: Frame = field(repr=False)
    since: float
    """No light from before this moment went into the reading."""


@dataclass(frozen=True)
class Observation:
    """What one frame showed, at some moment from `earliest` to `latest` on the monotonic clock."""

    earliest: float
    latest: float
    cover: Cover
    settled: Settled | None = None
    """The same object for as long as nothing under the cup moves."""
    clear: bool = True
    """The cover is beyond doubt. If it is not, a cup may be down although none was seen."""
    cup_shaped: bool = False
    """The reader saw no cup, yet something like one hides the ceiling. If it covers new dice, it is `cup`."""

    @property
    def cup(self) -> bool:
        return self.cover == "cup"


class DeckWatcher:
    """Feed it every frame of one camera, from one thread. It reads no clock."""

    def __init__(self, reader: DeckReader) -> None:
        self._reader = reader
        self._not_before = -math.inf
        self._deck = Deck("bare", 0.0)
        self._bare_deck = BareDeck(reader.read)
        self._learnt_from: Exposure | None = None
        self._mask: Frame | None = None
        self._anchor: Frame | None = None  # The first thumbnail of the present stillness.
        self._still_from = Exposure(np.zeros(0, np.uint8), -math.inf, -math.inf)
        self._fed_at = self._surveyed_at = self._restless_from = -math.inf
        self._reads: list[list[Die]] = []
        self._glimpses: list[tuple[Exposure, list[Die]]] = []
        self._settled: Settled | None = None

    def discard_before(self, slam: float) -> None:
        """No frame from before `slam` goes into any later reading. Safe to call from any thread."""
        self._not_before = slam

    def feed(self, exposure: Exposure) -> Observation:
        thumbnail = motion.thumbnail(exposure.frame)
        unbroken = exposure.latest - self._fed_at < _BREAK_IN_FRAMES
        self._fed_at = exposure.latest
        # Comparing with the start of the stillness, not with the last frame, catches a slow creep.
        moved = self._anchor is None or not unbroken or motion.moved(self._anchor, thumbnail, self._mask)
        cover = self._deck.cover
        long_still = not moved and exposure.latest - self._still_from.latest >= _LEARN_AFTER
        if long_still and self._learnt_from is not self._still_from:
            self._learnt_from = self._still_from
            moved = self._bare_deck.learn(exposure.frame, thumbnail, self._deck) and cover != "bare"
        if moved or self._survey_is_due(exposure.latest):
            self._survey(exposure, thumbnail)
        stale = self._oldest_in_use() < self._not_before
        if stale or not unbroken or self._deck.cover != cover or self._settled:
            self._restless_from, self._glimpses = exposure.latest, []
        if moved or stale or self._deck.cover != cover:
            self._anchor, self._reads, self._settled = thumbnail, [], None
            self._still_from = exposure
            if self._deck.cover == "cup":
                self._settled = self._read_restless(exposure)
        elif self._deck.cover == "cup" and not self._settled:
            self._settled = self._read_still(exposure)
        shaped = self._bare_deck.cup_shaped
        clear = self._deck.confidence >= _CLEAR_SURVEY and not shaped
        return Observation(exposure.earliest, exposure.latest, self._deck.cover, self._settled, clear, shaped)

    def _oldest_in_use(self) -> float:
        if self._settled:
            return self._settled.since
        return self._glimpses[0][0].earliest if self._glimpses else self._still_from.earliest

    def _survey_is_due(self, now: float) -> bool:
        if now - self._still_from.latest < _SURVEY_AFTER_MOTION:
            return True
        # A cup cannot leave without changing what is under it, but a hovering one can land very gently.
        every = _SURVEY_EVERY if self._deck.confidence >= _CLEAR_SURVEY else _SURVEY_IN_DOUBT_EVERY
        return self._deck.cover != "cup" and now - self._surveyed_at > every

    def _survey(self, exposure: Exposure, thumbnail: Frame) -> None:
        self._deck = self._bare_deck.correct(exposure.frame, thumbnail, self._reader.survey(exposure.frame))
        self._surveyed_at = exposure.latest
        self._mask = motion.cup_mask(exposure.frame, self._deck) if self._deck.cover == "cup" else None

    def _read_still(self, exposure: Exposure) -> Settled | None:
        """Two frames that agree are enough. If they differ, the one that began the stillness decides."""
        still_for = exposure.latest - self._still_from.latest
        if 2 * still_for < _STILL_FOR:
            return None
        self._reads = [*self._reads[-1:], self._read(exposure.frame)]
        if len(self._reads) < 2 or still_for < _STILL_FOR:
            return None
        # A die that spins on the spot can look the same from frame to frame.
        if still_for < _RESTLESS_AFTER and any(die.pose == "moving" for die in self._reads[-1]):
            return None
        reads = self._reads if unanimous(self._reads) else [self._read(self._still_from.frame), *self._reads]
        return self._settle(reads, exposure.frame, self._still_from.earliest)

    def _read_restless(self, exposure: Exposure) -> Settled | None:
        """Flicker or a see-through cup keeps the picture from ever being still. Then the reader decides."""
        due = self._glimpses[-1][0].latest + _RESTLESS_READ_EVERY if self._glimpses else -math.inf
        if exposure.latest < max(due, self._restless_from + _RESTLESS_AFTER):
            return None
        self._glimpses = [*self._glimpses[-2:], (exposure, self._read(exposure.frame))]
        reads = [dice for _, dice in self._glimpses]
        # Dice in a blur may not be found at all, so an empty cup proves nothing here.
        resting = reads[-1] and all(die.pose != "moving" for die in reads[-1])
        if len(reads) < 3 or not resting or not unanimous(reads, slack=0.1):
            return None
        return self._settle(reads, exposure.frame, self._glimpses[0][0].earliest)

    def _settle(self, reads: list[list[Die]], frame: Frame, since: float) -> Settled:
        dice = agree(reads)
        # A steady embedding is dear, so only a doubted die gets one, or a lone die, which may be in a lesson.
        steadied = (
            replace(die, embedding=self._reader.embed(frame, self._deck, die))
            if len(dice) == 1 or not die.sure
            else die
            for die in dice
        )
        return Settled(tuple(steadied), self._deck, frame, since)

    def _read(self, frame: Frame) -> list[Die]:
        return dice_under(self._deck, self._reader.read(frame))
