"""What the Keeper can ask of a seat: to aim its camera, to teach it dice, and to learn from a doubt."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

from pydantic import JsonValue

from hub.errors import HubError
from hub.seat.seat import Seat
from rules.errors import RulesError
from rules.validation import Strict, validate
from rules.wire.seats import MAX_WORDS, Request, Response
from vision.errors import VisionError
from vision.sets import Lesson, Mismatch, start_lesson
from vision.watcher import Observation

Result = dict[str, JsonValue]


@dataclass(frozen=True, slots=True)
class InspectCamera:
    """Inspect this seat's newest frames, and answer the request with the report."""

    seat: str
    request: str


class _Args(Strict):
    dice_set: JsonValue = None


class _Teach(_Args):
    lesson: str


class _Step(_Args):
    number: int | None = None


class _Learn(_Args):
    seen: str
    values: list[int]


class RequestHandler:
    """Answers the requests for a hub's seats, and runs their lessons."""

    def __init__(self, seats: Mapping[str, Seat]) -> None:
        self._seats = seats
        self._lessons: dict[str, Lesson] = {}

    def see(self, seat: str, observed: Observation) -> None:
        if seat in self._lessons:
            self._lessons[seat].see(observed)

    def stop_lessons(self) -> None:
        self._lessons.clear()

    def answer(self, request: Request, now: float) -> Response | InspectCamera:
        try:
            if request.seat not in self._seats:
                raise HubError(f"This hub has no seat {request.seat}. It has: {', '.join(self._seats)}.")
            seat = self._seats[request.seat]
            if request.action == "learn":
                args = validate(_Learn, request.args, "learn")
                return Response(id=request.id, result=self._learn(seat, args))
            self._check_free(seat, now)
            if request.action == "aim":
                return InspectCamera(request.seat, request.id)
            return Response(id=request.id, result=self._teach(seat, request))
        except (HubError, RulesError, VisionError) as fault:
            return refusal(request.id, fault)

    def _check_free(self, seat: Seat, now: float) -> None:
        """A lesson or an inspection would tell of the dice under the cup."""
        if any(other.order and (other.order.duel or other.order.ask) for other in self._seats.values()):
            raise HubError("Not during a duel. Finish or abandon it first.")
        if not seat.camera_works(now):
            raise HubError(f"Seat {seat.settings.name} has no working camera.")

    def _teach(self, seat: Seat, request: Request) -> Result:
        match request.action:
            case "teach" if seat.settings.tray:
                raise HubError("A tray sees the top of each die, so it needs no lessons.")
            case "teach":
                args = validate(_Teach, request.args, "teach")
                self._lessons[request.seat] = start_lesson(seat.dice_set(args.dice_set), args.lesson)
            case "lesson" if request.seat not in self._lessons:
                raise HubError("No lesson is running at that seat. Start one again.")
            case "lesson":
                if (number := validate(_Step, request.args, "lesson").number) is not None:
                    self._lessons[request.seat].enter(number)
            case "stop-lesson":
                self._lessons.pop(request.seat, None)
                return {}
            case action:
                raise HubError(f"A seat cannot {action}. It can aim, teach, lesson, stop-lesson and learn.")
        lesson = self._lessons[request.seat]
        step: Result = asdict(lesson.step)
        return step | {"dice_set": lesson.dice_set.dump()} if lesson.step.finished else step

    def _learn(self, seat: Seat, args: _Learn) -> Result:
        reading = dict(seat.doubted).get(args.seen)
        if reading is None or len(args.values) != len(reading.dice):
            raise HubError("The hub does not hold that throw, so there is nothing to learn from it.")
        dice_set, mismatch = seat.dice_set(args.dice_set), None
        for die, value in zip(reading.dice, args.values, strict=True):
            if not die.sure:
                learnt = die.confirm(dice_set, value)
                if isinstance(learnt, Mismatch):
                    dice_set, mismatch = learnt.dice_set, learnt.message
                else:
                    dice_set = learnt
        return {"dice_set": dice_set.dump(), "mismatch": mismatch}


def refusal(request: str, fault: Exception) -> Response:
    return Response(id=request, error=str(fault)[:MAX_WORDS])
