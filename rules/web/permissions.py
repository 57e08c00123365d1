"""Who may do what: one row for each route and socket. A route that has no row is refused to everyone."""

from dataclasses import dataclass

from rules.access.sessions import EVERY_ROLE, SessionRole


@dataclass(frozen=True)
class Permission:
    roles: frozenset[SessionRole]
    refusal: str = ""
    strangers: bool = False  # It needs no session, unless the table has a `public_url`.
    public: bool = False  # It needs none even then.
    proxied: bool = True  # It may come through a proxy.


ANYONE = Permission(EVERY_ROLE, strangers=True, public=True)
NEARBY = Permission(
    EVERY_ROLE, "Pair a hub on the table's own network.", strangers=True, public=True, proxied=False
)
WATCHER = Permission(EVERY_ROLE, "This table is private. Ask its Keeper for an invitation.", strangers=True)
VISITOR = Permission(frozenset({"visitor"}), "Allow cookies, then scan the table's QR code again.")
PLAYER = Permission(
    frozenset({"player", "visitor"}), "You have no seat here. Scan the table's QR code to take one."
)
KIOSK = Permission(
    frozenset({"kiosk"}), "This is not the table's kiosk. Its link is on the organiser's page."
)
KEEPER = Permission(
    frozenset({"keeper"}), "Only the Keeper may do that. Open the link that Slamcup printed for them."
)
TOKEN = Permission(
    frozenset({"token", "keeper"}),
    "Send a token as `Authorization: Bearer`. The Keeper makes one under Seats, Access.",
)

