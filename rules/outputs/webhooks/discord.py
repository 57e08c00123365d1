"""Events as Discord's messages."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from rules.outputs.webhooks.events import WebhookEvent

MOST_UNITS = 2000  # Counted in UTF-16, which is never fewer than Discord counts.
SUPPRESS_EMBEDS = 1 << 2
GONE_CODES = (10015, 50027)  # Unknown webhook, and invalid token.

# Where a backslash goes: before emphasis, code, spoilers, mentions, links and emoji, and before what
# would make a heading, a quotation or a list of the line.
_MARKUP = re.compile(r"[\\*_~`|<\[@]|:(?=\S)|^[#>+-]")
_NUMBERED = re.compile(r"^(\d+)\.")


def as_text(words: str) -> str:
    """One line, which Discord shows as it is."""
    return _NUMBERED.sub(r"\1\\.", _MARKUP.sub(r"\\\g<0>", " ".join(words.split())))


def in_messages(events: Sequence[WebhookEvent]) -> Iterator[list[WebhookEvent]]:
    """Lines share a message, since a channel takes few a minute. A result or a picture ends one."""
    together: list[WebhookEvent] = []
    for event in events:
        if together and _units(_content([*together, event])) > MOST_UNITS:
            yield together
            together = []
        together.append(event)
        if event.final or event.pictures:
            yield together
            together = []
    if together:
        yield together


def payload(events: Sequence[WebhookEvent], files: Sequence[str] = ()) -> dict[str, Any]:
    message = {
        "content": _clipped(_content(events), MOST_UNITS),
        "allowed_mentions": {"parse": []},
        "flags": SUPPRESS_EMBEDS,
    }
    attached = [{"id": n, "filename": name, "description": "The dice"} for n, name in enumerate(files)]
    return message | {"attachments": attached} if files else message


def _content(events: Sequence[WebhookEvent]) -> str:
    *earlier, last = events
    lines = [as_text(event.text) for event in earlier if not (last.final and event.text == last.text)]
    if last.final:
        lines += [f"**{_clipped(as_text(last.text), MOST_UNITS // 2)}**", *map(as_text, last.details)]
    else:
        lines.append(as_text(last.text))
    return "\n".join(lines).strip() or "…"


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _clipped(text: str, most: int) -> str:
    if _units(text) <= most:
        return text
    return text.encode("utf-16-le")[: 2 * (most - 1)].decode("utf-16-le", "ignore").rstrip("\\") + "…"
