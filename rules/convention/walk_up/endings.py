"""Why somebody's turn or place ended, so that their phone can say."""

from typing import Literal

from pydantic import BaseModel

from rules.convention.decisions import Decisions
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
    "walkover": "{rival} did not play, so you go through.",
    "forfeit": "You missed your match, so {rival} goes through.",
    "undecided": "Your match with {rival} has no result. Go and see the organiser.",
}


class Ending(BaseModel):
    """It is kept as a reason, since the rival's name may yet be hidden."""

    reason: Reason
    rival: Person | None = None  # None for the referee's own fighter.

    def words(self, who: str, decisions: Decisions) -> str | None:
        """What the table made of a match is no longer said once the organiser has decided otherwise."""
        shown = decisions.people.shown
        if self.rival and self.reason in ("walkover", "forfeit", "undecided"):
            pair = {who, self.rival.who}
            match = next((it for it in decisions.matches.values() if set(it.pair) == pair), None)
            if match is None or match.due:
                return None
            if match.overruled and match.winner:
                return f"The organiser has sent {shown(match.winner).name} through."
        return WORDS[self.reason].format(rival=shown(self.rival).name if self.rival else "the referee")
