"""Puts seats in the settings file, and leaves the rest of it as its owner wrote it."""

import itertools
import os
import sys
import tomllib
from collections.abc import MutableMapping, Sequence
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import AoT

from hub.errors import HubError
from hub.folders import nearest_existing
from hub.private import write_private
from hub.settings import MAX_FILE_BYTES, Settings, tidied
from rules.files.reading import read_text
from rules.validation import validate

Keys = dict[str, Any]


def seats_in(keys: Keys) -> list[Keys]:
    seats = keys.get("seat", [])
    return [seats] if isinstance(seats, dict) else seats


def overlaid(old: Keys, new: Keys) -> Keys:
    """A None in `new` takes that key out, as does a table left empty."""
    keys = dict(old)
    for key, value in new.items():
        keys[key] = overlaid(old.get(key, {}), value) or None if isinstance(value, dict) else value
    return {key: value for key, value in keys.items() if value is not None}


def refuse_if_unwritable(path: Path) -> None:
    if not (folder := nearest_existing(path.resolve().parent)).is_dir() or not os.access(folder, os.W_OK):
        raise HubError(
            f"Cannot write in {folder}. Run this as its owner, or name another file with --settings."
        )


def write_seats(path: Path, seats: Sequence[Keys]) -> Path | None:
    """Returns where the file's former text is kept, if it had any and has changed."""
    path = path.resolve()
    before = read_text(path, MAX_FILE_BYTES).replace("\r\n", "\n") if path.exists() else ""
    after = _with_seats(before, seats)
    if after == before:
        return None
    written, former = (tidied(tomllib.loads(text), str(path)) for text in (after, before))
    if written != former | {"seat": list(seats)}:
        raise HubError(
            f"{path} is laid out in a way that cannot be edited safely. Rename it, and start again."
        )
    validate(Settings, written, str(path))
    owner = nearest_existing(path).stat()
    backup = None
    if before:
        names = (path.with_name(f"{path.name}.{number}.bak") for number in itertools.count(1))
        backup = next(name for name in names if not name.exists())
        write_private(backup, before)
    write_private(path, after)
    if sys.platform != "win32" and os.geteuid() == 0:  # Under sudo, the hub's user must still read it.
        os.chown(path, owner.st_uid, owner.st_gid)
    return backup


def _with_seats(text: str, seats: Sequence[Keys]) -> str:
    document = tomlkit.parse(text)
    if not isinstance(old := document.get("seat"), AoT) or not all("name" in table for table in old):
        for key in [key for key in document if key.lower() == "seat"]:
            del document[key]
        document["seat"] = tomlkit.aot()
    tables: Any = document["seat"]
    wanted = {seat["name"]: seat for seat in seats}
    for place in reversed(range(len(tables))):
        if tables[place]["name"] not in wanted:
            del tables[place]
    for table in tables:
        _edit(table, wanted.pop(table["name"]))
    for seat in wanted.values():
        table = tomlkit.item(seat)
        table.trivia.indent = "\n" if len(tables) else ""
        tables.append(table)
    return tomlkit.dumps(document)


def _edit(table: MutableMapping[str, Any], keys: Keys) -> None:
    for key in table.keys() - keys.keys():
        del table[key]
    for key, value in keys.items():
        if isinstance(value, dict) and key in table:
            _edit(table[key], value)
        elif table.get(key) != value:
            table[key] = value
