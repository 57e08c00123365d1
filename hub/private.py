"""Writes a file that holds secrets."""

import os
from pathlib import Path

from hub.errors import HubError


def write_private(path: Path, text: str) -> None:
    """For its owner's eyes alone. A reader, or a pulled plug, finds the old text or the new."""
    draft = path.with_name(f"{path.name}.draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600)
        with draft.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as fault:
        raise HubError(f"Cannot write {path}: {fault.strerror}. Check its folder and its disk.") from None
