"""What a walk-up table tells its own pages, and the organiser."""

from rules.convention.people import People
from rules.convention.walk_up import entrants, seating
from rules.convention.walk_up.queue import Place, QueueState
from rules.convention.walk_up.scheduler import unconfirmed
from rules.convention.walk_up.snapshot import TableSnapshot
from rules.games.kit import listed
from rules.wire.hall import Person
from rules.wire.message import Message, Part
from rules.wire.seats import MAX_WORDS

LOW_BATTERY = 0.15
MOST_TROUBLES = 4


class SeatedPlayer(Part):
    who: str | None  # None for the referee's own fighter.
    name: str
    seat: str | None
    on_phone: bool
    phoneless: bool


class Entrant(Person):
    checked_in: bool
    rattled: bool


class Lobby(Message):
    """How the queue stands, for the stage, the kiosk and visitors' phones. It never goes to the broker."""

    channel = "lobby"
    retained = True

    open: bool
    between: bool  # No duel needs the stage.
    cups: int
    free: tuple[str, ...]  # The seats whose cups anyone may pick up and rattle.
    reserved: dict[str, str]  # The seat that waits for each of the next pair, by `who`.
    queue: tuple[Person, ...]
    next: tuple[Person, ...]  # The first in the queue who can play now.
    stranded: tuple[Person, ...]  # Those in the queue who have no phone, while no cup works.
    up: tuple[SeatedPlayer, ...]
    match: tuple[Entrant, ...]  # A match that has been called to this table.
    called_to: dict[str, str]  # The table of every entrant in the hall whose match is called, by `who`.
    champion: Person | None
    endings: dict[str, str]  # Why people's turns or places have lately ended, by `who`.
    until: float | None  # When the wait for a rival or an entrant ends, on the referee's clock.
    off_at: float | None  # When a facedown that nobody ends is called off.
    called_off: str | None  # Why the last pair's fight was, if this table gave up on it.


def lobby_of(table: str, state: QueueState, until: float | None, snapshot: TableSnapshot) -> Lobby:
    decisions, people, cups = snapshot.decisions, snapshot.decisions.people, snapshot.cups
    waiting, match, attendance = state.waiting(decisions), decisions.called.get(table), state.attendance
    next_pair = seating.next_pair(waiting, len(cups))
    called = entrants.as_visitors(match, attendance, cups) if match and attendance else []
    facing_off = state.on and snapshot.duel and snapshot.duel.phase in ("readying", "facedown")
    return Lobby(
        open=decisions.walk_up(table),
        between=not state.on and not snapshot.duel_running,
        cups=len(cups),
        free=() if called else tuple(cup.id for cup in seating.free_cups(cups, waiting)),
        reserved={who: cup.id for who, cup in seating.hand_out(cups, called or next_pair).items()},
        queue=tuple(map(people.shown, state.queue)),
        next=tuple(map(people.shown, next_pair)),
        stranded=tuple(people.shown(it) for it in state.queue if not (cups or it.device)),
        up=tuple(map(_seated, state.on.places if state.on else ())),
        match=tuple(
            Entrant(
                **dict(people.shown(it)),
                checked_in=it.who in attendance.checked_in,
                rattled=it.who in attendance.rattled,
            )
            for it in called
            if attendance
        ),
        called_to=decisions.called_to,
        champion=people.shown(decisions.champion) if decisions.champion else None,
        endings={who: words for who, it in state.endings.items() if (words := it.words(who, decisions))},
        until=None if state.on else until,
        off_at=until if facing_off else None,
        called_off=_why_called_off(state, people),
    )


def _why_called_off(state: QueueState, people: People) -> str | None:
    """Those at real cups may have no phone to tell them."""
    visitors = state.matchup.visitors if state.matchup else ()
    reasons = {
        people.shown(it).name: state.endings[it.who].reason for it in visitors if it.who in state.endings
    }
    if missing := [name for name, reason in reasons.items() if reason in ("idle", "forfeit")]:
        return f"The fight's off. The table waited in vain for {listed(missing)}."
    if "cup_failed" in reasons.values():
        return "The fight's off, since a cup stopped working."
    return "The match is off. Go and see the organiser." if "undecided" in reasons.values() else None


def _seated(place: Place) -> SeatedPlayer:
    return SeatedPlayer(
        who=place.visitor.who if place.visitor else None,
        name=place.name,
        seat=place.seat,
        on_phone=place.on_phone,
        phoneless=place.phoneless,
    )


def troubles(state: QueueState, snapshot: TableSnapshot, *faults: str | None) -> tuple[str, ...]:
    """What the organiser should come and look at."""
    found = [fault for fault in faults if fault]
    if state.on and snapshot.duel and unconfirmed(state.on, snapshot.duel):
        found.append("A player with no phone has a die to confirm. Use the kiosk or the console.")
    for seat in (seat for seat in snapshot.seats.seats if seat.link != "touch"):
        if not seat.online:
            found.append(f"{seat.id} is offline.")
            continue
        found += [f"{seat.id}: {words}" for words in seat.faults]
        if seat.battery is not None and seat.battery < LOW_BATTERY:
            found.append(f"{seat.id} has a low battery.")
    return tuple(words[:MAX_WORDS] for words in found[:MOST_TROUBLES])
