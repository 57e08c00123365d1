"""Holds every route to its row in the permissions."""

import asyncio
import re
from collections.abc import AsyncIterator
from functools import cache

from fastapi import HTTPException
from fastapi.requests import HTTPConnection

from rules.access.sessions import TRUSTED_ROLES
from rules.web.addresses import can_be_overheard, is_forwarded
from rules.web.callers import Caller, caller_of, was_let_in
from rules.web.permissions import PERMISSIONS, TOKEN, Permission
from rules.web.site import KEEPER_LINK, Site, site_of
from rules.web.upkeep import catch_up

SOCKET = "SOCKET"


@cache
def _rows_like(method: str, parameters: frozenset[str]) -> list[str]:
    rows = (row for row in PERMISSIONS if row.startswith(f"{method} "))
    return [row for row in rows if parameters == set(re.findall(r"{(\w+)}", row))]


def _permission_of(connection: HTTPConnection) -> Permission:
    """Finds the route's row by its path. To ask FastAPI would make it prepare every route at start-up."""
    method, parameters = connection.scope.get("method", SOCKET).replace("HEAD", "GET"), connection.path_params
    asked = f"{method} {connection.scope['path']}"
    for row in _rows_like(method, frozenset(parameters)):
        if row.format_map(parameters) == asked:
            return PERMISSIONS[row]
    raise HTTPException(500, "This route needs a row in rules/web/permissions.py.")


async def gate(connection: HTTPConnection) -> None:
    site = site_of(connection)
    permission = _permission_of(connection)
    table = connection.path_params.get("table")
    if permission.public or not permission.strangers:  # A link or a role is about to be relied on.
        await catch_up(site, [table] if table in site.tables else [])
    if can_be_overheard(connection, site.addresses):
        await _mind_eavesdroppers(connection, site, permission)
    connection.state.caller = caller = Caller.identify(connection, site.admissions)
    if caller.origin and not caller.sessions:
        permission = TOKEN
    if not _allows(permission, caller, connection, site):
        if permission is TOKEN:
            raise HTTPException(401, permission.refusal, {"www-authenticate": "Bearer"})
        ended = "This device's session has ended. " if was_let_in(connection, site, permission.roles) else ""
        raise HTTPException(403, ended + permission.refusal)


def _allows(permission: Permission, caller: Caller, connection: HTTPConnection, site: Site) -> bool:
    if not permission.proxied and is_forwarded(connection, site.settings):
        return False
    if permission.public:
        return True
    # Anyone can become a visitor, so that is no invitation.
    if site.settings.public_url and all(session.role == "visitor" for session in caller.sessions):
        return False
    table = connection.path_params.get("table")
    return permission.strangers or any(caller.session(role, table) for role in permission.roles)


async def _mind_eavesdroppers(connection: HTTPConnection, site: Site, permission: Permission) -> None:
    sessions = Caller.identify(connection, site.admissions).sessions
    overheard = [session for session in sessions if session.role in TRUSTED_ROLES]
    # A browser may still send the cookie of 0.1.0, which was the key itself.
    key_heard = any(site.admissions.opens(KEEPER_LINK, it) for it in connection.cookies.values())
    if not site.walk_up_on:
        if overheard or key_heard:
            await site.admissions.mark_exposed()
        return
    if key_heard:
        await site.admissions.renew_key(ending=())
    for session in overheard:
        await site.admissions.end(session)
    if permission.roles <= TRUSTED_ROLES:
        there = site.addresses.encrypted(connection.url.hostname)
        if connection.scope.get("method") == "GET" and permission is not TOKEN:
            raise HTTPException(307, "This page is encrypted.", {"location": there + connection.url.path})
        raise HTTPException(403, f"Walk-up is on, so this is done at {there}, with a new link or token.")


async def until_token_ends(connection: HTTPConnection) -> AsyncIterator[None]:
    """A dependency for requests that may wait a long time for dice. Each stops when its token does."""
    caller, site = caller_of(connection), site_of(connection)

    def check() -> None:
        if not (caller.still_in(site.admissions) or stop.expired()):
            stop.reschedule(0)

    stop = asyncio.timeout(None)
    try:
        async with stop:
            site.admissions.listeners.append(check)
            try:
                yield
            finally:
                site.admissions.listeners.remove(check)
    except TimeoutError:
        if stop.expired():
            raise HTTPException(401, "The Keeper has ended this token.") from None
        raise
