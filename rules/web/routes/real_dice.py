"""Where pages send pictures of dice. The body of each request is the picture itself."""

from collections.abc import Collection

from fastapi import APIRouter, HTTPException, Request

from rules.web.passes import MySeat
from rules.web.real_dice import PhotographResult, TrayState
from rules.web.routes.walk_up import ThisQueue
from rules.web.site import ServedTable, ThisTable
from rules.wire.public import Asking, Duel
from rules.wire.topics import SeatId

router = APIRouter(prefix="/t/{table}")


@router.post("/keeper/photo")
async def keepers_photograph(ask: str, request: Request, at: ThisTable) -> PhotographResult:
    return await at.real_dice.take_photograph(ask, request.body, lambda _duel, _asking: None)


@router.post("/cup/photo")
async def players_photograph(ask: str, request: Request, at: ThisTable, seat: MySeat) -> PhotographResult:
    return await _photograph_for([seat], ask, request, at)


@router.post("/kiosk/photo")
async def kiosks_photograph(ask: str, request: Request, at: ThisTable, queue: ThisQueue) -> PhotographResult:
    return await _photograph_for(queue.state.phoneless_seats, ask, request, at)


@router.post("/keeper/tray")
async def keepers_tray(left: SeatId, right: SeatId, request: Request, at: ThisTable) -> TrayState:
    return await at.real_dice.take_frame([left, right], request.body)


@router.post("/cup/tray")
async def players_tray(request: Request, at: ThisTable, seat: MySeat) -> TrayState:
    return await at.real_dice.take_frame([seat], request.body)


async def _photograph_for(
    seats: Collection[str], ask: str, request: Request, at: ServedTable
) -> PhotographResult:
    def check(duel: Duel, asking: Asking) -> None:
        if asking.seat not in seats:
            raise HTTPException(403, "That is not yours to answer.")
        if asking.by == "cup":
            raise HTTPException(403, "Throw that with your cup.")
        # A player may take a better photograph, but none may stand in for what a hub has read.
        if asking.guess and any(it.seat == asking.seat and it.dice == "camera" for it in duel.players):
            raise HTTPException(403, "Those dice have been read. Confirm them, or ask the Keeper.")

    return await at.real_dice.take_photograph(ask, request.body, check)
