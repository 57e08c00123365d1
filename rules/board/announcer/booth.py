"""All that the announcer needs for a server's tables: lines, pronunciations, music and the loudspeaker."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random

from rules.board.announcer import lines
from rules.board.announcer.cues import Announcer
from rules.board.announcer.floor import Floor
from rules.board.announcer.speaker import Speaker
from rules.board.feed import Feed
from rules.board.settings import BoardSettings
from rules.errors import RulesError
from rules.referee.journal import Journal
from rules.wire.message import Message
from rules.wire.public import Announcement

SAY_AS_SHELF = "say-as"
MUSIC = (".mp3", ".ogg", ".opus", ".m4a", ".flac", ".wav")


@dataclass(frozen=True)
class Booth:
    lines: tuple[lines.Line, ...]
    say_as: dict[str, str]
    music: tuple[Path, ...]
    speaker: Speaker | None


class Microphone:
    """One table's announcer."""

    def __init__(self, booth: Booth, feed: Feed, speaker: Speaker | None) -> None:
        self.announcer = Announcer(booth.lines, booth.say_as, Random())
        self.floor = Floor(speak=speaker is None)
        self._feed = feed
        self._speaker = speaker

    def hear(self, message: Message) -> None:
        if not isinstance(message, Announcement):
            return
        cue = self.announcer.cue(message)
        self._feed.publish(cue)
        if self._speaker:
            # A screen with its sound on fires the guns itself, in time with its picture.
            self._speaker.say(cue.model_copy(update={"sound": None}) if self.floor.held else cue)


@asynccontextmanager
async def open_booth(settings: BoardSettings, journal: Journal) -> AsyncIterator[Booth]:
    kept = await journal.all(SAY_AS_SHELF)
    booth = Booth(
        lines.load(settings.lines),
        settings.say_as | {name: str(sound) for name, sound in kept.items()},
        _tracks(settings.music.expanduser()) if settings.music else (),
        await asyncio.to_thread(Speaker.with_piper, settings.voice) if settings.voice else None,
    )
    try:
        yield booth
    finally:
        if booth.speaker:
            await booth.speaker.close()


def _tracks(folder: Path) -> tuple[Path, ...]:
    found = (path for path in folder.rglob("*") if path.suffix.lower() in MUSIC and path.is_file())
    tracks = tuple(sorted(path for path in found if not path.name.startswith(".")))
    if not tracks:
        raise RulesError(f"There is no music in {folder}. Give a folder that holds {', '.join(MUSIC)} files.")
    return tracks
