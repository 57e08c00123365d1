"""The links that let a device in at one table, and the seat that a request may act for."""

import re
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, HTTPException
from fastapi.requests import HTTPConnection

from rules.access.sessions import Link
from rules.web.callers import caller_of
from rules.web.permissions import PLAYER
from rules.web.site import Site, ThisTable, site_of


def phone_seat(number: int) -> str:
    return f"phone-{number}/cup"


def is_phone(seat: str) -> bool:
    return bool(re.fullmatch(r"phone-\d+/cup", seat))


@dataclass(frozen=True)
class Passes:
    """One table's links, as they are now."""

    site: Site
    table: str

    def player(self, seat: str | None = None) -> Link:
        return Link(role="player", table=self.table, seat=seat)

    @property
    def kiosk(self) -> Link:
        return Link(role="kiosk", table=self.table)

    def link(self, seat: str | None = None) -> str:
        """Gives a phone this seat's asks or, with no seat, makes it a new cup."""
        secret = self.site.admissions.secret_of(self.player(seat))
        return f"{self.site.stage_url(self.table)}{f'seat/{seat}' if seat else 'join'}/{secret}"

    def kiosk_link(self) -> str:
        return (
            f"{self.site.trusted_url}/t/{self.table}/kiosk/key/{self.site.admissions.secret_of(self.kiosk)}"
        )

    def held_by(self, connection: HTTPConnection) -> str | None:
        session = caller_of(connection).session("player", self.table)
        return session.seat if session else None


async def _passes(connection: HTTPConnection, at: ThisTable) -> Passes:
    return Passes(site_of(connection), at.referee.table)


ThesePasses = Annotated[Passes, Depends(_passes)]


async def _my_seat(connection: HTTPConnection, passes: ThesePasses) -> str:
    """A visitor has a seat only while they are on."""
    hall, visitor = passes.site.hall, caller_of(connection).session("visitor")
    called_to = hall.queue_services[passes.table].state.seat_of(visitor.id) if hall and visitor else None
    seat = called_to or passes.held_by(connection)
    if seat is None:
        raise HTTPException(403, "You are not on yet." if visitor else PLAYER.refusal)
    return seat


MySeat = Annotated[str, Depends(_my_seat)]
