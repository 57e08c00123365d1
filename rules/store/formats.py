"""The one scheme for versions: a stored value carries its version, and is upgraded as it is read."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from rules.store.errors import DamageError, StoreError
from rules.validation import explain

Value = TypeVar("Value")
Migration = Callable[[Any], Any]  # From one version's JSON to the next's.


class Format(Generic[Value]):
    """A type as JSON. It starts at version 1, and each of its migrations adds one."""

    def __init__(self, model: type[Value], migrations: Sequence[Migration] = ()) -> None:
        self.version = len(migrations) + 1
        self._model, self._migrations = model, migrations

    @cached_property
    def _adapter(self) -> TypeAdapter[Value]:
        return TypeAdapter(self._model)

    def dump(self, value: Value) -> Any:
        return self._adapter.dump_python(value, mode="json", round_trip=True)

    def parse(self, stored: Any, version: object, source: str) -> Value:
        """`source` names the value in a message."""
        if not isinstance(version, int) or version < 1:
            raise DamageError(f"{source} is damaged (it has no version).")
        if version > self.version:
            raise StoreError(f"{source} was written by a newer Slamcup. Upgrade to open it.")
        try:
            for migrate in self._migrations[version - 1 :]:
                stored = migrate(stored)
            return self._adapter.validate_python(stored)
        except ValidationError as fault:
            raise DamageError(f"{source} is damaged ({explain(fault)}).") from None
        except (LookupError, TypeError, AttributeError, ValueError):
            raise DamageError(f"{source} is damaged (it is not as version {version} was written).") from None

    def dump_with_version(self, value: Value) -> dict[str, Any]:
        """For a file or a message, which has no column to hold the version."""
        return {"version": self.version, **self.dump(value)}

    def parse_with_version(self, stored: Any, source: str) -> Value:
        fields = dict(stored) if isinstance(stored, dict) else {}
        return self.parse(fields, fields.pop("version", None), source)
