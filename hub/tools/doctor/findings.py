"""What a check has to say."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

_OURS = ("firmware_bridge.", "hub.", "rules.", "vision.")


@dataclass(frozen=True)
class Finding:
    """A `note` is worth knowing, but only a `mend` stands in the way of a fair game."""

    check: str
    status: Literal["ok", "note", "mend"]
    found: str
    advice: str = ""
    seat: str | None = None


def judged(check: str, passed: bool, found: str, advice: str) -> Finding:
    return Finding(check, "ok", found) if passed else Finding(check, "mend", found, advice)


def failure(check: str, fault: Exception | str) -> Finding:
    """Our own messages give the fault in their first sentence, and then the remedy."""
    if isinstance(fault, Exception) and not type(fault).__module__.startswith(_OURS):
        advice = "If you cannot see why, report it with the file from `slamcup doctor --bundle report.zip`."
        return Finding(check, "mend", f"{type(fault).__name__}: {fault}", advice)
    found, _, advice = str(fault).partition(". ")
    return Finding(check, "mend", found.removesuffix("."), advice or "Mend that, and run this again.")


@contextmanager
def noting(check: str, failures: list[Finding]) -> Iterator[None]:
    try:
        yield
    except Exception as fault:  # noqa: BLE001  Whatever is broken, the other checks have to run.
        failures.append(failure(check, fault))


def guarded(check: str, findings: Iterable[Finding]) -> Iterator[Finding]:
    failures: list[Finding] = []
    with noting(check, failures):
        yield from findings
    yield from failures
