"""Serves the Foundry VTT module: its manifest, and the zip that the manifest names."""

import io
import json
import zipfile
from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse

from rules.web.page_files import STATIC
from rules.web.site import Site, ThisSite

router = APIRouter(prefix="/foundry")


@router.get("/module.json")
async def manifest(request: Request, site: ThisSite) -> Response:
    return JSONResponse(_manifest(request, site))


@router.get("/slamcup.zip")
async def module(request: Request, site: ThisSite) -> Response:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("slamcup/module.json", json.dumps(_manifest(request, site), indent=2))
        for script in sorted((STATIC / "foundry").glob("*.js")):
            archive.writestr(f"slamcup/{script.name}", script.read_bytes())
    return Response(packed.getvalue(), media_type="application/zip")


def _manifest(request: Request, site: Site) -> dict[str, Any]:
    """It names the table as Foundry has just reached it. No version of Foundry is `verified`."""
    base = site.settings.public_url or str(request.base_url).rstrip("/")
    return {
        "id": "slamcup",
        "title": "Slamcup",
        "description": "Throw your own dice at a Slamcup seat, for any system's rolls.",
        "version": version("slamcup"),
        "compatibility": {"minimum": "13"},
        "esmodules": ["main.js"],
        "manifest": f"{base}/foundry/module.json",
        "download": f"{base}/foundry/slamcup.zip",
    }
