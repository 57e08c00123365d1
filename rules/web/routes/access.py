"""The Keeper sees who is let in, ends any of them, and makes tokens for programs."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response
from pydantic import BaseModel, StringConstraints

from rules.access.keys import fresh_secret
from rules.access.sessions import TRUSTED_ROLES, Link, Session, SessionRole
from rules.errors import RulesError
from rules.web.addresses import can_be_overheard
from rules.web.callers import Caller, caller_of, give_session, open_session
from rules.web.posted import Posted
from rules.web.site import KEEPER_LINK, ThisSite, ThisTable

router = APIRouter()

Address = Annotated[str, StringConstraints(max_length=2000)]


class SessionRow(BaseModel):
    id: str
    role: SessionRole
    table: str | None
    seat: str | None
    name: str
    address: str
    began: float
    ends: float
    mine: bool


class AccessOverview(BaseModel):
    sessions: list[SessionRow]  # The newest first.
    origins: list[str]
    stage: str  # With a `public_url`, these two hold an invitation to watch.
    overlay: str
    private: bool


class TokenRequest(Posted):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=40)]


class NewToken(BaseModel):
    token: str


class TokenHolder(BaseModel):
    name: str
    ends: float


class OriginRequest(Posted):
    origin: Address


class KeyState(BaseModel):
    exposed: bool  # Switching walk-up on would replace it.
    encrypted_at: str | None  # Where this device must go to stay in, if it is not there already.


class KeeperLink(BaseModel):
    url: str


@router.get("/t/{table}/keeper/access")
async def overview(request: Request, site: ThisSite, at: ThisTable) -> AccessOverview:
    caller, stage = caller_of(request), f"/t/{at.referee.table}/"
    return AccessOverview(
        sessions=[_row(session, caller) for session in reversed(site.admissions.sessions)],
        origins=site.admissions.origins,
        stage=site.watch_url(stage),
        overlay=site.watch_url(f"{stage}overlay"),
        private=bool(site.settings.public_url),
    )


def _row(session: Session, caller: Caller) -> SessionRow:
    return SessionRow(
        **session.model_dump(exclude={"link"}),
        role=session.role,
        table=session.link.table,
        ends=session.ends,
        mine=session in caller.sessions,
    )


@router.delete("/access/sessions/{session}")
async def end(session: str, site: ThisSite) -> None:
    found = next((it for it in site.admissions.sessions if it.id == session), None)
    if found is None:
        raise HTTPException(404, "That has ended already.")
    await site.admissions.end(found)


@router.post("/access/tokens")
async def make_token(wanted: TokenRequest, request: Request, site: ThisSite) -> NewToken:
    """It is shown this once."""
    if any(it.role == "token" and it.name == wanted.name for it in site.admissions.sessions):
        raise RulesError(f"There is a token called {wanted.name}. End it, or choose another name.")
    token = f"slamcup_{fresh_secret()}"
    await open_session(request, site, Link(role="token"), token, wanted.name)
    return NewToken(token=token)


@router.get("/access/token")
async def whose_token(request: Request) -> TokenHolder:
    """So that a program can try its token."""
    caller = caller_of(request)
    session = caller.session("token") or caller.session("keeper")
    assert session, "Its row lets nobody else in."
    return TokenHolder(name=session.name, ends=session.ends)


@router.post("/access/origins")
async def allow_origin(wanted: OriginRequest, site: ThisSite) -> None:
    await site.admissions.allow_origin(wanted.origin)


@router.delete("/access/origins")
async def refuse_origin(origin: Annotated[Address, Query()], site: ThisSite) -> None:
    await site.admissions.refuse_origin(origin)


@router.get("/access/key")
async def key_state(request: Request, site: ThisSite) -> KeyState:
    must_move = can_be_overheard(request, site.addresses) and site.addresses.https_port
    there = site.addresses.encrypted(request.url.hostname) if must_move else None
    return KeyState(exposed=site.admissions.key.exposed, encrypted_at=there)


@router.post("/access/key")
async def renew_key(request: Request, response: Response, site: ThisSite) -> KeeperLink:
    """Replaces every link, and ends the sessions of Keepers, kiosks and tokens. This device stays in."""
    await site.admissions.renew_key(ending=TRUSTED_ROLES)
    if can_be_overheard(request, site.addresses):
        await site.admissions.mark_exposed()
    await give_session(request, response, site, KEEPER_LINK)
    return KeeperLink(url=site.keeper_url(next(iter(site.tables))))
