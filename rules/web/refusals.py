"""How a request is refused: a plain page for a person who opened a link, and JSON for a script or a page."""

import html
from collections.abc import Mapping
from http import HTTPStatus
from string import Template
from typing import Any

from starlette.datastructures import Headers
from starlette.responses import HTMLResponse, JSONResponse, Response

from rules.web.page_files import page_html

NO_SUCH_PAGE = "There is no such page here. Check the address, or scan the QR code again."


def refusal(
    request: Headers,
    status: int,
    words: str,
    details: Mapping[str, Any] | None = None,
    headers: Mapping[str, str] | None = None,
) -> Response:
    """`words` say what to do about it."""
    if "text/html" not in request.get("accept", ""):  # A browser asks for that only when it loads a page.
        return JSONResponse({"error": words, **(details or {})}, status, headers)
    if words == HTTPStatus(status).phrase:  # The router's own, for an address that is not a page's.
        words = NO_SUCH_PAGE
    page = Template(page_html("refusal")).substitute(words=html.escape(words))
    return HTMLResponse(page, status, headers)
