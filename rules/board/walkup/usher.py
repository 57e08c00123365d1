"""Calls people up and moves them along. It is a synchronous machine: `step` says what to do next."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from random import Random

from rules.board.hall import names
from rules.board.hall.bracket import Match
from rules.board.hall.notices import Notices
from rules.board.walkup import casting
from rules.board.walkup.sheet import Bill, Place, Sheet, Visitor
from rules.referee.commands import Abandon, Again, Start
from rules.wire.hall import Call
from rules.wire.public import Duel, Seats

LONE_WAIT_S = 15.0  # For a partner, before the referee obliges.
MATCH_WAIT_S = 60.0  # For a match's players to cross the hall.
STEP_UP_S = 30.0  # To reach the table and rattle.
IDLE_S = 20.0  # To rattle again, or to slam.
SECOND_LOOK_S = 3.0  # Before a doubted die with no phone behind it is thrown again.
REST_S = {"practice": 4.0, "duel": 12.0}  # The stage needs this long to tell how it ended.
BREATHER_S = 4.0  # Between pairs, so that the queue and the QR code are seen.

Action = Start | Abandon | Again | tuple[str, Call]


@dataclass(frozen=True, slots=True)
class Sight:
    """All that the usher goes by."""

    now: float
    day: str
    duel: Duel | None
    seats: Seats
    notices: Notices


class Usher:
    def __init__(self, table: str, sheet: Sheet, random: Random) -> None:
        self.sheet = sheet
        self.until: float | None = None  # When the present wait ends.
        self._table = table
        self._random = random
        self._waiting_for: object = None
        self._since = 0.0
        self._not_before = -math.inf
        self._thrown_again: set[str] = set()

    def step(self, sight: Sight) -> Action | None:
        """After a `Start`, put the new duel's id on the bill."""
        self.until = None
        bill, duel = self.sheet.bill, sight.duel
        ours = duel if bill and duel and duel.id == bill.duel else None
        if bill and ours and [place.name for place in bill.places] != casting.billing(bill, sight.notices):
            return self._rename(bill, ours, sight)
        if bill and not bill.over:
            return self._mind(bill, ours, sight)
        if not sight.notices.walk_up(self._table) or (duel and not duel.outcome):
            self._waiting_for = None
            return None
        if match := sight.notices.called.get(self._table):
            return self._call_match(match, sight)
        return self._call_queue(sight)

    def _waited(self, what: object, seconds: float, now: float) -> bool:
        if what != self._waiting_for:
            self._waiting_for, self._since = what, now
        self.until = self._since + seconds
        return now >= self.until

    def _call_queue(self, sight: Sight) -> Action | None:
        cups = casting.working_cups(sight.seats)
        for cup in cups:
            if cup.rattling and cup in casting.free_cups(cups, self.sheet.queue):
                named = names.person(names.made_up(self._random))
                self.sheet.queue.append(Visitor(who=named.who, name=named.name, cup=cup.id))
        chosen = casting.seatable(self.sheet.queue, len(cups))
        if not chosen:
            self._waiting_for = None
            return None
        lone = len(chosen) == 1 and not self._waited(chosen[0].who, LONE_WAIT_S, sight.now)
        return None if lone or sight.now < self._not_before else self._call(chosen, sight)

    def _call_match(self, match: Match, sight: Sight) -> Action | None:
        cups = casting.working_cups(sight.seats)
        queued = {visitor.who: visitor for visitor in self.sheet.queue}
        pair = [queued.get(it.who) or Visitor(who=it.who, name=it.name) for it in match.people]
        here = [who for who in match.pair if who in queued]
        late = self._waited(match, MATCH_WAIT_S, sight.now)
        if len(casting.seatable(pair, len(cups))) < 2:
            return self._walkover(match, here) if late else None
        come = len(here) == 2 or any(cup.rattling for cup in cups)
        return self._call(pair, sight, match) if (come or late) and sight.now >= self._not_before else None

    def _walkover(self, match: Match, here: Sequence[str]) -> Action:
        winner = here[0] if len(here) == 1 else None
        return match.key, match.call(self._table, winner, missed=winner is None)

    def _call(self, visitors: Sequence[Visitor], sight: Sight, match: Match | None = None) -> Start:
        cups = casting.hand_out(casting.working_cups(sight.seats), visitors)
        spare = self._random.sample(list(casting.fighters()), 2)
        places = []
        for visitor, fighter in zip(visitors, spare, strict=False):
            # In a match both have the same fighter, so that only the hands differ.
            place = Place(visitor=visitor, fighter=spare[0] if match else visitor.fighter or fighter)
            if cup := cups.get(visitor.who):
                place.seat, place.camera = cup.id, "camera" in cup.sensors
            else:
                self.sheet.phones += 1
                # The seats of the Keeper's own invitations have no leading zero.
                place.seat, place.on_phone = f"phone-0{self.sheet.phones}/cup", True
            places.append(place)
        if len(places) == 1:
            places.append(Place(visitor=None, fighter=spare[1]))
        called = {visitor.who for visitor in visitors}
        self.sheet.queue = [visitor for visitor in self.sheet.queue if visitor.who not in called]
        self.sheet.bill = Bill(
            places=places,
            act="duel" if match or all(visitor.practised for visitor in visitors) else "practice",
            event=sight.notices.event,
            day=sight.day,
            match=(match.key, match.call(self._table)) if match else None,
        )
        return self._start(self.sheet.bill, sight)

    def _start(self, bill: Bill, sight: Sight) -> Start:
        bill.duel = None
        self._thrown_again.clear()
        for place, name in zip(bill.places, casting.billing(bill, sight.notices), strict=True):
            place.name = name
        return casting.start(bill, self._table)

    def _rename(self, bill: Bill, duel: Duel, sight: Sight) -> Action:
        """A name is in all that a duel says, so the duel begins again or, if it is over, leaves the stage."""
        if bill.over or (duel.outcome and bill.act == "duel"):
            self._close(bill, sight)
            return Abandon()
        return self._start(bill, sight)

    def _mind(self, bill: Bill, duel: Duel | None, sight: Sight) -> Action | None:
        if bill.duel is None:
            return self._start(bill, sight)
        if duel is None:  # The Keeper has called it off, or has started one of his own.
            return self._dismiss(bill, [place.name for place in bill.places] if sight.duel else (), sight)
        if duel.outcome:
            return self._rest(bill, duel, sight)
        if bill.match and not sight.notices.match_at(self._table, *bill.match):
            self._close(bill, sight)
            return Abandon()
        if duel.phase == "asking":
            return self._second_look(bill, duel, sight.now)
        patience = STEP_UP_S if duel.phase == "readying" and not duel.answers else IDLE_S
        if not self._waited((duel.id, duel.phase, len(duel.answers)), patience, sight.now):
            return None
        return self._dismiss(bill, _stayed(bill, duel, sight.seats), sight) or Abandon()

    def _rest(self, bill: Bill, duel: Duel, sight: Sight) -> Action | None:
        if not self._waited((duel.id, duel.outcome), REST_S[bill.act], sight.now):
            return None
        if bill.act == "duel":
            self._close(bill, sight)
            if bill.match and duel.outcome and not duel.outcome.winners:  # Both fell, so it is played again.
                self.sheet.queue[:0] = [visitor for visitor in bill.visitors if visitor.ticket]
            return None
        bill.act = "duel"
        return self._start(bill, sight)

    def _second_look(self, bill: Bill, duel: Duel, now: float) -> Again | None:
        """With no phone to confirm a die on, he throws again once. After that the referee's patience runs."""
        for key, ask in unconfirmed(bill, duel).items():
            if key not in self._thrown_again:
                if not self._waited(ask, SECOND_LOOK_S, now):
                    return None
                self._thrown_again.add(key)
                return Again(ask=ask)
        return None

    def _dismiss(self, bill: Bill, stayed: Collection[str], sight: Sight) -> Action | None:
        """Ends a bill with no result. Those who stayed keep their places or, in a match, go through."""
        kept = [place.visitor for place in bill.places if place.visitor and place.name in stayed]
        match = bill.match and sight.notices.match_at(self._table, *bill.match)
        if match and match.due and len(kept) < 2:
            return self._walkover(match, [visitor.who for visitor in kept])  # The next step ends the bill.
        self._close(bill, sight)
        practised = {"practised": True} if bill.act == "duel" else {}
        self.sheet.queue[:0] = [it.model_copy(update=practised) for it in kept if it.ticket or not bill.match]
        return None

    def _close(self, bill: Bill, sight: Sight) -> None:
        bill.over, self.until, self._waiting_for = True, None, None
        self._not_before = sight.now + BREATHER_S


def unconfirmed(bill: Bill, duel: Duel) -> dict[str, str]:
    """The doubted throws of people with no phone: each one's asking, by its key."""
    seats = {place.seat for place in bill.places if place.phoneless}
    return {
        it.throw.key: it.id for it in duel.asks if it.throw and it.by == "confirming" and it.seat in seats
    }


def _stayed(bill: Bill, duel: Duel, seats: Seats) -> list[str]:
    """Who has done his part, or could not because his cup has failed."""
    working = {cup.id for cup in casting.working_cups(seats)}
    down = {seat.id for seat in seats.seats if seat.cup_down}
    return [
        place.name
        for place in bill.places
        if (place.name not in duel.waiting_on if duel.phase == "readying" else place.seat in down)
        or (place.seat not in working and not place.on_phone)
    ]
