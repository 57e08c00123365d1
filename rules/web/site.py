"""What every route can reach, and the dependencies by which it asks."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from fastapi import Depends, HTTPException, Query
from fastapi.requests import HTTPConnection
from fastapi.responses import FileResponse

from rules.access.keys import KeeperKey
from rules.announcer.service import AnnouncerSetup, TableAnnouncer
from rules.convention.hall import Hall
from rules.referee.service import Referee
from rules.store.store import Store
from rules.web.feed import Feed
from rules.web.hall_feed import HallFeed
from rules.web.limits import WebLimits
from rules.web.settings import WebSettings
from rules.web.watchers import StreamRequest, Watchers

STATIC = Path(__file__).parent / "static"


@dataclass(frozen=True)
class ServedTable:
    referee: Referee
    feed: Feed
    announcer: TableAnnouncer


@dataclass(frozen=True)
class Site:
    url: str  # As another device reaches it, with no closing slash.
    tables: dict[str, ServedTable]
    store: Store
    settings: WebSettings
    key: KeeperKey
    announcer_setup: AnnouncerSetup
    hall: Hall | None
    hall_feed: HallFeed | None
    watchers: Watchers
    limits: WebLimits

    def stage_url(self, table: str) -> str:
        return f"{self.url}/t/{table}/"

    def keeper_url(self, table: str) -> str:
        return f"{self.stage_url(table)}key/{self.key.secret}"


def page(name: str) -> FileResponse:
    return FileResponse(STATIC / "pages" / name / f"{name}.html")


async def _site(connection: HTTPConnection) -> Site:
    site: Site = connection.app.state.site
    return site


ThisSite = Annotated[Site, Depends(_site)]
StreamQuery = Annotated[StreamRequest, Query()]


async def _table(table: str, site: ThisSite) -> ServedTable:
    if table not in site.tables:
        raise HTTPException(404, "There is no such table here.")
    return site.tables[table]


ThisTable = Annotated[ServedTable, Depends(_table)]


async def _hall(site: ThisSite) -> Hall:
    if site.hall is None:
        raise HTTPException(404, "There is no queue or hall here. `slamcup table` has them.")
    return site.hall


ThisHall = Annotated[Hall, Depends(_hall)]


async def _keeper_only(connection: HTTPConnection, site: ThisSite) -> None:
    if not site.key.held_by(connection):
        raise HTTPException(403, "Only the Keeper may do that. Open the link that Slamcup printed for them.")


KEEPER_ONLY = Depends(_keeper_only)
