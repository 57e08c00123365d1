"""Speaks through the machine's own loudspeaker, with Piper, so that a table needs no screen."""

import asyncio
import io
import logging
import shutil
import threading
import time
import wave
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from rules.announcer import sounds
from rules.announcer.cues import Cue
from rules.errors import RulesError

# To keep up with the table, a line that has waited this long is dropped, unless it is one of the last two.
STALE_S = 7.0

log = logging.getLogger(__name__)


class Speaker:
    """Says cues in turn, and drops those that would leave it behind the table."""

    def __init__(
        self, synthesise: Callable[[str], bytes], player: Sequence[str], stale_s: float = STALE_S
    ) -> None:
        """`synthesise` makes a WAV of some words, and the `player` command plays one from its input."""
        self._synthesise = synthesise
        self._player = player
        self._stale_s = stale_s
        self._waiting: list[tuple[float, Cue]] = []
        self._speaking: asyncio.Task[None] | None = None

    @classmethod
    def with_piper(cls, model: Path) -> Self:
        model = model.expanduser()
        for path in (model, Path(f"{model}.json")):
            if not path.is_file():
                raise RulesError(f"{path} is missing. A Piper voice is a .onnx file with its .onnx.json.")
        if not (aplay := shutil.which("aplay")):
            raise RulesError("The voice plays through aplay. Run: sudo apt-get install alsa-utils")
        return cls(_piper(model), (aplay, "-q", "-"))

    def say(self, cue: Cue) -> None:
        if cue.pace == "now":
            self.hush()
        if cue.pace == "aside" and self._speaking:
            return
        if cue.pace == "quiet":
            if not cue.sound:
                return
            cue = cue.model_copy(update={"speech": ""})
        self._waiting.append((time.monotonic(), cue))
        self._speaking = self._speaking or asyncio.create_task(self._speak())

    def hush(self) -> asyncio.Task[None] | None:
        """Gives the task that it stopped."""
        stopped, self._speaking, self._waiting = self._speaking, None, []
        if stopped:
            stopped.cancel()
        return stopped

    async def close(self) -> None:
        if stopped := self.hush():
            await asyncio.wait([stopped])

    async def _speak(self) -> None:
        while self._waiting:
            since, cue = self._waiting.pop(0)
            if time.monotonic() - since > self._stale_s and len(self._waiting) > 1:
                continue
            try:
                await self._perform(cue)
            except Exception:  # One bad line must not silence the rest.
                log.exception("The announcer could not speak")
        self._speaking = None

    async def _perform(self, cue: Cue) -> None:
        # The bell must not wait for Piper, so the words are made while the sound plays.
        async with asyncio.TaskGroup() as both:
            words = both.create_task(asyncio.to_thread(self._synthesise, cue.speech)) if cue.speech else None
            if cue.sound:
                await self._play(sounds.wav(cue.sound))
        if words:
            await self._play(words.result())

    async def _play(self, wav: bytes) -> None:
        pipe = asyncio.subprocess.PIPE
        player = await asyncio.create_subprocess_exec(*self._player, stdin=pipe, stderr=pipe)
        try:
            _, complaint = await player.communicate(wav)
        finally:
            with suppress(ProcessLookupError):
                player.kill()
            await player.wait()
        if player.returncode:
            log.warning("The loudspeaker is silent: %s", complaint.decode(errors="replace").strip()[-200:])


def _piper(model: Path) -> Callable[[str], bytes]:
    try:
        from piper import PiperVoice
    except ImportError:
        raise RulesError(
            "The `voice` setting needs Piper. Install it as docs/announcer.md shows, or remove the setting."
        ) from None
    try:
        voice = PiperVoice.load(model)
    except Exception as fault:  # noqa: BLE001 - onnxruntime's errors share no narrower base
        raise RulesError(f"{model} is not a Piper voice; download it again. ({fault})") from None
    one_at_a_time = threading.Lock()  # A line that was cut off may still be in the making.

    def synthesise(words: str) -> bytes:
        file = io.BytesIO()
        with one_at_a_time, wave.open(file, "wb") as writer:
            writer.setparams((1, 2, voice.config.sample_rate, 0, "NONE", ""))
            voice.synthesize_wav(words, writer, set_wav_format=False)
        return file.getvalue()

    return synthesise
