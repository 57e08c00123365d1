"""Past duels: their list, their evidence and their exports."""

from collections.abc import AsyncIterator

from fastapi import APIRouter, HTTPException
from fastapi.responses import PlainTextResponse, Response, StreamingResponse
from pydantic import BaseModel

from rules.outputs import export
from rules.store.entries import Given, Told
from rules.store.journal import Journal, PastDuel
from rules.web.site import ThisSite, ThisTable

router = APIRouter()


class HistoryRow(BaseModel):
    id: str
    title: str
    started: float
    fighters: list[str]
    result: str


class HistoryPage(BaseModel):
    duels: list[HistoryRow]
    more: bool


class DuelSummary(BaseModel):
    text: str


@router.get("/history")
async def history(site: ThisSite, at: ThisTable, before: str | None = None) -> HistoryPage:
    most = site.limits.history_rows
    duels = await site.store.journal.duels(at.referee.table, most + 1, before, "all")
    rows = [
        HistoryRow(
            id=duel.id,
            title=export.title(duel),
            started=duel.started,
            fighters=duel.fighters,
            result=export.result(duel),
        )
        for duel in duels[:most]
    ]
    return HistoryPage(duels=rows, more=len(duels) > most)


@router.get("/history/{duel}")
async def evidence(duel: str, site: ThisSite, at: ThisTable) -> list[Given | Told]:
    """All that was said and answered, in order, with whatever was later undone or corrected."""
    entries = await site.store.journal.entries((await _find(site.store.journal, at.referee.table, duel)).id)
    return [entry for entry in entries if isinstance(entry, Given | Told)]


@router.get("/history/{duel}/log.txt")
async def campaign_log(duel: str, site: ThisSite, at: ThisTable) -> Response:
    past = await _find(site.store.journal, at.referee.table, duel)
    return PlainTextResponse(export.campaign_log(past, await site.store.journal.entries(duel)))


@router.get("/history/{duel}/summary")
async def summary(duel: str, site: ThisSite, at: ThisTable) -> DuelSummary:
    past = await _find(site.store.journal, at.referee.table, duel)
    return DuelSummary(text=export.summary(past, await site.store.journal.entries(duel)))


@router.get("/results.csv")
async def results(site: ThisSite, at: ThisTable) -> Response:
    async def rows() -> AsyncIterator[str]:
        yield "\N{ZERO WIDTH NO-BREAK SPACE}"  # Without this mark, Excel does not take it for UTF-8.
        yield export.results_csv([])
        before, most = None, site.limits.csv_rows_at_once
        while duels := await site.store.journal.duels(at.referee.table, most, before, "all"):
            yield export.results_csv(duels, header=False)
            before = duels[-1].id

    saved_as = f'attachment; filename="slamcup-{at.referee.table}.csv"'
    return StreamingResponse(rows(), media_type="text/csv", headers={"content-disposition": saved_as})


async def _find(journal: Journal, table: str, duel: str) -> PastDuel:
    past = await journal.duel(duel)
    if past is None or past.table != table:
        raise HTTPException(404, "There is no such duel at this table.")
    return past
