"""What every route can reach, and the dependencies by which it asks."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from fastapi import Depends, HTTPException
from fastapi.requests import HTTPConnection
from fastapi.responses import FileResponse

from rules.board.access import KeeperKey
from rules.board.announcer.booth import Booth, Microphone
from rules.board.feed import Feed
from rules.board.hall.service import Hall
from rules.board.settings import BoardSettings
from rules.referee.journal import Journal
from rules.referee.service import Referee

STATIC = Path(__file__).parent / "static"


@dataclass(frozen=True)
class Table:
    referee: Referee
    feed: Feed
    microphone: Microphone


@dataclass(frozen=True)
class Site:
    url: str  # As another device reaches it, with no closing slash.
    tables: dict[str, Table]
    journal: Journal
    settings: BoardSettings
    key: KeeperKey
    booth: Booth
    hall: Hall | None

    def stage_url(self, table: str) -> str:
        return f"{self.url}/t/{table}/"

    def keeper_url(self, table: str) -> str:
        return f"{self.stage_url(table)}key/{self.key.secret}"


def page(path: str) -> FileResponse:
    """A page from the static folder."""
    return FileResponse(STATIC / path)


async def _site(connection: HTTPConnection) -> Site:
    site: Site = connection.app.state.site
    return site


ThisSite = Annotated[Site, Depends(_site)]


async def _table(table: str, site: ThisSite) -> Table:
    if table not in site.tables:
        raise HTTPException(404, "There is no such table here.")
    return site.tables[table]


ThisTable = Annotated[Table, Depends(_table)]


async def _hall(site: ThisSite) -> Hall:
    if site.hall is None:
        raise HTTPException(404, "There is no queue or hall here. `slamcup table` has them.")
    return site.hall


ThisHall = Annotated[Hall, Depends(_hall)]


async def _keeper_only(connection: HTTPConnection, site: ThisSite) -> None:
    if not site.key.held_by(connection):
        raise HTTPException(403, "Only the Keeper may do that. Open the link that Slamcup printed for him.")


KEEPER_ONLY = Depends(_keeper_only)
