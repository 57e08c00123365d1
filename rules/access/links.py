"""Links are signed, not stored. Each is ended by counting it on, which changes what is signed."""

from collections.abc import Iterable, Mapping
from typing import Self

from pydantic import Field

from rules.store.documents import Collection
from rules.validation import Strict


class TableLinks(Strict):
    """How often each of a table's links has been replaced, and whose each seat's link is."""

    renewals: dict[str, int] = Field(default_factory=dict)  # By subject.
    sitters: dict[str, str] = Field(default_factory=dict)  # Who last sat in each seat.
    occasion: str | None = None  # Changes with the event, and when walk-up is switched on or off.

    def renewed(self, subjects: Iterable[str]) -> Self:
        counts = {subject: self.renewals.get(subject, 0) + 1 for subject in subjects}
        return self.model_copy(update={"renewals": self.renewals | counts})

    def knows(self, sitters: Mapping[str, str], occasion: str) -> bool:
        return occasion == self.occasion and sitters.items() <= self.sitters.items()

    def vacated(self, sitters: Mapping[str, str], occasion: str, passes: Iterable[str]) -> set[str]:
        """The seats whose player has gone. `passes` are the seats for which some phone has a session."""
        if self.occasion not in (None, occasion):
            return {*self.sitters, *passes}
        return {seat for seat, name in sitters.items() if self.sitters.get(seat, name) != name}


LINKS = Collection("links", TableLinks, "the links of {name}")
EVERY_TABLE = "_all"  # For a link that names no table. No table can have this name.
