"""Calls people up and moves them along."""

import math
from collections.abc import Sequence
from random import Random

from rules.convention.bracket import Match
from rules.convention.waits import Waits
from rules.convention.walk_up import entrants, seating
from rules.convention.walk_up.endings import Reason
from rules.convention.walk_up.queue import Attendance, CalledMatch, Matchup, Place, QueueState, Visitor
from rules.convention.walk_up.snapshot import Countdown, TableSnapshot
from rules.referee.commands import Abandon, Again, Start
from rules.wire.hall import MatchCall, Person
from rules.wire.public import Duel

Action = Start | Abandon | Again | CalledMatch  # A command for the referee, or a fact about a match.


class Scheduler:
    """A synchronous machine for one table: `step` changes its queue's state, and says what to do next."""

    def __init__(self, table: str, state: QueueState, waits: Waits, random: Random) -> None:
        self.state = state
        self.countdown = Countdown()  # The wait that the stage shows.
        # The made-up person for whoever next rattles a free cup. The service supplies another after each.
        self.passer_by: Person | None = None
        self._table, self._waits, self._random = table, waits, random
        self._without_cups = Countdown()
        self._next_call = -math.inf
        self._thrown_again: set[str] = set()

    def step(self, snapshot: TableSnapshot) -> Action | None:
        """A command names the duel in the snapshot. After a `Start`, put the new duel's id on the matchup."""
        self.state.follow(snapshot.decisions, self._table)
        self._release_stranded(snapshot)
        action = self._decide(snapshot)
        if action is None or isinstance(action, tuple):
            return action
        return action.model_copy(update={"duel": snapshot.duel.id if snapshot.duel else ""})

    def next_due(self, now: float) -> float:
        """When time alone may next change something, after a step at `now` that changed nothing."""
        if self.state.attendance:  # No news says that an entrant has finished at another table.
            return now
        ends = (self.countdown.ends, self._without_cups.ends, self._next_call)
        return min((end for end in ends if end is not None and end > now), default=math.inf)

    def _release_stranded(self, snapshot: TableSnapshot) -> None:
        if snapshot.cups or all(visitor.device for visitor in self.state.queue):
            self._without_cups.stop()
        elif self._without_cups.ran_out("cups", self._waits.cups_s, snapshot):
            self.state.send_away(lambda visitor: visitor.device is None, "no_cups")

    def _decide(self, snapshot: TableSnapshot) -> Action | None:
        self.countdown.ends = None
        matchup, duel = self.state.matchup, snapshot.duel
        ours = duel if matchup and duel and duel.id == matchup.duel else None
        if matchup and ours and _renamed(matchup, snapshot):
            return self._rename(matchup, ours, snapshot)
        if matchup and not matchup.over:
            return self._watch(matchup, ours, snapshot)
        if not snapshot.decisions.walk_up(self._table) or snapshot.duel_running:
            self.countdown.stop()
            return None
        if attendance := self.state.attendance:
            return self._call_match(snapshot.decisions.called[self._table], attendance, snapshot)
        return self._call_queue(snapshot)

    # Between duels

    def _call_queue(self, snapshot: TableSnapshot) -> Start | None:
        state, cups = self.state, snapshot.cups
        for cup in seating.free_cups(cups, state.waiting(snapshot.decisions)):
            if cup.rattling and self.passer_by:
                state.join(Visitor(**dict(self.passer_by), cup=cup.id))
                self.passer_by = None
        pair = seating.next_pair(state.waiting(snapshot.decisions), len(cups))
        if not pair:
            self.countdown.stop()
            return None
        if len(pair) == 1 and not self.countdown.ran_out(pair[0].who, self._waits.rival_s, snapshot):
            return None
        return self._seat(pair, snapshot) if snapshot.now >= self._next_call else None

    def _call_match(self, match: Match, attendance: Attendance, snapshot: TableSnapshot) -> Action | None:
        cups = snapshot.cups
        pair = entrants.as_visitors(match, attendance, cups)
        entrants.note_rattles(attendance, pair, cups)
        if not snapshot.playing_elsewhere.isdisjoint(match.pair):
            self.countdown.stop()
            return None
        late = self.countdown.ran_out(match, self._waits.entrants_s, snapshot)
        if entrants.both_here(attendance, pair, cups, late):
            return self._seat(pair, snapshot, match) if snapshot.now >= self._next_call else None
        return self._settle(match, entrants.after_waiting(match, attendance)) if late else None

    def _settle(self, match: Match, call: MatchCall) -> CalledMatch:
        """Ends a match that was not played out."""
        for person in match.people:
            beaten: Reason = "forfeit" if call.winner else "undecided"
            self.state.tell(person, "walkover" if person.who == call.winner else beaten, match.people)
        return match.key, call

    def _seat(
        self, visitors: Sequence[Visitor], snapshot: TableSnapshot, match: Match | None = None
    ) -> Start:
        state, cups = self.state, seating.hand_out(snapshot.cups, visitors)
        spare = self._random.sample(list(seating.fighters()), 2)
        places = []
        for visitor, fighter in zip(visitors, spare, strict=False):
            # In a match both have the same fighter, so that only the hands differ.
            place = Place(visitor=visitor, fighter=spare[0] if match else visitor.fighter or fighter)
            if cup := cups.get(visitor.who):
                place.seat, place.camera = cup.id, cup.reads_dice
            else:
                state.phones += 1
                # The seats of the Keeper's own invitations have no leading zero.
                place.seat, place.on_phone = f"phone-0{state.phones}/cup", True
            places.append(place)
            state.queue = [waiting for waiting in state.queue if waiting.who != visitor.who]
            state.endings.pop(visitor.who, None)
        if len(places) == 1:
            places.append(Place(visitor=None, fighter=spare[1]))
        state.matchup = Matchup(
            places=places,
            act="duel" if match or all(visitor.practised for visitor in visitors) else "practice",
            event=snapshot.decisions.event,
            day=snapshot.day,
            match=(match.key, match.call(self._table)) if match else None,
            result_key=match.result_key if match else None,
        )
        return self._start(state.matchup, snapshot)

    def _start(self, matchup: Matchup, snapshot: TableSnapshot) -> Start:
        matchup.duel = None
        self.countdown.stop()
        self._thrown_again.clear()
        names = seating.shown_names(matchup, snapshot.decisions.people)
        for place, name in zip(matchup.places, names, strict=True):
            place.name = name
        return seating.start_command(matchup, self._table)

    # During a duel

    def _rename(self, matchup: Matchup, duel: Duel, snapshot: TableSnapshot) -> Action:
        """A name is in all that a duel says, so the duel begins again or, if it is over, leaves the stage."""
        if matchup.over or (duel.outcome and matchup.act == "duel"):
            self._close(matchup, snapshot)
            return Abandon()
        return self._start(matchup, snapshot)

    def _watch(self, matchup: Matchup, duel: Duel | None, snapshot: TableSnapshot) -> Action | None:
        """`duel` is the matchup's own, if that is the one on the table."""
        if duel and duel.outcome:
            return self._rest(matchup, duel, snapshot)
        match = snapshot.decisions.standing_match(*matchup.match) if matchup.match else None
        if matchup.match and not (match and match.due):
            self._close(matchup, snapshot)
            return Abandon() if duel else None
        if matchup.duel is None and not _table_taken(matchup, snapshot.duel):
            return self._start(matchup, snapshot)
        if duel is None and snapshot.duel:
            return self._dismiss(matchup, match, matchup.places, "interrupted", snapshot)
        if duel is None:
            return self._dismiss(matchup, match, [], "called_off", snapshot)
        if duel.phase == "asking":
            return self._second_look(matchup, duel, snapshot)
        patience = self._waits.step_up_s if duel.phase == "readying" else self._waits.idle_s
        if not self.countdown.ran_out((duel.id, duel.phase, len(duel.answers)), patience, snapshot):
            return None
        stayed = _stayed(matchup, duel, snapshot)
        reason: Reason = "cup_failed" if len(stayed) == len(matchup.visitors) else "rival_left"
        return self._dismiss(matchup, match, stayed, reason, snapshot) or Abandon()

    def _rest(self, matchup: Matchup, duel: Duel, snapshot: TableSnapshot) -> Start | None:
        """Leaves the stage time to tell how it ended. The duel follows a practice."""
        seconds = self._waits.after_practice_s if matchup.act == "practice" else self._waits.after_duel_s
        if not self.countdown.ran_out((duel.id, duel.outcome), seconds, snapshot):
            return None
        if matchup.act == "practice":
            matchup.act = "duel"
            return self._start(matchup, snapshot)
        winners = duel.outcome.winners if duel.outcome else ()
        doubted = matchup.match and not entrants.played_by_two(matchup, duel)
        for place in matchup.places:
            fate: Reason = "won" if place.name in winners else "lost" if winners else "drawn"
            if place.visitor:
                self.state.tell(place.visitor, "undecided" if doubted else fate, matchup.visitors)
        self._close(matchup, snapshot)
        return None

    def _second_look(self, matchup: Matchup, duel: Duel, snapshot: TableSnapshot) -> Again | None:
        """With no phone to confirm a die, they throw again once. After that the referee's patience runs."""
        for key, ask in unconfirmed(matchup, duel).items():
            if key not in self._thrown_again:
                if not self.countdown.ran_out(ask, self._waits.second_look_s, snapshot):
                    return None
                self._thrown_again.add(key)
                return Again(ask=ask)
        return None

    def _dismiss(
        self,
        matchup: Matchup,
        match: Match | None,
        stayed: Sequence[Place],
        reason: Reason,
        snapshot: TableSnapshot,
    ) -> CalledMatch | None:
        """Ends a matchup with no result. Those who stayed keep their places, and are told the reason."""
        if match and len(stayed) < 2:
            return self._settle(match, entrants.after_stalling(match, stayed))  # The next step closes it.
        self._close(matchup, snapshot)
        staying = [place.visitor for place in stayed if place.visitor]
        for visitor in matchup.visitors:
            blameless = visitor in staying or reason == "called_off"
            self.state.tell(visitor, reason if blameless else "idle", matchup.visitors)
        if match is None and matchup.event == snapshot.decisions.event:  # A match is simply called again.
            practised = {"practised": True} if matchup.act == "duel" else {}
            self.state.queue[:0] = [visitor.model_copy(update=practised) for visitor in staying]
        return None

    def _close(self, matchup: Matchup, snapshot: TableSnapshot) -> None:
        matchup.over = True
        self.countdown.stop()
        self._next_call = snapshot.now + self._waits.between_pairs_s


