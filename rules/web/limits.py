"""How much a client may send, and how far it may fall behind."""

from dataclasses import dataclass


@dataclass(frozen=True)
class WebLimits:
    """The manual states these. Tests pass in smaller ones."""

    body_bytes: int = 4_000_000  # A character sheet may hold its portrait.
    photo_bytes: int = 100_000_000  # A 200-megapixel JPEG, as a phone saves it.
    changes_per_s: int = 30  # Requests other than GET, from one address.
    sessions: int = 5000  # Of each role.
    sessions_per_address: int = 500
    socket_message_bytes: int = 16_000
    socket_messages_per_s: int = 100
    watchers: int = 1000  # Open pages, by stream or by socket.
    watchers_per_address: int = 100
    backlog_bytes: int = 8_000_000  # A page that is further behind is cut off, and starts afresh.
    streams_per_browser: int = 3  # Of the six connections that a browser allows, across all its tabs.
    stream_s: float = 10  # How long one response lasts.
    resume_within_s: float = 5
    forgotten_roll_s: float = 120  # With no throw and no wait for so long, a program's roll is cancelled.
    history_rows: int = 25  # On one page.
    csv_rows_at_once: int = 200  # Few enough that a live duel never waits on the export.
