"""Gives routes the campaign, and tells every console when it changes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import Depends, FastAPI
from fastapi.requests import HTTPConnection

from rules.campaign.service import Campaign, CampaignNow
from rules.web.feed import keepers
from rules.web.site import Site
from rules.wire.message import Message


class CampaignChanged(Message):
    """A console that holds another stamp asks `keeper/campaign` for what is new."""

    channel = "campaign"
    retained = True

    stamp: str


@asynccontextmanager
async def open_campaign(app: FastAPI) -> AsyncIterator[None]:
    site: Site = app.state.site
    campaign = app.state.campaign = Campaign(site.store)

    def tell_consoles(now: CampaignNow) -> None:
        for table in site.tables.values():
            table.feed.publish(CampaignChanged(stamp=campaign.stamp(now)), to=keepers)

    campaign.listeners.append(tell_consoles)
    async with campaign.following():
        yield


async def _campaign(connection: HTTPConnection) -> Campaign:
    campaign: Campaign = connection.app.state.campaign
    return campaign


ThisCampaign = Annotated[Campaign, Depends(_campaign)]
