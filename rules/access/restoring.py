"""Takes out of a journal that is being restored whatever has been revoked since it was backed up."""

from contextlib import closing
from pathlib import Path
from typing import Any

from rules.access.links import end_revoked_links
from rules.store.database import Transaction
from rules.store.documents import DECLARED, Collection
from rules.store.errors import StoreError
from rules.store.opening import SQLITE_ERRORS, connect_to_read
from rules.store.rebuild import connect_scratch
from rules.store.revoked import read_revoked


def keep_revoked(restored: Path, present: Path) -> list[str]:
    """What is revoked gives way to its replacement in the `present` journal, if that can be read.

    Returns the titles of those that have no replacement.
    """
    revoked, gone = read_revoked(present.parent), []
    with closing(connect_scratch(restored)) as db, db:
        db.execute("BEGIN")
        transaction = Transaction(db, restored)
        end_revoked_links(transaction, revoked)
        for collection in filter(lambda it: it.credential, DECLARED.values()):
            documents = collection.within(transaction)
            for name in [name for name in documents if documents.mark(name) in revoked]:
                if replacement := _replacement(present, collection, name):
                    documents[name] = replacement
                else:
                    del documents[name]
                    gone.append(collection.title.format(name=name))
    return gone


def _replacement(present: Path, collection: Collection[Any], name: str) -> Any:
    if not present.exists() or not present.stat().st_size:  # SQLite would delete an emptied journal's log.
        return None
    try:
        with closing(connect_to_read(present)) as db:
            return collection.within(Transaction(db, present)).get(name)
    except (*SQLITE_ERRORS, StoreError):
        return None
