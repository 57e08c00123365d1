"""Which throw each photograph was sent for, so that no file answers two. Only its digest is kept."""

from rules.store.documents import Collection
from rules.validation import Strict


class PhotographUse(Strict):
    duel: str
    key: str


PHOTOGRAPHS = Collection("photographs", PhotographUse, "the record of the photograph {name}")
