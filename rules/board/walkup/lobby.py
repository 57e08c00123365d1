"""What a walk-up table tells its own pages, and the organiser."""

from rules.board.walkup.casting import free_cups, hand_out, seatable, working_cups
from rules.board.walkup.sheet import Sheet
from rules.board.walkup.usher import Sight, unconfirmed
from rules.wire.hall import Person
from rules.wire.message import Message, Part

LOW_BATTERY = 0.15
MOST_TROUBLES = 4


class Up(Part):
    who: str | None  # None for the referee's own fighter.
    name: str
    seat: str | None
    on_phone: bool
    phoneless: bool


class Lobby(Message):
    channel = "lobby"
    retained = True

    open: bool
    between: bool  # No duel needs the stage.
    cups: int
    free: tuple[str, ...]  # The seats whose cups anyone may pick up and rattle.
    kept: dict[str, str]  # The seat that waits for each of the next pair, by `who`.
    queue: tuple[Person, ...]
    up: tuple[Up, ...]
    match: tuple[Person, ...]  # A match that has been called to this table.
    until: float | None  # When the usher stops waiting, on the referee's clock.


def lobby_of(table: str, sheet: Sheet, until: float | None, sight: Sight) -> Lobby:
    notices, cups = sight.notices, working_cups(sight.seats)
    match = notices.called.get(table)
    return Lobby(
        open=notices.walk_up(table),
        between=not sheet.on and not (sight.duel and not sight.duel.outcome),
        cups=len(cups),
        free=() if match else tuple(cup.id for cup in free_cups(cups, sheet.queue)),
        kept={}
        if match
        else {who: cup.id for who, cup in hand_out(cups, seatable(sheet.queue, len(cups))).items()},
        queue=tuple(map(notices.shown, sheet.queue)),
        up=tuple(
            Up(
                who=place.visitor.who if place.visitor else None,
                name=place.name,
                seat=place.seat,
                on_phone=place.on_phone,
                phoneless=place.phoneless,
            )
            for place in (sheet.on.places if sheet.on else ())
        ),
        match=tuple(map(notices.shown, match.people if match else ())),
        until=until,
    )


def troubles(sheet: Sheet, sight: Sight, *faults: str | None) -> tuple[str, ...]:
    found = [fault for fault in faults if fault]
    if sheet.on and sight.duel and unconfirmed(sheet.on, sight.duel):
        found.append("A player with no phone has a die to confirm. Use the kiosk or the console.")
    for seat in sight.seats.seats:
        if seat.link == "touch":
            continue
        found += (
            [f"{seat.id}: {words}" for words in seat.faults] if seat.online else [f"{seat.id} is offline."]
        )
        if seat.online and seat.battery is not None and seat.battery < LOW_BATTERY:
            found.append(f"{seat.id} has a low battery.")
    return tuple(words[:200] for words in found[:MOST_TROUBLES])