PERMISSIONS: dict[str, Permission] = {
    # Links. Each checks its own secret.
    "GET /t/{table}/key/{secret}": ANYONE,
    "GET /t/{table}/play/key/{secret}": ANYONE,
    "GET /hall/key/{secret}": ANYONE,
    "GET /t/{table}/kiosk/key/{secret}": ANYONE,
    "GET /t/{table}/join/{secret}": ANYONE,
    "GET /t/{table}/seat/{hub}/{name}/{secret}": ANYONE,
    "GET /watch/{secret}": ANYONE,
    # Pairing, and what is the same at every table.
    "POST /pair": NEARBY,
    "POST /pair/begin": NEARBY,
    "POST /pair/finish": NEARBY,
    "GET /fonts/{face}.ttf": ANYONE,
    "GET /foundry/module.json": ANYONE,
    "GET /foundry/slamcup.zip": ANYONE,
    # Watching.
    "GET /": WATCHER,
    "GET /tables": WATCHER,
    "GET /wifi": WATCHER,
    "GET /wifi.svg": WATCHER,
    "GET /sound": WATCHER,
    "GET /sound/effects/{sound}": WATCHER,
    "GET /sound/music/{number}": WATCHER,
    "GET /t/{table}/": WATCHER,
    "GET /t/{table}/overlay": WATCHER,
    "GET /t/{table}/feed": WATCHER,
    "POST /t/{table}/sound": WATCHER,
    "GET /t/{table}/pictures/{picture}": WATCHER,
    "GET /hall/": WATCHER,
    "GET /hall/feed": WATCHER,
    # Players.
    "GET /t/{table}/cup": WATCHER,
    "GET /t/{table}/cup/seat": PLAYER,
    "POST /t/{table}/cup/command": PLAYER,
    "POST /t/{table}/cup/photo": PLAYER,
    "POST /t/{table}/cup/tray": PLAYER,
    "POST /t/{table}/cup/rematch": PLAYER,
    "SOCKET /t/{table}/cup/socket": PLAYER,
    "GET /t/{table}/cup/rolls": PLAYER,
    "POST /t/{table}/cup/rolls": PLAYER,
    "POST /t/{table}/cup/rolls/afterwards": PLAYER,
    # Walk-up.
    "GET /t/{table}/queue": WATCHER,
    "GET /t/{table}/queue/sign": WATCHER,
    "GET /t/{table}/queue/code.svg": WATCHER,
    "GET /t/{table}/queue/terms": WATCHER,
    "GET /t/{table}/queue/namesake": VISITOR,
    "GET /t/{table}/queue/place": VISITOR,
    "POST /t/{table}/queue/place": VISITOR,
    "DELETE /t/{table}/queue/place": VISITOR,
    "GET /t/{table}/kiosk": KIOSK,
    "GET /t/{table}/kiosk/namesake": KIOSK,
    "POST /t/{table}/kiosk/place": KIOSK,
    "POST /t/{table}/kiosk/command": KIOSK,
    "POST /t/{table}/kiosk/photo": KIOSK,
    # The organiser.
    "GET /hall/organiser": KEEPER,
    "GET /hall/organiser/feed": KEEPER,
    "GET /hall/organiser/person": KEEPER,
    "POST /hall/organiser/mode": KEEPER,
    "POST /hall/organiser/name": KEEPER,
    "POST /hall/organiser/bracket": KEEPER,
    "POST /hall/organiser/match": KEEPER,
    "POST /hall/organiser/event": KEEPER,
    # The console: duels.
    "GET /t/{table}/keeper": KEEPER,
    "POST /t/{table}/keeper/command": KEEPER,
    "POST /t/{table}/keeper/photo": KEEPER,
    "POST /t/{table}/keeper/tray": KEEPER,
    "POST /t/{table}/keeper/rematch": KEEPER,
    "POST /t/{table}/keeper/preview": KEEPER,
    "POST /t/{table}/keeper/line-up": KEEPER,
    "POST /t/{table}/keeper/newcomer": KEEPER,
    "POST /t/{table}/keeper/odds": KEEPER,
    "GET /t/{table}/play": KEEPER,
    "SOCKET /t/{table}/play/socket": KEEPER,
    # The console: the roster and history.
    "GET /t/{table}/keeper/kit": KEEPER,
    "GET /t/{table}/keeper/campaign": KEEPER,
    "PATCH /t/{table}/keeper/choices": KEEPER,
    "POST /t/{table}/keeper/roster": KEEPER,
    "POST /t/{table}/keeper/roster/edit": KEEPER,
    "POST /t/{table}/keeper/roster/remove": KEEPER,
    "POST /t/{table}/keeper/roster/adjust": KEEPER,
    "POST /t/{table}/keeper/roster/strike-out": KEEPER,
    "GET /t/{table}/keeper/roster/changes": KEEPER,
    "GET /t/{table}/keeper/roster.{kind}": KEEPER,
    "POST /t/{table}/keeper/encounters": KEEPER,
    "POST /t/{table}/keeper/guns": KEEPER,
    "POST /t/{table}/keeper/import": KEEPER,
    "GET /sound/say-as": KEEPER,
    "POST /sound/say-as": KEEPER,
    "GET /t/{table}/keeper/history": KEEPER,
    "GET /t/{table}/keeper/history/{duel}": KEEPER,
    "GET /t/{table}/keeper/history/{duel}/log.txt": KEEPER,
    "GET /t/{table}/keeper/history/{duel}/summary": KEEPER,
    "GET /t/{table}/keeper/results.csv": KEEPER,
    # The console: single rolls.
    "GET /t/{table}/keeper/rolls": KEEPER,
    "POST /t/{table}/keeper/rolls": KEEPER,
    "POST /t/{table}/keeper/rolls/afterwards": KEEPER,
    "POST /t/{table}/keeper/rolls/ground": KEEPER,
    "POST /t/{table}/keeper/rolls/roller": KEEPER,
    # The console: webhooks.
    "GET /webhooks": KEEPER,
    "POST /webhooks": KEEPER,
    "DELETE /webhooks/{webhook}": KEEPER,
    "POST /webhooks/{webhook}/test": KEEPER,
    # The console: seats and access.
    "POST /t/{table}/keeper/seat": KEEPER,
    "GET /t/{table}/keeper/invitation": KEEPER,
    "GET /t/{table}/keeper/invitation.svg": KEEPER,
    "GET /t/{table}/keeper/hubs": KEEPER,
    "POST /t/{table}/keeper/hubs": KEEPER,
    "DELETE /t/{table}/keeper/hubs/{hub}": KEEPER,
    "GET /t/{table}/keeper/access": KEEPER,
    "DELETE /access/sessions/{session}": KEEPER,
    "POST /access/tokens": KEEPER,
    "POST /access/origins": KEEPER,
    "DELETE /access/origins": KEEPER,
    "GET /access/key": KEEPER,
    "POST /access/key": KEEPER,
    # Programs.
    "GET /t/{table}/api/openapi.json": ANYONE,
    "GET /t/{table}/api/seats": TOKEN,
    "POST /t/{table}/api/rolls": TOKEN,
    "GET /t/{table}/api/rolls/{roll}": TOKEN,
    "DELETE /t/{table}/api/rolls/{roll}": TOKEN,
    "GET /t/{table}/api/results": TOKEN,
    "GET /access/token": TOKEN,
}
