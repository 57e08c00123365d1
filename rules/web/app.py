"""Puts the routes, the files and the guard together."""

import importlib
import mimetypes
import pkgutil
from dataclasses import asdict
from functools import cache

from fastapi import APIRouter, Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from fastapi.telemetry import TelemetryConfig
from starlette.exceptions import HTTPException

from rules.errors import RulesError
from rules.validation import InvalidInputError, field_faults, summary
from rules.web import routes
from rules.web.guard import Guard, ListedOrigins
from rules.web.page_files import PageFiles
from rules.web.permission_check import gate
from rules.web.refusals import refusal
from rules.web.site import Site

# An exporter that is set up for some other program must not be sent our links.
NO_TELEMETRY: TelemetryConfig = {"tracing": False, "metrics": False, "logs": False, "auto_configure": False}


def build(site: Site) -> FastAPI:
    # Windows' registry may call these plain text, which a browser will not run.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    mimetypes.add_type("image/svg+xml", ".svg")

    router = _router()
    app = FastAPI(
        openapi_url=None, routes=router.routes, lifespan=router.lifespan_context, telemetry=NO_TELEMETRY
    )
    app.state.site = site
    app.add_middleware(Guard, site=site)
    app.add_middleware(ListedOrigins, site=site)
    for fault in (RulesError, RequestValidationError, HTTPException):
        app.add_exception_handler(fault, _refuse)
    return app


@cache
def _router() -> APIRouter:
    """The routes are the same for every site, and slow to prepare."""
    app = FastAPI(openapi_url=None, dependencies=[Depends(gate)])
    app.mount("/static", PageFiles())  # First, or each file would be tried against every route.
    add_routes(app)
    return app.router


def add_routes(app: FastAPI) -> None:
    """A router of routers needs a `PREFIX`, or FastAPI prepares all of its routes at start-up."""
    for found in pkgutil.iter_modules(routes.__path__):
        module = importlib.import_module(f"{routes.__name__}.{found.name}")
        app.include_router(module.router, prefix=getattr(module, "PREFIX", ""))


async def _refuse(request: Request, fault: Exception) -> Response:
    if isinstance(fault, HTTPException):
        return refusal(request.headers, fault.status_code, fault.detail, headers=fault.headers)
    if isinstance(fault, RequestValidationError) and isinstance(fault.body, bytes):
        fault = RulesError("Send the body as JSON, with `Content-Type: application/json`.")
    elif isinstance(fault, RequestValidationError):
        body = request.scope["route"].body_field
        faults = field_faults(fault, body and body.field_info.annotation, fault.body)
        fault = InvalidInputError(summary(faults), faults)
    details = {"faults": list(map(asdict, fault.faults))} if isinstance(fault, InvalidInputError) else None
    return refusal(request.headers, 400, str(fault), details)
