"""The odds of a showdown, one way of playing it at a time, so that the page can show each as it comes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from random import Random

from fastapi import APIRouter, FastAPI, Request
from pydantic import BaseModel, Field, JsonValue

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


class OddsWanted(Posted):
    setup: dict[str, JsonValue]
    option: int = Field(0, ge=0)


class SideOdds(BaseModel):
    names: list[str]
    wins: float


class OddsRow(BaseModel):
    """As `weigh` gives it."""

    label: str
    fighter: str | None
    sides: list[SideOdds]
    nobody: float
    undecided: float
    standing: dict[str, float]  # By fighter.


class OddsReply(BaseModel):
    options: int  # How many rows there are in all.
    row: OddsRow


@router.post("/odds")
async def odds(wanted: OddsWanted, request: Request) -> OddsReply:
    courses = options(wanted.setup)
    if wanted.option >= len(courses):
        raise RulesError(f"That showdown has only {len(courses)} ways to play it.")
    row = await request.app.state.worker.run(partial(weigh, courses[wanted.option], Random(SEED)))
    return OddsReply(options=len(courses), row=row)
