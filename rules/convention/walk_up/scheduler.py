"""Calls people up and moves them along. It is a synchronous machine: `step` says what to do next."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from random import Random

from rules.convention import names
from rules.convention.bracket import Match
from rules.convention.decisions import Decisions
from rules.convention.walk_up import seating
from rules.convention.walk_up.queue import Matchup, Place, QueueState, Visitor
from rules.referee.commands import Abandon, Again, Start
from rules.wire.hall import MatchCall
from rules.wire.public import Duel, Seats

LONE_WAIT_S = 15.0  # For a partner, before the referee obliges.
MATCH_WAIT_S = 60.0  # For a match's players to cross the hall.
STEP_UP_S = 30.0  # To reach the table and rattle.
IDLE_S = 20.0  # To rattle again, or to slam.
SECOND_LOOK_S = 3.0  # Before a doubted die with no phone behind it is thrown again.
REST_S = {"practice": 4.0, "duel": 12.0}  # The stage needs this long to tell how it ended.
BREATHER_S = 4.0  # Between pairs, so that the queue and the QR code are seen.

Action = Start | Abandon | Again | tuple[str, MatchCall]


@dataclass(frozen=True, slots=True)
class TableSnapshot:
    """All that the scheduler goes by."""

    now: float
    day: str
    duel: Duel | None
    seats: Seats
    decisions: Decisions
    away_s: float = 0.0  # How long in all the referee could not listen, which counts against nobody.


class Scheduler:
    def __init__(self, table: str, queue_state: QueueState, random: Random) -> None:
        self.queue_state = queue_state
        self.until: float | None = None  # When the present wait ends.
        self._table = table
        self._random = random
        self._waiting_for: object = None
        self._since = 0.0  # On a clock that stands still while the referee is away.
        self._not_before = -math.inf
        self._thrown_again: set[str] = set()

    def step(self, snapshot: TableSnapshot) -> Action | None:
        """A command names the duel in the snapshot. After a `Start`, put the new duel's id on the matchup."""
        action = self._decide(snapshot)
        if action is None or isinstance(action, tuple):
            return action
        return action.model_copy(update={"duel": snapshot.duel.id if snapshot.duel else ""})

    def _decide(self, snapshot: TableSnapshot) -> Action | None:
        self.until = None
        matchup, duel = self.queue_state.matchup, snapshot.duel
        ours = duel if matchup and duel and duel.id == matchup.duel else None
        if (
            matchup
            and ours
            and [place.name for place in matchup.places] != seating.shown_names(matchup, snapshot.decisions)
        ):
            return self._rename(matchup, ours, snapshot)
        if matchup and not matchup.over:
            return self._mind(matchup, ours, snapshot)
        if not snapshot.decisions.walk_up(self._table) or (duel and not duel.outcome):
            self._waiting_for = None
            return None
        if match := snapshot.decisions.called.get(self._table):
            return self._call_match(match, snapshot)
        return self._call_queue(snapshot)

    def _waited(self, what: object, seconds: float, snapshot: TableSnapshot) -> bool:
        if what != self._waiting_for:
            self._waiting_for, self._since = what, snapshot.now - snapshot.away_s
        self.until = self._since + snapshot.away_s + seconds
        return snapshot.now >= self.until

    def _call_queue(self, snapshot: TableSnapshot) -> Action | None:
        cups = seating.working_cups(snapshot.seats)
        for cup in cups:
            if cup.rattling and cup in seating.free_cups(cups, self.queue_state.queue):
                named = names.person(names.made_up(self._random))
                self.queue_state.queue.append(Visitor(who=named.who, name=named.name, cup=cup.id))
        chosen = seating.seatable(self.queue_state.queue, len(cups))
        if not chosen:
            self._waiting_for = None
            return None
        lone = len(chosen) == 1 and not self._waited(chosen[0].who, LONE_WAIT_S, snapshot)
        return None if lone or snapshot.now < self._not_before else self._call(chosen, snapshot)

    def _call_match(self, match: Match, snapshot: TableSnapshot) -> Action | None:
        cups = seating.working_cups(snapshot.seats)
        queued = {visitor.who: visitor for visitor in self.queue_state.queue}
        pair = [queued.get(it.who) or Visitor(who=it.who, name=it.name) for it in match.people]
        here = [who for who in match.pair if who in queued]
        late = self._waited(match, MATCH_WAIT_S, snapshot)
        if len(seating.seatable(pair, len(cups))) < 2:
            return self._walkover(match, here) if late else None
        come = len(here) == 2 or any(cup.rattling for cup in cups)
        return (
            self._call(pair, snapshot, match) if (come or late) and snapshot.now >= self._not_before else None
        )

    def _walkover(self, match: Match, here: Sequence[str]) -> Action:
        winner = here[0] if len(here) == 1 else None
        return match.key, match.call(self._table, winner, missed=winner is None)

    def _call(
        self, visitors: Sequence[Visitor], snapshot: TableSnapshot, match: Match | None = None
    ) -> Start:
        cups = seating.hand_out(seating.working_cups(snapshot.seats), visitors)
        spare = self._random.sample(list(seating.fighters()), 2)
        places = []
        for visitor, fighter in zip(visitors, spare, strict=False):
            # In a match both have the same fighter, so that only the hands differ.
            place = Place(visitor=visitor, fighter=spare[0] if match else visitor.fighter or fighter)
            if cup := cups.get(visitor.who):
                place.seat, place.camera = cup.id, cup.reads_dice
            else:
                self.queue_state.phones += 1
                # The seats of the Keeper's own invitations have no leading zero.
                place.seat, place.on_phone = f"phone-0{self.queue_state.phones}/cup", True
            places.append(place)
        if len(places) == 1:
            places.append(Place(visitor=None, fighter=spare[1]))
        called = {visitor.who for visitor in visitors}
        self.queue_state.queue = [visitor for visitor in self.queue_state.queue if visitor.who not in called]
        self.queue_state.matchup = Matchup(
            places=places,
            act="duel" if match or all(visitor.practised for visitor in visitors) else "practice",
            event=snapshot.decisions.event,
            day=snapshot.day,
            match=(match.key, match.call(self._table)) if match else None,
        )
        return self._start(self.queue_state.matchup, snapshot)

    def _start(self, matchup: Matchup, snapshot: TableSnapshot) -> Start:
        matchup.duel = None
        self._thrown_again.clear()
        for place, name in zip(matchup.places, seating.shown_names(matchup, snapshot.decisions), strict=True):
            place.name = name
        return seating.start(matchup, self._table)

    def _rename(self, matchup: Matchup, duel: Duel, snapshot: TableSnapshot) -> Action:
        """A name is in all that a duel says, so the duel begins again or, if it is over, leaves the stage."""
        if matchup.over or (duel.outcome and matchup.act == "duel"):
            self._close(matchup, snapshot)
            return Abandon()
        return self._start(matchup, snapshot)

    def _mind(self, matchup: Matchup, duel: Duel | None, snapshot: TableSnapshot) -> Action | None:
        if matchup.duel is None and not _taken(matchup, snapshot.duel):
            return self._start(matchup, snapshot)
        if duel is None:  # The Keeper has called it off, or has started another.
            return self._dismiss(
                matchup, [place.name for place in matchup.places] if snapshot.duel else (), snapshot
            )
        if duel.outcome:
            return self._rest(matchup, duel, snapshot)
        if matchup.match and not snapshot.decisions.match_at(self._table, *matchup.match):
            self._close(matchup, snapshot)
            return Abandon()
        if duel.phase == "asking":
            return self._second_look(matchup, duel, snapshot)
        patience = STEP_UP_S if duel.phase == "readying" and not duel.answers else IDLE_S
        if not self._waited((duel.id, duel.phase, len(duel.answers)), patience, snapshot):
            return None
        return self._dismiss(matchup, _stayed(matchup, duel, snapshot.seats), snapshot) or Abandon()

    def _rest(self, matchup: Matchup, duel: Duel, snapshot: TableSnapshot) -> Action | None:
        if not self._waited((duel.id, duel.outcome), REST_S[matchup.act], snapshot):
            return None
        if matchup.act == "duel":
            self._close(matchup, snapshot)
            if (
                matchup.match and duel.outcome and not duel.outcome.winners
            ):  # Both fell, so it is played again.
                self.queue_state.queue[:0] = [visitor for visitor in matchup.visitors if visitor.ticket]
            return None
        matchup.act = "duel"
        return self._start(matchup, snapshot)

    def _second_look(self, matchup: Matchup, duel: Duel, snapshot: TableSnapshot) -> Again | None:
        """With no phone to confirm a die, they throw again once. After that the referee's patience runs."""
        for key, ask in unconfirmed(matchup, duel).items():
            if key not in self._thrown_again:
                if not self._waited(ask, SECOND_LOOK_S, snapshot):
                    return None
                self._thrown_again.add(key)
                return Again(ask=ask)
        return None

    def _dismiss(self, matchup: Matchup, stayed: Collection[str], snapshot: TableSnapshot) -> Action | None:
        """Ends a matchup with no result. Those who stayed keep their places or, in a match, go through."""
        staying = [place.visitor for place in matchup.places if place.visitor and place.name in stayed]
        match = matchup.match and snapshot.decisions.match_at(self._table, *matchup.match)
        if match and match.due and len(staying) < 2:
            return self._walkover(
                match, [visitor.who for visitor in staying]
            )  # The next step ends the matchup.
        self._close(matchup, snapshot)
        practised = {"practised": True} if matchup.act == "duel" else {}
        self.queue_state.queue[:0] = [
            it.model_copy(update=practised) for it in staying if it.ticket or not matchup.match
        ]
        return None

    def _close(self, matchup: Matchup, snapshot: TableSnapshot) -> None:
        matchup.over, self.until, self._waiting_for = True, None, None
        self._not_before = snapshot.now + BREATHER_S


def _taken(matchup: Matchup, duel: Duel | None) -> bool:
    """Whether a duel is running that is not this matchup's own, left from before a restart."""
    if duel is None or duel.outcome:
        return False
    return duel.keeper or {it.seat for it in duel.players} != {place.seat for place in matchup.places}


def unconfirmed(matchup: Matchup, duel: Duel) -> dict[str, str]:
    """The doubted throws of people with no phone: each one's asking, by its key."""
    seats = {place.seat for place in matchup.places if place.phoneless}
    return {
        it.throw.key: it.id for it in duel.asks if it.throw and it.by == "confirming" and it.seat in seats
    }


def _stayed(matchup: Matchup, duel: Duel, seats: Seats) -> list[str]:
    """Who has done their part, or could not because their cup has failed."""
    working = {cup.id for cup in seating.working_cups(seats)}
    down = {seat.id for seat in seats.seats if seat.cup_down}
    return [
        place.name
        for place in matchup.places
        if (place.name not in duel.waiting_on if duel.phase == "readying" else place.seat in down)
        or (place.seat not in working and not place.on_phone)
    ]
