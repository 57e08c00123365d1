"""Why somebody's turn or place ended, so that their phone can say."""

from typing import Literal

from pydantic import BaseModel

from rules.convention.people import People
from rules.wire.hall import Person

Reason = Literal[
    "won",
    "lost",
    "drawn",
    "idle",
    "rival_left",
    "cup_failed",
    "interrupted",
    "called_off",
    "no_cups",
    "removed",
    "moved",
    "new_event",
    "walkover",
    "forfeit",
    "undecided",
]

WORDS: dict[Reason, str] = {
    "won": "You beat {rival}!",
    "lost": "You lost to {rival}.",
    "drawn": "Neither you nor {rival} won.",
    "idle": "The table waited for you, and then moved on.",
    "rival_left": "{rival} stopped playing, so you keep your place.",
    "cup_failed": "A cup stopped working, so you keep your place.",
    "interrupted": "The Keeper needs the table, so you keep your place.",
    "called_off": "The Keeper called your duel off.",
    "no_cups": "This table's cups stopped working. Play on a phone, or try another table.",
    "removed": "The organiser took you out of the queue.",
    "moved": "You have moved to another table.",
    "new_event": "A new event has begun, with a new queue.",
    "walkover": "{rival} did not play, so you go through to the next round.",
    "forfeit": "You missed your match, so {rival} goes through.",
    "undecided": "Your match with {rival} has no result. Go and see the organiser.",
}


class Ending(BaseModel):
    """It is kept as a reason, since the rival's name may yet be hidden."""

    reason: Reason
    rival: Person | None = None  # None for the referee's own fighter.

    def words(self, people: People) -> str:
        return WORDS[self.reason].format(rival=people.shown(self.rival).name if self.rival else "the referee")
