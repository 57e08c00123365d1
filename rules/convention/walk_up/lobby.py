"""What a walk-up table tells its own pages, and the organiser."""

from rules.convention.walk_up.queue import QueueState
from rules.convention.walk_up.scheduler import TableSnapshot, unconfirmed
from rules.convention.walk_up.seating import free_cups, hand_out, seatable, working_cups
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
    reserved: dict[str, str]  # The seat that waits for each of the next pair, by `who`.
    queue: tuple[Person, ...]
    up: tuple[Up, ...]
    match: tuple[Person, ...]  # A match that has been called to this table.
    until: float | None  # When the scheduler stops waiting, on the referee's clock.


def lobby_of(table: str, queue_state: QueueState, until: float | None, snapshot: TableSnapshot) -> Lobby:
    decisions, cups = snapshot.decisions, working_cups(snapshot.seats)
    match = decisions.called.get(table)
    return Lobby(
        open=decisions.walk_up(table),
        between=not queue_state.on and not (snapshot.duel and not snapshot.duel.outcome),
        cups=len(cups),
        free=() if match else tuple(cup.id for cup in free_cups(cups, queue_state.queue)),
        reserved={}
        if match
        else {who: cup.id for who, cup in hand_out(cups, seatable(queue_state.queue, len(cups))).items()},
        queue=tuple(map(decisions.shown, queue_state.queue)),
        up=tuple(
            Up(
                who=place.visitor.who if place.visitor else None,
                name=place.name,
                seat=place.seat,
                on_phone=place.on_phone,
                phoneless=place.phoneless,
            )
            for place in (queue_state.on.places if queue_state.on else ())
        ),
        match=tuple(map(decisions.shown, match.people if match else ())),
        until=until,
    )


def troubles(queue_state: QueueState, snapshot: TableSnapshot, *faults: str | None) -> tuple[str, ...]:
    found = [fault for fault in faults if fault]
    if queue_state.on and snapshot.duel and unconfirmed(queue_state.on, snapshot.duel):
        found.append("A player with no phone has a die to confirm. Use the kiosk or the console.")
    for seat in snapshot.seats.seats:
        if seat.link == "touch":
            continue
        found += (
            [f"{seat.id}: {words}" for words in seat.faults] if seat.online else [f"{seat.id} is offline."]
        )
        if seat.online and seat.battery is not None and seat.battery < LOW_BATTERY:
            found.append(f"{seat.id} has a low battery.")
    return tuple(words[:200] for words in found[:MOST_TROUBLES])
