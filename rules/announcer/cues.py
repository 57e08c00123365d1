"""Chooses what is said for each announcement, once for every screen and speaker."""

from collections.abc import Mapping, Sequence
from random import Random

from rules.announcer.lines import Line, Pace, blanks_of, filled, fitting, pronounced
from rules.announcer.sounds import Sound
from rules.games.kit import listed
from rules.wire.message import Message
from rules.wire.public import Announcement


class Cue(Message):
    """What to show, say and play for one announcement."""

    channel = "cue"

    id: str  # Its announcement's. Empty for a sound check or a single roll, which is played as it comes.
    caption: str
    speech: str
    pace: Pace
    sound: Sound | None


class Announcer:
    """Turns announcements into cues, and avoids saying a thing the same way twice running."""

    def __init__(self, lines: Sequence[Line], say_as: Mapping[str, str], chance: Random) -> None:
        self._lines: dict[str, list[Line]] = {}  # By the kind of announcement.
        for line in lines:
            self._lines.setdefault(line.on, []).append(line)
        self._say_as = say_as
        self._chance = chance
        self._last_saying: dict[str, str] = {}
        self._last_text = ""

    def cue(self, told: Announcement) -> Cue:
        """Words, pace and sound each come from the first fitting line that has them."""
        lines = fitting(self._lines.get(told.kind, ()), told)
        blanks = blanks_of(told)
        sayings = next(filter(None, (line.sayable(blanks) for line in lines)), ["{text}"])
        fresh = [saying for saying in sayings if saying != self._last_saying.get(told.kind)]
        saying = self._last_saying[told.kind] = self._chance.choice(fresh or sayings)
        caption = filled(saying, blanks)
        echo = told.kind == "over" and told.text == self._last_text
        self._last_text = told.text
        return Cue(
            id=told.id,
            caption=caption,
            speech=pronounced(caption, self._say_as),
            pace="quiet" if echo else next((line.pace for line in lines if line.pace), "main"),
            sound=next((line.sound for line in lines if line.sound), None),
        )

    def sound_check(self, fighters: Sequence[str]) -> Cue:
        words = "Sound check." + (f" Can you hear me, {listed(fighters)}?" if fighters else " Howdy, folks.")
        return Cue(id="", caption=words, speech=pronounced(words, self._say_as), pace="now", sound="shot")
