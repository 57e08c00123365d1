"""Takes out of a journal that is being restored whatever has been revoked since it was backed up."""

from contextlib import closing
from pathlib import Path

from rules.access.certificate import CERTIFICATES, is_sealed_with
from rules.access.links import end_revoked_links
from rules.access.sessions import end_revoked_roles
from rules.access.venue import VENUES
from rules.store.database import Transaction
from rules.store.documents import DECLARED, Collection
from rules.store.errors import StoreError
from rules.store.formats import Value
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
        end_revoked_roles(transaction, revoked)
        for collection in filter(lambda it: it.credential, DECLARED.values()):
            documents = collection.within(transaction)
            for name in [name for name in documents if documents.mark(name) in revoked]:
                if replacement := _stored(present, collection, name):
                    documents[name] = replacement
                else:
                    del documents[name]
                    gone.append(collection.title.format(name=name))
        _keep_certificate(transaction, present)
    return gone


def _keep_certificate(transaction: Transaction, present: Path) -> None:
    """A backup by 0.1.0 has none, and the hubs that it lets in may since have pinned the present one."""
    venue, certificate = VENUES.within(transaction).get("venue"), _stored(present, CERTIFICATES, "table")
    if venue and certificate and is_sealed_with(certificate.parsed, venue.key):
        CERTIFICATES.within(transaction).setdefault("table", certificate)


def _stored(present: Path, collection: Collection[Value], name: str) -> Value | None:
    if not present.exists() or not present.stat().st_size:  # SQLite would delete an emptied journal's log.
        return None
    try:
        with closing(connect_to_read(present)) as db:
            return collection.within(Transaction(db, present)).get(name)
    except (*SQLITE_ERRORS, StoreError):
        return None
