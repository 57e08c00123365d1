"""Who may sit where. Each secret is signed with the Keeper's, so none is stored and all outlive a restart."""

import hashlib
import hmac
import re
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, HTTPException
from fastapi.requests import HTTPConnection
from fastapi.responses import Response

from rules.access import tickets
from rules.access.keys import let_in
from rules.web.site import Site, ThisSite, ThisTable

ANY_PHONE = "join"


def phone_seat(number: int) -> str:
    return f"phone-{number}/cup"


def is_phone(seat: str) -> bool:
    return bool(re.fullmatch(r"phone-\d+/cup", seat))


@dataclass(frozen=True)
class Passes:
    site: Site
    table: str

    def link(self, seat: str | None = None) -> str:
        """Gives a phone this seat's asks or, with no seat, makes it a new cup."""
        path = f"seat/{seat}" if seat else ANY_PHONE
        return f"{self.site.stage_url(self.table)}{path}/{self.sign(seat or ANY_PHONE)}"

    def check(self, subject: str, secret: str) -> None:
        if not self._matches(subject, secret):
            raise HTTPException(403, "That link is not for this table. Scan the table's QR code.")

    def admit(self, seat: str, page: str) -> Response:
        """Sends the browser on to that page of the table, holding the seat."""
        return let_in(f"/t/{self.table}/{page}", self._cookie, f"{seat.replace('/', '.')}.{self.sign(seat)}")

    def held_by(self, connection: HTTPConnection) -> str | None:
        seat, _, secret = connection.cookies.get(self._cookie, "").rpartition(".")
        seat = seat.replace(".", "/")
        return seat if "/" in seat and self._matches(seat, secret) else None

    @property
    def _cookie(self) -> str:
        # Cookies ignore ports, so each table of each server needs a name of its own.
        return f"seat-{self.sign('cookie')[:8]}"

    def sign(self, subject: str) -> str:
        message = f"{self.table} {subject}".encode()
        return hmac.new(self.site.key.secret.encode(), message, hashlib.sha256).hexdigest()[:24]

    def _matches(self, subject: str, secret: str) -> bool:
        return hmac.compare_digest(secret.encode(), self.sign(subject).encode())


async def _passes(site: ThisSite, at: ThisTable) -> Passes:
    return Passes(site, at.referee.table)


ThesePasses = Annotated[Passes, Depends(_passes)]


async def _my_seat(connection: HTTPConnection, passes: ThesePasses) -> str:
    """A visitor's seat is his only while he is on."""
    hall, ticket = passes.site.hall, tickets.held_by(connection)
    called_to = hall.queue_services[passes.table].queue_state.seat_of(ticket) if hall and ticket else None
    seat = called_to or passes.held_by(connection)
    if seat is None:
        raise HTTPException(403, "You have no seat here. Scan the table's QR code to take one.")
    return seat


MySeat = Annotated[str, Depends(_my_seat)]
