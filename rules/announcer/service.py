"""All that the announcer needs for a server's tables: lines, pronunciations, music and the loudspeaker."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random

from rules.announcer import lines
from rules.announcer.cues import Announcer, Cue
from rules.announcer.roll_results import RollResults
from rules.announcer.settings import AnnouncerSettings
from rules.announcer.speaker import Speaker
from rules.announcer.turns import SoundTurns
from rules.errors import RulesError
from rules.store.documents import Collection
from rules.store.store import Store
from rules.wire.message import Message
from rules.wire.public import Announcement, Phase, Rolls, State

SAY_AS = Collection("say-as", str, "how to say {name}")
MUSIC = (".mp3", ".ogg", ".opus", ".m4a", ".flac", ".wav")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class AnnouncerSetup:
    lines: tuple[lines.Line, ...]
    say_as: dict[str, str]
    music: tuple[Path, ...]
    speaker: Speaker | None


class TableAnnouncer:
    """One table's announcer."""

    def __init__(
        self, announcer_setup: AnnouncerSetup, publish: Callable[[Message], None], speaker: Speaker | None
    ) -> None:
        self.cues = Announcer(announcer_setup.lines, announcer_setup.say_as, Random())
        self.turns = SoundTurns(speak=speaker is None)
        self._publish = publish
        self._speaker = speaker
        self._roll_results = RollResults()
        self._phase: Phase = "over"

    def hear(self, message: Message) -> None:
        if isinstance(message, Announcement):
            self._perform(self.cues.cue(message))
        elif isinstance(message, State):
            self._phase = message.duel.phase if message.duel else "over"
        elif isinstance(message, Rolls):
            for result in self._roll_results.new_in(message):
                self._perform_beside_the_duel(self.cues.cue(result))

    def _perform_beside_the_duel(self, cue: Cue) -> None:
        """A roll never cuts in on a duel, and is not heard in a facedown, where it could start a draw."""
        if self._phase == "over":
            self._perform(cue)
        elif self._phase not in ("facedown", "window") and cue.pace != "quiet":
            self._perform(cue.model_copy(update={"pace": "aside"}))

    def _perform(self, cue: Cue) -> None:
        self._publish(cue)
        if self._speaker:
            # A screen with its sound on fires the guns itself, in time with its picture.
            self._speaker.say(cue.model_copy(update={"sound": None}) if self.turns.held else cue)


@asynccontextmanager
async def open_announcer(settings: AnnouncerSettings, store: Store) -> AsyncIterator[AnnouncerSetup]:
    settings = _without_missing_files(settings)
    announcer_setup = AnnouncerSetup(
        lines.load(settings.lines),
        settings.say_as | await SAY_AS.all(store),
        _tracks(settings.music.expanduser()) if settings.music else (),
        await asyncio.to_thread(Speaker.with_piper, settings.voice) if settings.voice else None,
    )
    try:
        yield announcer_setup
    finally:
        if announcer_setup.speaker:
            await announcer_setup.speaker.close()


def _without_missing_files(settings: AnnouncerSettings) -> AnnouncerSettings:
    """A table that is restored on a new machine, or whose USB stick is out, plays on without them."""
    for key in ("lines", "music", "voice"):
        if (path := getattr(settings, key)) and not path.expanduser().exists():
            log.warning("The `%s` setting names %s, which is missing. The table goes without.", key, path)
            settings = settings.model_copy(update={key: None})
    return settings


def _tracks(folder: Path) -> tuple[Path, ...]:
    found = (path for path in folder.rglob("*") if path.suffix.lower() in MUSIC and path.is_file())
    tracks = tuple(sorted(path for path in found if not path.name.startswith(".")))
    if not tracks:
        raise RulesError(f"There is no music in {folder}. Give a folder that holds {', '.join(MUSIC)} files.")
    return tracks
