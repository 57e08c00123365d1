"""What the store raises. In every case its file is left as it was."""

from rules.errors import RulesError


class StoreError(RulesError):
    """The store cannot be read or written."""


class DiskError(StoreError):
    """The disk is full, read-only or failing. The same write may succeed later."""


class DamageError(StoreError):
    """What was read is not what was written."""
