import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

PAGE = (Path(__file__).parents[3] / "docs/limits.md").read_text(encoding="utf-8")
UNITS = {"kB": 10**3, "MB": 10**6, "million": 10**6}
ROWS = {
    "Any MQTT packet": "hub.server.mosquitto:MAX_PACKET_BYTES",
    "A hub's message": "rules.wire.message:MAX_PAYLOAD_BYTES",
    "Nesting": "rules.wire.message:MAX_NESTING",
    "A hub's rate": "rules.referee.transport:HUB_MESSAGES_PER_S",
    "A picture of dice": "rules.wire.seats:MAX_PICTURE_CHARS",
    "Hubs and phones": "rules.referee.hubs:MAX_HUBS",
    "Seats on a hub": "rules.wire.seats:MAX_SEATS_ON_HUB",
    "Dice in a cup": "rules.wire.seats:MAX_DICE_IN_CUP",
    "A duel's set-up": "rules.referee.commands:MAX_SETUP_BYTES",
    "A duel's entries": "rules.referee.settings:RefereeLimits.entries",
    "An upload": "rules.web.limits:WebLimits.body_bytes",
    "A photograph": "rules.web.limits:WebLimits.photo_bytes",
    "Requests that change": "rules.web.limits:WebLimits.changes_per_s",
    "A page's WebSocket message": "rules.web.limits:WebLimits.socket_message_bytes",
    "A page's WebSocket rate": "rules.web.limits:WebLimits.socket_messages_per_s",
    "Open pages": "rules.web.limits:WebLimits.watchers",
    "Sessions": "rules.web.limits:WebLimits.sessions",
    "News that": "rules.web.limits:WebLimits.backlog_bytes",
    "A fighter's name": "rules.files.reading:LONGEST_NAME",
    "A character file": "rules.files.fighters:LARGEST_FILE",
    "Fighters in a file": "rules.files.raw_sheet:MOST_SHEETS",
    "A scenario": "rules.files.reading:LARGEST_TOML",
    "A settings file": "hub.settings:MAX_FILE_BYTES",
    "An image": "vision.images:MOST_PIXELS",
    "Tables in one process": "hub.settings:MAX_TABLES",
    "Logins": "rules.access.logins:MOST_LOGINS",
    "Unused pairing codes": "rules.access.pairing:MOST_CODES",
}


@pytest.mark.parametrize("row", ROWS)
def test_the_manual_states_the_limit_that_the_code_holds(row):
    number, unit = re.search(rf"^\| {row}[^|]*\| ([\d,]+) ?(\w*)", PAGE, re.MULTILINE).groups()
    assert int(number.replace(",", "")) * UNITS.get(unit, 1) == resolve_name(ROWS[row])
