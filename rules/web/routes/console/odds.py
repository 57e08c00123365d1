"""The odds of a showdown, one way of playing it at a time, so that the page can show each as it comes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from random import Random
from typing import Any

from fastapi import APIRouter, FastAPI, Request
from pydantic import Field, JsonValue

from rules.errors import RulesError
from rules.games.draw.odds import options, weigh
from rules.web.posted import Posted
from rules.web.worker import Worker

SEED = 0  # The same set-up always shows the same odds.


@asynccontextmanager
async def _worker(app: FastAPI) -> AsyncIterator[None]:
    async with Worker() as app.state.worker:
        yield


router = APIRouter(lifespan=_worker)


class Wanted(Posted):
    setup: dict[str, JsonValue]
    option: int = Field(0, ge=0)


@router.post("/odds")
async def odds(wanted: Wanted, request: Request) -> dict[str, Any]:
    courses = options(wanted.setup)
    if wanted.option >= len(courses):
        raise RulesError(f"That showdown has only {len(courses)} ways to play it.")
    row = await request.app.state.worker.run(partial(weigh, courses[wanted.option], Random(SEED)))
    return {"options": len(courses), "row": row}
