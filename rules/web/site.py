"""What every route can reach, and the dependencies by which it asks."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated
from urllib.parse import urlencode

from fastapi import Depends, HTTPException, Query
from fastapi.requests import HTTPConnection
from fastapi.responses import HTMLResponse, Response

from rules.access.admissions import Admissions
from rules.access.sessions import Link
from rules.announcer.service import AnnouncerSetup, TableAnnouncer
from rules.convention.hall import Hall
from rules.outputs.webhooks.service import Webhooks
from rules.referee.service import Referee
from rules.store.store import Store
from rules.web.addresses import SiteAddresses
from rules.web.feed import Feed
from rules.web.hall_feed import HallFeed
from rules.web.limits import WebLimits
from rules.web.page_files import page_html
from rules.web.program_rolls import ProgramRolls
from rules.web.real_dice import RealDice
from rules.web.settings import WebSettings
from rules.web.watchers import StreamRequest, Watchers
from rules.wire.rate_limit import RateLimit

KEEPER_LINK = Link(role="keeper")
GUEST_LINK = Link(role="guest")


@dataclass(frozen=True)
class ServedTable:
    referee: Referee
    feed: Feed
    announcer: TableAnnouncer
    real_dice: RealDice
    program_rolls: ProgramRolls


@dataclass(frozen=True)
class Site:
    """One server: its tables, and all that their routes share."""

    addresses: SiteAddresses
    venue_id: str
    tables: dict[str, ServedTable]
    store: Store
    settings: WebSettings
    admissions: Admissions
    announcer_setup: AnnouncerSetup
    hall: Hall | None
    hall_feed: HallFeed | None
    watchers: Watchers
    webhooks: Webhooks
    limits: WebLimits
    openings_by: Callable[[str], RateLimit]  # How fast an address may open sessions.
    on_new_links: list[Callable[[], object]] = field(default_factory=list, kw_only=True)

    @property
    def url(self) -> str:
        """As another device reaches it, with no closing slash."""
        return self.addresses.usual

    @property
    def walk_up_on(self) -> bool:
        """At any table of the hall. Strangers are then on the network."""
        if (hall := self.hall) is None:
            return False
        tables = (*self.tables, *(report.table for report in hall.sync.their_tables))
        return any(map(hall.facts.decisions.walk_up, tables))

    @property
    def trusted_url(self) -> str:
        """For the Keeper's, the organiser's and the kiosk's pages."""
        return self.addresses.encrypted() if self.walk_up_on else self.url

    def stage_url(self, table: str) -> str:
        return f"{self.url}/t/{table}/"

    def keeper_url(self, table: str) -> str:
        return f"{self.trusted_url}/t/{table}/key/{self.admissions.key.secret}"

    def watch_url(self, path: str) -> str:
        """A link to a page that anyone may watch. With a `public_url` it holds an invitation."""
        if not self.settings.public_url:
            return self.url + path
        return (
            f"{self.url}/watch/{self.admissions.secret_of(GUEST_LINK)}?{urlencode({'then': path}, safe='/')}"
        )


def page(name: str) -> Response:
    return HTMLResponse(page_html(name))


def site_of(connection: HTTPConnection) -> Site:
    """For a dependency, since each further dependency of its own would slow every request."""
    site: Site = connection.app.state.site
    return site


async def _site(connection: HTTPConnection) -> Site:
    return site_of(connection)


ThisSite = Annotated[Site, Depends(_site)]
StreamQuery = Annotated[StreamRequest, Query()]


async def _table(table: str, connection: HTTPConnection) -> ServedTable:
    site = site_of(connection)
    if table not in site.tables:
        raise HTTPException(404, "There is no such table here. Check the address, or scan the QR code again.")
    return site.tables[table]


ThisTable = Annotated[ServedTable, Depends(_table)]


async def _hall(connection: HTTPConnection) -> Hall:
    site = site_of(connection)
    if site.hall is None:
        raise HTTPException(404, "There is no queue or hall here. `slamcup table` has them.")
    return site.hall


ThisHall = Annotated[Hall, Depends(_hall)]