def _renamed(matchup: Matchup, snapshot: TableSnapshot) -> bool:
    return [it.name for it in matchup.places] != seating.shown_names(matchup, snapshot.decisions.people)


def _table_taken(matchup: Matchup, duel: Duel | None) -> bool:
    """Whether a duel is running, other than one that this matchup began just before a restart."""
    if duel is None or duel.outcome:
        return False
    return duel.keeper or {it.seat for it in duel.players} != {place.seat for place in matchup.places}


def unconfirmed(matchup: Matchup, duel: Duel) -> dict[str, str]:
    """The doubted throws of people with no phone: the id of each one's asking, by its key."""
    seats = {place.seat for place in matchup.places if place.phoneless}
    return {
        it.throw.key: it.id for it in duel.asks if it.throw and it.by == "confirming" and it.seat in seats
    }


def _stayed(matchup: Matchup, duel: Duel, snapshot: TableSnapshot) -> list[Place]:
    """Who has done their part, or could not because their cup has failed."""
    working = {cup.id for cup in snapshot.cups}
    down = {seat.id for seat in snapshot.seats.seats if seat.cup_down}

    def did_their_part(place: Place) -> bool:
        return place.name not in duel.waiting_on if duel.phase == "readying" else place.seat in down

    return [
        place
        for place in matchup.places
        if place.visitor and (did_their_part(place) or not (place.on_phone or place.seat in working))
    ]
