"""The file for a bug report. It is built from a list of what may go in: no log, journal or picture does."""

import importlib.metadata
import json
import os
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from hub.errors import HubError
from hub.settings import read_keys
from hub.tools.doctor.findings import Finding
from hub.tools.doctor.report import as_document

LEFT_OUT = "(left out)"
# Any other key's value is left out, so a misspelt `password` is too.
_HARMLESS = re.compile(
    r"tables?|hub|name|link|id|device|chip|port|broker_port|width|height|fps|gain|usb_focus|walk_up"
    r"|format|tell"
    r"|rattle_swings|trust_standard_dice|(contact|tilt)_closed_when|(contact|tilt|lamp)_pin|\w+_(s|ms|mm)"
)
_SHORTEST_SECRET = 4  # Blotting out anything shorter would wreck the report.


def refuse_to_replace(path: Path) -> None:
    if path.exists():
        raise HubError(f"{path} exists already. Choose another name for the bundle.")


def write_bundle(path: Path, findings: Sequence[Finding], settings_file: Path) -> None:
    keys: dict[str, Any] = {}
    with suppress(HubError):  # Then the report says what is wrong with it.
        keys = read_keys(settings_file)
    secrets = {*_secrets(keys), os.environ.get("SLAMCUP_BROKER_PASSWORD", "")}
    blots = sorted((secret for secret in secrets if len(secret) >= _SHORTEST_SECRET), key=len, reverse=True)
    packages = {f"{each.name} {each.version}" for each in importlib.metadata.distributions()}
    members = {
        "report.json": as_document([_blotted(finding, blots) for finding in findings]),
        "settings.json": _censored(keys),
        "packages.json": sorted(packages, key=str.lower),
    }
    try:
        with zipfile.ZipFile(path, "x", zipfile.ZIP_DEFLATED) as bundle:
            for name, content in members.items():
                bundle.writestr(name, json.dumps(content, indent=1, ensure_ascii=False, default=str))
    except OSError as fault:
        raise HubError(f"Cannot write {path}: {fault.strerror}. Choose another place.") from None


def _censored(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _censored(inner, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_censored(inner, key) for inner in value]
    if not _HARMLESS.fullmatch(key):
        return LEFT_OUT
    return _homeless(value) if isinstance(value, str) else value


def _secrets(value: Any, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _secrets(inner, name)
    elif isinstance(value, list):
        for inner in value:
            yield from _secrets(inner, key)
    elif not _HARMLESS.fullmatch(key):
        yield str(value)


def _blotted(finding: Finding, secrets: Sequence[str]) -> Finding:
    def blot(text: str) -> str:
        if finding.check == "settings":  # A parser's complaint can quote part of a value.
            text = re.sub(r"(?<!\w)'.{2,}'", LEFT_OUT, text)
        for secret in secrets:
            text = text.replace(secret, LEFT_OUT)
        return _homeless(text)

    return replace(finding, found=blot(finding.found), advice=blot(finding.advice))


def _homeless(text: str) -> str:
    """A home folder often bears its owner's name."""
    return text.replace(f"{Path.home()}{os.sep}", f"~{os.sep}")
