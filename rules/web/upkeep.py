"""Ends what should no longer let anyone in, cuts off the pages that held it, and tells of new links."""

import asyncio
import logging
import math
from collections.abc import AsyncIterator, Iterable
from contextlib import ExitStack, asynccontextmanager, suppress
from functools import partial

from rules.access.sessions import TRUSTED_ROLES
from rules.background import unwatched, wait_at_most
from rules.errors import RulesError
from rules.web.addresses import KEEPER_ADDRESSES, KeeperAddress, LinksAddress, link_host
from rules.web.callers import caller_of
from rules.web.passes import Passes, is_phone
from rules.web.site import Site
from rules.wire.addresses import until_changed
from rules.wire.message import Message
from rules.wire.public import Rolls, State

LOOK_EVERY_S = 0.5  # For a session that runs out, and for what an organiser does on another machine.

log = logging.getLogger(__name__)


async def catch_up(site: Site, tables: Iterable[str]) -> None:
    """Ends an overheard key, and the passes of players who have left. With none, it returns at once."""
    if site.admissions.key.exposed and site.walk_up_on:
        await site.admissions.renew_key(ending=TRUSTED_ROLES)
    for table in tables:
        await site.admissions.seat(table, *_seating(site, table))


def _seating(site: Site, table: str) -> tuple[dict[str, str], str]:
    """Who is in each real seat, by the duel and then by the open rolls. A finished duel unseats nobody."""
    referee, taken = site.tables[table].referee, site.admissions.links_of(table).sitters
    games = (referee.state.duel, *(roll for roll in referee.rolls.rolls if not roll.outcome))
    sitters = {
        player.seat: player.name
        for game in filter(None, games)
        for player in game.players
        if player.seat and not is_phone(player.seat) and not (game.outcome and player.seat in taken)
    }
    decisions = site.hall and site.hall.facts.decisions
    return sitters, f"{decisions.event} {decisions.walk_up(table)}" if decisions else ""


@asynccontextmanager
async def keep_up(site: Site) -> AsyncIterator[None]:
    upkeep = _Upkeep(site)
    with ExitStack() as stack:
        stack.enter_context(site.admissions.watching(upkeep.journal_changed))
        for name, table in site.tables.items():
            stack.callback(table.referee.listen(partial(upkeep.hear, name)))
        site.admissions.listeners.append(upkeep.apply)
        await upkeep.step()
        try:
            async with unwatched(upkeep.run(), upkeep.follow_address()):
                yield
        finally:
            with suppress(RulesError):
                await upkeep.record_address(running=False)


class _Upkeep:
    """Follows the journal, the seats and the hall. It shares the referees' loop, so an idle look is cheap."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._news = asyncio.Event()
        self._stale = True
        self._reseated: set[str] = set()
        self._hall_was: object = None
        self._next_end = math.inf
        self._recorded: str | None = None
        self._shown: tuple[str, str] | None = None

    def journal_changed(self) -> None:
        self._stale = True
        self._news.set()

    def hear(self, table: str, message: Message) -> None:
        site = self._site
        if isinstance(message, State | Rolls) and not site.admissions.links_of(table).knows(
            *_seating(site, table)
        ):
            self._reseated.add(table)
            self._news.set()

    async def run(self) -> None:
        complaint = None
        while True:
            await wait_at_most(LOOK_EVERY_S, self._news)
            self._news.clear()
            try:
                await self.step()
                complaint = None
            except RulesError as fault:
                self._hall_was = None  # So that the next look does everything.
                if str(fault) != complaint:
                    log.error(complaint := str(fault))

    async def follow_address(self) -> None:
        site, look_up = self._site, partial(link_host, self._site.settings)
        while True:
            for table in site.tables.values():
                table.feed.publish(LinksAddress(url=site.url))
            await until_changed(look_up, site.addresses.host)
            site.addresses.host = look_up()
            self.apply()

    async def step(self) -> None:
        site = self._site
        hall = site.hall and site.hall.facts.decisions, site.walk_up_on
        tables = list(self._reseated if hall == self._hall_was else site.tables)
        due = self._stale or hall != self._hall_was or site.admissions.clock() >= self._next_end
        self._stale, self._hall_was, self._reseated = False, hall, set()
        await catch_up(site, tables)
        if due:
            await site.admissions.reload()
        if self._recorded != site.trusted_url:
            await self.record_address(running=True)

    def apply(self) -> None:
        """Cuts off the pages that are no longer let in, and tells of new links."""
        site = self._site
        self._next_end = min((session.ends for session in site.admissions.sessions), default=math.inf)
        site.watchers.end(lambda watcher: not caller_of(watcher.connection).still_in(site.admissions))
        if site.hall_feed:
            site.hall_feed.kiosks = {table: Passes(site, table).kiosk_link() for table in site.tables}
        if site.admissions.key.exposed and site.walk_up_on:
            return  # The key is about to be replaced.
        before, self._shown = self._shown, (site.trusted_url, site.admissions.key.secret)
        if before not in (None, self._shown):
            for listener in site.on_new_links:
                listener()

    async def record_address(self, *, running: bool) -> None:
        site, url = self._site, self._site.trusted_url
        for table in list(site.tables)[:1]:
            address = KeeperAddress(url=url, running=running, since=site.admissions.clock())
            await KEEPER_ADDRESSES.put(site.store, table, address)
        self._recorded = url
