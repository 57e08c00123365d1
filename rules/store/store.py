"""The one object that the rest of Slamcup is handed."""

from pathlib import Path

from rules.store.database import Database
from rules.store.journal import Journal

FILE_NAME = "journal.db"


class Store(Database):
    """A data folder's database with its duel journal. Documents are reached through their `Collection`."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.journal = Journal(self)
