"""Links are signed, not stored. Each signs a count of its renewals, so adding one to that ends it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from pydantic import Field

from rules.store.database import Transaction
from rules.store.documents import Collection
from rules.validation import Strict


class TableLinks(Strict):
    """How often each of a table's links has been replaced, and whose each seat's link is."""

    renewals: dict[str, int] = Field(default_factory=dict)  # By subject.
    sitters: dict[str, str] = Field(default_factory=dict)  # Who last sat in each seat.
    occasion: str | None = None  # Changes with the event, and when walk-up is switched on or off.

    def knows(self, sitters: Mapping[str, str], occasion: str) -> bool:
        return occasion == self.occasion and sitters.items() <= self.sitters.items()

    def vacated(self, sitters: Mapping[str, str], occasion: str, passes: Iterable[str]) -> set[str]:
        """The seats whose player has gone. `passes` are the seats for which some phone has a session."""
        if self.occasion not in (None, occasion):
            return {*self.sitters, *passes}
        return {seat for seat, name in sitters.items() if self.sitters.get(seat, name) != name}


LINKS = Collection("links", TableLinks, "the links of {name}")
EVERY_TABLE = "_all"  # For a link that names no table. No table can have this name.
_REVOKED = re.compile(r"link (?P<table>\S+) (?P<subject>.+) (?P<renewals>[0-9]+);")


def end_links(transaction: Transaction, table: str, subjects: Iterable[str]) -> TableLinks:
    """Returns the table's links as they then are."""
    before = LINKS.within(transaction).get(table, TableLinks()).renewals
    counts = {subject: before.get(subject, 0) + 1 for subject in subjects}
    transaction.revoked += (f"link {table} {subject} {count};" for subject, count in counts.items())
    return _raise_counts(transaction, table, counts)


def end_revoked_links(transaction: Transaction, revoked: Iterable[str]) -> None:
    """For a restored journal, whose counts have fallen behind."""
    tables: dict[str, dict[str, int]] = defaultdict(dict)
    for link in filter(None, map(_REVOKED.fullmatch, revoked)):
        counts = tables[link["table"]]
        counts[link["subject"]] = max(int(link["renewals"]), counts.get(link["subject"], 0))
    for table, counts in tables.items():
        _raise_counts(transaction, table, counts)


def _raise_counts(transaction: Transaction, table: str, counts: Mapping[str, int]) -> TableLinks:
    stored = LINKS.within(transaction)
    links = stored.get(table, TableLinks())
    stored[table] = links = links.model_copy(update={"renewals": Counter(links.renewals) | Counter(counts)})
    return links
