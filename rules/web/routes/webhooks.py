"""The Keeper adds, tests and removes webhooks. An address goes in, and never comes out."""

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel

from rules.outputs.webhooks.settings import Webhook, WebhookFormat, WebhookTell
from rules.validation import validate
from rules.web.posted import Posted
from rules.web.site import ThisSite

router = APIRouter(prefix="/webhooks")


class WebhookRequest(Posted):
    url: str
    format: WebhookFormat | None = None  # None suits it to the address.
    tell: WebhookTell = "results"


class WebhookRow(BaseModel):
    id: str
    name: str
    format: WebhookFormat
    tell: WebhookTell
    in_settings: bool
    trouble: str | None
    left_out: int  # Since the table started.


@router.get("")
async def webhooks(site: ThisSite) -> list[WebhookRow]:
    return [
        WebhookRow(
            id=key,
            name=courier.name,
            format=courier.webhook.format,
            tell=courier.webhook.tell,
            in_settings=key in site.webhooks.in_settings,
            trouble=courier.trouble,
            left_out=courier.left_out,
        )
        for key, courier in site.webhooks.couriers.items()
    ]


@router.post("")
async def add(wanted: WebhookRequest, site: ThisSite) -> None:
    await site.webhooks.add(validate(Webhook, wanted.model_dump(), "The webhook"))


@router.delete("/{webhook}")
async def remove(webhook: str, site: ThisSite) -> None:
    await site.webhooks.remove(webhook)


@router.post("/{webhook}/test")
async def send_test(webhook: str, site: ThisSite) -> None:
    if webhook not in site.webhooks.couriers:
        raise HTTPException(404, "That webhook has been removed.")
    await site.webhooks.couriers[webhook].test()
