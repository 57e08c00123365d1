"""Gathers the findings, and lays them out for a person or a program."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import typer

from hub.tools.doctor import system
from hub.tools.doctor.findings import Finding, guarded
from hub.tools.limits import ToolLimits
from hub.tools.prompts import wrap

FORMAT = 1
_MARKS = {"ok": ("ok", "green"), "note": ("note", "yellow"), "mend": ("MEND", "red")}
_MARK_WIDTH, _CHECK_WIDTH = 6, 12


def examine(
    settings: Path | None, tell: Callable[[str], None] | None, limits: ToolLimits
) -> Iterator[Finding]:
    yield from guarded("computer", system.computer(limits.machine))
    yield from guarded("storage", system.storage())
    yield from guarded("power", system.power(limits.machine))
    yield from guarded("wifi", system.wifi(limits.machine))
    yield from guarded("clocks", system.clocks())
    yield (libraries := system.libraries())
    if libraries.status == "ok":
        yield from guarded("rig", _rig(settings, tell, limits))


def _rig(settings: Path | None, tell: Callable[[str], None] | None, limits: ToolLimits) -> Iterator[Finding]:
    # Not at the top, since even the settings need the libraries that may be what is broken.
    from hub.tools.doctor.checks import check_rig

    yield from check_rig(settings, tell, limits)


def to_mend(findings: Sequence[Finding]) -> int:
    return sum(finding.status == "mend" for finding in findings)


def as_document(findings: Sequence[Finding]) -> dict[str, Any]:
    return {"format": FORMAT, "passed": not to_mend(findings), "findings": list(map(asdict, findings))}


def as_text(finding: Finding, previous: Finding | None) -> str:
    word, colour = _MARKS[finding.status]
    indent = _MARK_WIDTH + _CHECK_WIDTH
    lead = f"{typer.style(word.ljust(_MARK_WIDTH), fg=colour)}{finding.check:<{_CHECK_WIDTH}}"
    lines = [wrap(finding.found, indent, lead)]
    if finding.advice:
        lines.append(wrap(finding.advice, indent))
    if finding.seat and not (previous and previous.seat == finding.seat):
        lines[:0] = ["", typer.style(f"Seat {finding.seat}", bold=True)]
    return "\n".join(lines)
