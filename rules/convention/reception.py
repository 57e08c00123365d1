"""Lets visitors into a table's queue, and checks entrants in for their matches."""

from dataclasses import dataclass

from rules.convention.hall import Hall
from rules.convention.walk_up import seating
from rules.convention.walk_up.queue import Visitor
from rules.convention.walk_up.service import QueueService
from rules.errors import RulesError
from rules.wire.hall import Person

NAME_HELD = (
    "That name has played from another phone or the kiosk. "
    "If it is yours, ask the organiser to free it. If not, add an initial."
)
WRONG_CODE = "That is not this entrant's check-in code. Ask the organiser for it."


@dataclass(frozen=True, slots=True)
class Entrance:
    """Where a visitor comes from."""

    device: str | None  # Their phone's id, or None at the kiosk.
    source: str  # The phone's address, or the kiosk.
    most_places: int  # That the source may hold in one queue.
    code: str = ""  # An entrant's check-in code, as it was typed.


@dataclass(frozen=True, slots=True)
class Namesake:
    """Somebody in the hall who has the name that a visitor gave, and who may or may not be that visitor."""

    name: str
    wins: int
    duels: int
    needs_code: bool = False  # They are in the bracket, so a phone has to give their check-in code.


class Reception:
    """Sees that one person, and one phone, has one place in the whole hall."""

    def __init__(self, hall: Hall) -> None:
        self._hall = hall

    async def namesake(self, typed: str, device: str | None) -> Namesake | None:
        """Only the visitor can say whether a name is theirs, unless their phone was the last to use it."""
        if not typed.strip():
            return None
        hall = self._hall
        person = await hall.person_named(typed)
        user, score = await hall.register.last_user_of(person), await hall.facts.score_of(person.who)
        own_phone = device and user and user.device == device
        if own_phone or not (score or person.who in hall.active):
            return None
        decisions = hall.facts.decisions
        wins, duels = (score.wins, score.duels) if score else (0, 0)
        needs_code = device is not None and person.who in decisions.check_in_codes
        return Namesake(decisions.people.shown(person).name, wins, duels, needs_code)

    async def join(self, table: str, typed: str, entrance: Entrance, fighter: str | None = None) -> str:
        """Returns their `who`. Asking twice does no harm."""
        hall, service = self._hall, self._hall.queue_services[table]
        async with hall.admitting:
            if not hall.facts.decisions.walk_up(table):
                raise RulesError("This table takes no walk-up duels just now.")
            if fighter is not None and fighter not in seating.fighters():
                raise RulesError("There is no such fighter. Pick one from the list.")
            if entrance.device is None and not typed.strip():
                raise RulesError("Type your name first.")
            if entrance.device is None and not service.cups:
                raise RulesError("This table has no cups just now. Scan the code, and play on your phone.")
            person = await hall.person_named(typed) if typed.strip() else None
            if person:
                await self._admit_entrant(person, entrance)
            if person and hall.facts.decisions.called_to.get(person.who) == table:
                await self._check_in(service, person, entrance.device)
            elif placed := service.state.already_here(person, entrance.device):
                return placed.who
            else:
                person = person or await hall.register.newcomer()
                await self._enqueue(service, person, entrance, fighter)
            await service.announce_change()
            return person.who

    async def leave(self, table: str, device: str) -> None:
        service = self._hall.queue_services[table]
        service.state.leave(device)
        await service.announce_change()

    async def _admit_entrant(self, person: Person, entrance: Entrance) -> None:
        """A cup or a kiosk is in sight of the table, but a phone could be anybody's, anywhere. So it plays as
        an entrant only if it was the last to use their name, or gives their code."""
        register, code = self._hall.register, self._hall.facts.decisions.check_in_codes.get(person.who)
        if code is None or entrance.device is None:
            return
        user = await register.last_user_of(person)
        if not (user and user.device == entrance.device):
            if "".join(entrance.code.split()) != code:
                raise RulesError(WRONG_CODE)
            await register.claim(person, entrance.device)

    async def _enqueue(
        self, service: QueueService, person: Person, entrance: Entrance, fighter: str | None
    ) -> None:
        hall = self._hall
        holder = await hall.register.holder_of(person)
        if holder and holder.device != entrance.device:
            raise RulesError(NAME_HELD)
        self._refuse_if_busy(person, entrance.device)
        service.state.check_room(entrance.source, entrance.most_places)
        await hall.register.claim(person, entrance.device)
        score, decisions = await hall.facts.score_of(person.who), hall.facts.decisions
        visitor = Visitor(
            **dict(person),
            fighter=fighter,
            device=entrance.device,
            source=entrance.source,
            practised=score is not None,
            removals=decisions.people.removals(person.who),
        )
        service.state.follow(decisions, service.table)
        service.state.join(visitor)
        await self._give_up_other_places(service, visitor)

    def _refuse_if_busy(self, person: Person, device: str | None) -> None:
        """A phone that only waits at another of our tables may move. Nobody else can be in two places."""
        hall = self._hall
        if table := hall.facts.decisions.called_to.get(person.who):
            raise RulesError(f"Your match is called at {table}. Go there now.")
        own_places = set()
        for table, service in hall.queue_services.items() if device else ():
            if any(it.device == device and it not in service.state.queue for it in service.state.everyone):
                raise RulesError(f"You are playing at {table}. Join again after that duel.")
            own_places |= {(table, it.who) for it in service.state.queue if it.device == device}
        for table, report in hall.tables.items():
            here = {it.who for it in (*report.playing, *report.queue)}
            if person.who in here and (table, person.who) not in own_places:
                raise RulesError(f"Somebody at {table} has that name. Add an initial.")

    async def _check_in(self, service: QueueService, person: Person, device: str | None) -> None:
        visitor = Visitor(**dict(person), device=device)
        service.state.follow(self._hall.facts.decisions, service.table)
        service.state.check_in(visitor)
        await self._give_up_other_places(service, visitor)

    async def _give_up_other_places(self, chosen: QueueService, visitor: Visitor) -> None:
        for service in self._hall.queue_services.values():
            if service is not chosen and service.state.send_away(visitor.is_same, "moved"):
                await service.announce_change()
