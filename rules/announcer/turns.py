"""Which one screen makes the sound."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

from rules.wire.message import Message


class Rank(IntEnum):
    PLAYER = 0  # A stage inside a play page yields to a television.
    STAGE = 1
    KEEPER = 2


class Turn(Message):
    """Tells a screen whether it has the sound."""

    channel = "turn"

    yours: bool
    speak: bool  # False where the machine's own speaker does the talking.


@dataclass(frozen=True)
class SoundClaim:
    """A screen's wish to make the sound."""

    screen: str
    rank: Rank
    tell: Callable[[Message], None]


class SoundTurns:
    """The earliest claim of the highest rank holds it, so no spectator can silence the television."""

    def __init__(self, *, speak: bool) -> None:
        self._speak = speak
        self._claims: dict[str, SoundClaim] = {}

    @property
    def held(self) -> bool:
        return bool(self._claims)

    def claim(self, claim: SoundClaim) -> None:
        """A screen that reconnects keeps its place, even while its dead socket lingers."""
        before = self._holder()
        self._claims[claim.screen] = claim
        self._tell(claim, before)

    def release(self, claim: SoundClaim) -> None:
        if self._claims.get(claim.screen) is claim:
            del self._claims[claim.screen]
            self._tell(self._holder())

    def _holder(self) -> SoundClaim | None:
        return max(self._claims.values(), key=lambda claim: claim.rank, default=None)

    def _tell(self, *claims: SoundClaim | None) -> None:
        holder = self._holder()
        for claim in filter(None, claims):
            claim.tell(Turn(yours=claim is holder, speak=self._speak))
