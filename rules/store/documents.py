"""Typed, versioned documents. A collection is declared once, beside its model:

PHONES = Collection("phones", PhonesJoined, "the count of phones at {name}")

await PHONES.put(store, "saloon", PhonesJoined(joined=1))
await store.transact(lambda transaction: PHONES.within(transaction).pop("saloon"))
"""

import importlib
import json
import pkgutil
from collections.abc import Callable, Iterator, MutableMapping, Sequence
from contextlib import suppress
from typing import Any, Generic

from rules.store.checksums import verify, with_checksum
from rules.store.database import Database, Transaction
from rules.store.errors import DamageError, StoreError
from rules.store.formats import Format, Migration, Value
from rules.store.opening import REPAIR
from rules.store.revoked import mark_of

COLUMNS = "collection, name, version, CAST(body AS BLOB), checksum"
DECLARED: dict[str, "Collection[Any]"] = {}  # So that a backup can parse every document.


def declare_all(package: str) -> None:
    """Fills `DECLARED`, by importing every module that might declare a collection."""
    for module in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}."):
        importlib.import_module(module.name)


class Collection(Generic[Value]):
    """Documents of one type, by name, in the order in which they were first stored.

    `title` names one of them in a message, and may hold `{name}`. To change the model in a way that older
    documents would not fit, add a function to `migrations`: that makes the next version.

    Documents that let someone in have a `credential`, which gives the secret. To drop such a document, or to
    change its secret, revokes that secret for good: see `revoked.py`.
    """

    def __init__(
        self,
        name: str,
        model: type[Value],
        title: str,
        migrations: Sequence[Migration] = (),
        credential: Callable[[Value], str] | None = None,
    ) -> None:
        if DECLARED.setdefault(name, self) is not self:
            raise ValueError(f"The collection {name} is declared twice.")
        self.name, self.title, self.credential = name, title, credential
        self.format = Format(model, migrations)

    def within(self, transaction: Transaction) -> "Documents[Value]":
        return Documents(self, transaction)

    async def get(self, store: Database, name: str) -> Value | None:
        return await store.read(lambda transaction: self.within(transaction).get(name))

    async def all(self, store: Database) -> dict[str, Value]:
        return await store.read(lambda transaction: self.within(transaction).all())

    async def names(self, store: Database) -> list[str]:
        return await store.read(lambda transaction: list(self.within(transaction)))

    async def put(self, store: Database, name: str, value: Value) -> None:
        """Stores the value as it is now, even if the caller changes it while the disk is busy."""
        stored = self.format.dump(value)
        await store.transact(lambda transaction: self.within(transaction).put_dumped(name, stored))

    async def drop(self, store: Database, name: str) -> bool:
        """Returns whether it was there."""
        return await store.transact(lambda transaction: self.within(transaction).drop(name))

    async def update(self, store: Database, name: str, change: Callable[[Value | None], Value]) -> Value:
        """Reads, changes and writes in one transaction. Returns the new value."""

        def updating(transaction: Transaction) -> Value:
            documents = self.within(transaction)
            documents[name] = value = change(documents.get(name))
            return value

        return await store.transact(updating)

    def parse(self, row: Sequence[Any], source: str) -> Value:
        """`row` has the `COLUMNS`."""
        try:
            verify(*row)
            stored = json.loads(row[3])
        except ValueError:
            raise DamageError(f"{source} is damaged.") from None
        return self.format.parse(stored, row[2], source)


class Documents(MutableMapping[str, Value]):
    """A collection inside a transaction, used as a dictionary is."""

    def __init__(self, collection: Collection[Value], transaction: Transaction) -> None:
        self._collection, self._transaction = collection, transaction

    def __getitem__(self, name: str) -> Value:
        for row in self._select(COLUMNS, "AND name = ?", name):
            return self._parse(row)
        raise KeyError(name)

    def __setitem__(self, name: str, value: Value) -> None:
        self.put_dumped(name, self._collection.format.dump(value))

    def __delitem__(self, name: str) -> None:
        if not self.drop(name):
            raise KeyError(name)

    def __contains__(self, name: object) -> bool:
        return bool(self._select("1", "AND name = ?", name))

    def __iter__(self) -> Iterator[str]:
        return (name for (name,) in self._select("name", "ORDER BY number"))

    def __len__(self) -> int:
        return int(self._select("count(*)")[0][0])

    def all(self) -> dict[str, Value]:
        return {row[1]: self._parse(row) for row in self._select(COLUMNS, "ORDER BY number")}

    def revision(self) -> int:
        """It grows with each transaction that changes the collection."""
        query = "SELECT max(revision) FROM revisions WHERE collection = ?"
        return int(self._transaction.sql.execute(query, (self._collection.name,)).fetchone()[0] or 0)

    def checksums(self) -> dict[str, int]:
        return dict(self._select("name, checksum", "ORDER BY number"))

    def mark(self, name: str) -> str | None:
        """Stands for its credential, if it has one and can be read."""
        if credential := self._collection.credential:
            with suppress(KeyError, StoreError):
                return mark_of(self._collection.name, name, credential(self[name]))
        return None

    def put_dumped(self, name: str, stored: Any) -> None:
        collection = self._collection
        self._write(
            name,
            "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE "
            "SET (version, body, checksum) = (excluded.version, excluded.body, excluded.checksum)",
            *with_checksum(collection.name, name, collection.format.version, json.dumps(stored)),
        )

    def drop(self, name: str) -> bool:
        return self._write(
            name, "DELETE FROM documents WHERE collection = ? AND name = ?", self._collection.name, name
        )

    def _select(self, columns: str, clauses: str = "", *values: object) -> list[Any]:
        query = f"SELECT {columns} FROM documents WHERE collection = ? {clauses}"
        return self._transaction.sql.execute(query, (self._collection.name, *values)).fetchall()

    def _write(self, name: str, statement: str, *values: object) -> bool:
        before = self.mark(name)
        if changed := self._transaction.sql.execute(statement, values).rowcount > 0:
            self._transaction.changed.add(self._collection.name)
        if before and before != self.mark(name):
            self._transaction.revoked.append(before)
        return changed

    def _parse(self, row: Sequence[Any]) -> Value:
        title = self._collection.title.format(name=row[1])
        try:
            return self._collection.parse(row, f"In the journal {self._transaction.path}, {title}")
        except DamageError as fault:
            raise DamageError(f"{fault} {REPAIR}") from None
