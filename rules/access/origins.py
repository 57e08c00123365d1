"""The web sites whose pages may call the table with a token."""

from pydantic import AnyHttpUrl, ValidationError

from rules.errors import RulesError
from rules.store.documents import Collection
from rules.validation import Strict

MOST_ORIGINS = 50
USUAL_PORTS = {"http": 80, "https": 443}


class AllowedOrigin(Strict):
    """It is stored under the origin."""

    added: float  # Unix time.


ORIGINS = Collection("origins", AllowedOrigin, "the web site {name}", credential=lambda it: str(it.added))


def origin_of(address: str) -> str:
    """The origin of any address on a site, as a browser sends it."""
    try:
        url = AnyHttpUrl(address.strip())
    except ValidationError:
        url = None
    if url is None or "*" in str(url.host):
        raise RulesError("Give one site's whole address, such as https://foundry.example:30000.")
    return f"{url.scheme}://{url.host}" + ("" if url.port == USUAL_PORTS[url.scheme] else f":{url.port}")
