"""The sound effects by name.

They are files, since to work them out would hold up a duel. `python -m rules.announcer.synthesis` makes them.
"""

from pathlib import Path
from typing import Literal, get_args

Sound = Literal["shot", "ricochet", "click", "bell", "slam", "twang"]
SOUNDS: tuple[Sound, ...] = get_args(Sound)


def file_of(sound: Sound) -> Path:
    return Path(__file__).with_name("effects") / f"{sound}.wav"


def wav(sound: Sound) -> bytes:
    return file_of(sound).read_bytes()
