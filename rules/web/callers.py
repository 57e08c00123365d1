"""Who is calling: the sessions that a request holds, and how a link is exchanged for one."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.requests import HTTPConnection
from fastapi.responses import RedirectResponse, Response

from rules.access.admissions import Admissions
from rules.access.keys import fresh_secret
from rules.access.sessions import DAY_S, TRUSTED_ROLES, Link, Session, SessionRole, session_id
from rules.web.addresses import address_of, can_be_overheard, is_encrypted
from rules.web.site import Site

VISITOR_COOKIE = "visitor"
COOKIE_LIFE_S = 365 * DAY_S  # The table decides when a session ends.
SYSTEMS = ("iPhone", "iPad", "Android", "Windows", "Mac", "CrOS", "Linux")
BROWSERS = {"OBS": "OBS", "Edg": "Edge", "Firefox": "Firefox", "Chrome": "Chrome", "Safari": "Safari"}


@dataclass(frozen=True)
class Caller:
    """One device can hold several sessions, as a Keeper who also plays does."""

    sessions: tuple[Session, ...]
    origin: str | None  # Set when another site's page is calling. It then holds a token or nothing.

    @classmethod
    def identify(cls, connection: HTTPConnection, admissions: Admissions) -> "Caller":
        origin: str | None = connection.state.other_origin
        scheme, _, token = connection.headers.get("authorization", "").partition(" ")
        bearer = admissions.find(token.strip()) if scheme.lower() == "bearer" else None
        by_cookie = () if origin else filter(None, map(admissions.find, connection.cookies.values()))
        tokens = [bearer] if bearer and bearer.role == "token" else []
        return cls((*tokens, *(it for it in by_cookie if it.role != "token")), origin)

    def session(self, role: SessionRole, table: str | None = None) -> Session | None:
        """The newest in that role that holds at that table."""
        held = [it for it in self.sessions if it.role == role and it.link.table in (None, table)]
        return max(held, key=lambda it: it.began, default=None)

    def still_in(self, admissions: Admissions) -> bool:
        return all(map(admissions.holds, self.sessions)) and self.origin in (None, *admissions.origins)


def caller_of(connection: HTTPConnection) -> Caller:
    caller: Caller = connection.state.caller
    return caller


def is_keeper(connection: HTTPConnection) -> bool:
    return caller_of(connection).session("keeper") is not None


def was_let_in(connection: HTTPConnection, site: Site, roles: Iterable[SessionRole]) -> bool:
    """Whether it still has the cookie of a session, in one of these roles, that has ended."""
    ended = [name for name, secret in connection.cookies.items() if not site.admissions.find(secret)]
    return any(f"{site.venue_id}-{role}" in name for name in ended for role in roles)


async def _my_device(connection: HTTPConnection) -> str:
    session = caller_of(connection).session("visitor")
    assert session, "The route's row must be VISITOR."
    return session.id


MyDevice = Annotated[str, Depends(_my_device)]  # Stands for a visitor's phone, from one session to the next.


async def check_link(request: Request, site: Site, link: Link, secret: str) -> None:
    if not site.admissions.opens(link, secret):
        advice = "Use the one that Slamcup printed last" if link.role == "keeper" else "Ask for a new one"
        raise HTTPException(403, f"That link has ended, or is not for this table. {advice}.")
    if link.role in TRUSTED_ROLES and can_be_overheard(request, site.addresses):
        if not site.walk_up_on:
            await site.admissions.mark_exposed()
            return
        await site.admissions.renew_key(ending=())
        raise HTTPException(
            403,
            "Walk-up is on and that link was not encrypted, so it has been replaced. "
            "Open the https link that Slamcup has just printed.",
        )


async def let_in(request: Request, site: Site, link: Link, page: str, seat: str | None = None) -> Response:
    """For a link that has been checked. The redirect takes its secret out of the address bar."""
    response = RedirectResponse(page, headers={"cache-control": "no-store"})
    await give_session(request, response, site, link, seat)
    return response


async def give_session(
    request: Request, response: Response, site: Site, link: Link, seat: str | None = None
) -> None:
    """A device keeps the session that it has, until half of its life is gone."""
    # A cookie marked secure would hide from the plain pages, to which players and visitors are sent.
    wanted = link.role in TRUSTED_ROLES or site.url.startswith("https:")
    secure = wanted and is_encrypted(request, site.settings)
    # Cookies ignore ports, so each data folder on a machine needs names of its own.
    cookie = "-".join(filter(None, ("__Host" * secure, "slamcup", site.venue_id, link.role, link.table)))
    secret = fresh_secret()
    if link.role == "visitor":
        # Anyone may be a visitor. With its old secret, a phone keeps its place and its name.
        cookie, secret = VISITOR_COOKIE, request.cookies.get(VISITOR_COOKIE) or secret
    held = site.admissions.find(request.cookies.get(cookie, ""))
    same = held and (held.link, held.seat) == (link, seat)
    if held and same and site.admissions.clock() < (held.began + held.ends) / 2:
        return
    await open_session(request, site, link, secret, _device_name(request), seat=seat, replacing=held)
    # A strict cookie would be withheld on the redirect from a link that a QR scanner or a chat opened.
    response.set_cookie(cookie, secret, COOKIE_LIFE_S, secure=secure, httponly=True, samesite="lax")


async def open_session(
    request: Request,
    site: Site,
    link: Link,
    secret: str,
    name: str,
    *,
    seat: str | None = None,
    replacing: Session | None = None,
) -> None:
    address, limits = address_of(request), site.limits
    if not site.openings_by(address).take():
        raise HTTPException(429, "Too many links were opened from here. Wait a moment, and try again.")
    began = site.admissions.clock()
    session = Session(id=session_id(secret), link=link, seat=seat, name=name, address=address, began=began)
    await site.admissions.add(session, replacing, limits.sessions, limits.sessions_per_address)


def _device_name(request: Request) -> str:
    agent = request.headers.get("user-agent", "")
    system = next((it for it in SYSTEMS if it in agent), None)
    browser = next((name for mark, name in BROWSERS.items() if f"{mark}/" in agent), "A program")
    return f"{browser} on {system}" if system else browser
