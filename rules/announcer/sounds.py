"""The sound effects by name."""

from functools import cache
from typing import Literal, get_args

Sound = Literal["shot", "ricochet", "click", "bell", "slam", "twang"]
SOUNDS: tuple[Sound, ...] = get_args(Sound)


@cache
def wav(sound: Sound) -> bytes:
    from rules.announcer import synthesis  # Here, since nothing else in a table's process needs numpy.

    return synthesis.as_wav(synthesis.RECIPES[sound]())
