"""What a page says beside a QR code, so that a phone reaches the table."""

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel
from segno.helpers import make_wifi_data

from rules.web.callers import is_keeper
from rules.web.qr import qr_code
from rules.web.settings import WifiLogin
from rules.web.site import Site, ThisSite

router = APIRouter()


class WifiAdvice(BaseModel):
    needed: bool  # With a `public_url`, a phone can use any network.
    name: str | None  # Set if /wifi.svg has a code that joins it.


def _offered(request: Request, site: Site) -> WifiLogin | None:
    """The code holds the password. Only walk-up, which invites everyone, shows it to spectators."""
    may_see = is_keeper(request) or site.walk_up_on
    return site.settings.wifi if may_see and not site.settings.public_url else None


@router.get("/wifi")
async def advice(request: Request, site: ThisSite) -> WifiAdvice:
    wifi = _offered(request, site)
    return WifiAdvice(needed=not site.settings.public_url, name=wifi.name if wifi else None)


@router.get("/wifi.svg")
def code(request: Request, site: ThisSite) -> Response:
    if (wifi := _offered(request, site)) is None:
        raise HTTPException(404, "There is no code for the Wi-Fi here.")
    password = wifi.password.get_secret_value() or None
    return qr_code(make_wifi_data(wifi.name, password, "WPA" if password else "nopass"))
