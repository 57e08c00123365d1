"""A whole collection held in memory, for one that is large and read often."""

from typing import Generic

from rules.store.database import Transaction
from rules.store.documents import Collection
from rules.store.formats import Value


class Mirror(Generic[Value]):
    """Parses only the documents that have changed. Callers share what it gives, and must not change it."""

    def __init__(self, collection: Collection[Value]) -> None:
        self.collection = collection
        self._revision: int | None = None
        self._checksums: dict[str, int] = {}
        self._values: dict[str, Value] = {}

    def read(self, transaction: Transaction) -> dict[str, Value]:
        """The same dictionary for as long as nothing changes. Call it before the transaction writes there."""
        documents = self.collection.within(transaction)
        if (revision := documents.revision()) != self._revision:
            checksums, known = documents.checksums(), self._checksums
            self._values = {
                name: self._values[name] if known.get(name) == checksum else documents[name]
                for name, checksum in checksums.items()
            }
            self._revision, self._checksums = revision, checksums
        return self._values
