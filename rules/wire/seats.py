"""What a referee and a hub say to each other. Times are seconds on the hub's clock unless marked."""

from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue, StringConstraints, model_validator

from rules.games.asks import Die
from rules.wire.message import Document, Message, Part, Status
from rules.wire.topics import Slug

MAX_DICE_IN_CUP = 8
MAX_SEATS_ON_HUB = 8
MAX_PICTURE_CHARS = 160_000
MAX_SECONDS = 1e10
MAX_WORDS = 300
MAX_FAULTS = 8
MAX_NAMESAKES = 8
SAME_NAME = "Two hubs have the same name"

Id = Annotated[str, StringConstraints(pattern=r"^[\w-]{1,40}$")]
Words = Annotated[str, StringConstraints(max_length=MAX_WORDS)]
Seconds = Annotated[float, Field(ge=-MAX_SECONDS, le=MAX_SECONDS)]
Sensor = Literal["switch", "tilt", "camera"]
SeatLink = Literal["gpio", "usb", "wireless", "camera", "touch"]
Lamp = Literal["off", "ready", "first", "hit"]
DiceState = Literal["none", "rolling", "settled", "spoilt"]


class Probe(Message):
    """A clock probe, four times a second. The hub answers at once with a pulse that echoes it."""

    channel = "probe"
    qos = 0

    sent: Seconds  # On the referee's clock.
    referee: Id  # The referee's boot id.
    need: Seconds | None = None  # Pulse again the moment that each racing seat is complete past this.
    # Boot ids that came second under this hub's name. Such a hub goes on pulsing, and obeys nothing.
    refused: tuple[Id, ...] = Field((), max_length=MAX_NAMESAKES)


class Order(Message):
    """All that a seat should be doing now. It is sent again until the seat's report shows its serial.

    A new `ask` drops whatever the seat held for the last. Under one ask a seat takes one slam.
    """

    channel = "order"

    referee: Id
    serial: int  # Grows within one boot of the referee; a seat ignores a lower one.
    seat: Slug
    duel: Id | None = None  # While set, the hub refuses to aim or teach.
    ask: Id | None = None  # This asking of a race or a throw. None leaves the seat idle.
    race: bool = False  # Get ready, and keep reporting completeness.
    dice: tuple[Die, ...] = Field((), max_length=MAX_DICE_IN_CUP)  # Empty if the camera is not to read.
    due: bool = False  # The dice may be revealed once the cup is lifted, or at once if it has been.
    dice_set: JsonValue = None
    lamp: Lamp = "off"


class Ack(Message):
    """That event is journalled, or of no use: stop resending it."""

    channel = "ack"

    boot: Id
    seq: int


class Request(Message):
    """Something that the Keeper wants of a seat, such as aiming its camera. The hub defines the actions."""

    channel = "request"

    id: Id
    seat: Slug
    action: Slug
    args: dict[str, JsonValue] = Field(default_factory=dict)


class Response(Message):
    """An `error`, or else a `result`. A result's `dice_set`, if it has one, is the player's new set."""

    channel = "response"

    id: Id
    error: Words | None = None
    result: dict[str, Document] = Field(default_factory=dict)


class Condition(Part):
    """What anyone may know of a seat. It never holds a value, a picture or a count of dice."""

    link: SeatLink
    sensors: tuple[Sensor, ...] = Field(max_length=3)  # Those that work now.
    ready: bool = False
    waiting_for: Words | None = None  # Why it is not ready: "rattle the cup".
    rattling: bool = False
    cup_down: bool = False
    dice: DiceState = "none"
    spoilt_by: Words | None = None  # Why the cup must be thrown again: "a die is cocked".
    faults: tuple[Words, ...] = Field((), max_length=MAX_FAULTS)
    battery: float | None = Field(None, ge=0, le=1)
    cup_bound_ms: float | None = Field(None, ge=0)  # Width of the bound on a cup's own clock.


class SeatReport(Condition):
    seat: Slug
    referee: Id | None = None  # With `serial`, the order that it holds.
    serial: int = 0
    ask: Id | None = None
    # It has no slam for this ask before this time. Once it has slammed, this never passes that slam.
    complete: Seconds | None = None


class Pulse(Message):
    """How a hub's seats stand: sent for each probe, and whenever a seat's condition or order changes."""

    channel = "pulse"
    qos = 0

    boot: Id
    clock: Seconds  # Read after the probe came, and before this left.
    probe: Seconds | None = None  # That probe's `sent`, with its `referee`.
    referee: Id | None = None
    seats: tuple[SeatReport, ...] = Field(max_length=MAX_SEATS_ON_HUB)


class SeatEvent(Message):
    """Sent again every 200 ms until it is acknowledged."""

    boot: Id
    seq: int
    seat: Slug
    ask: Id


class Slam(SeatEvent):
    """The cup landed between these two times, which are equal for a switch on the hub's own pins."""

    channel = "slam"

    earliest: Seconds
    latest: Seconds
    timed_by: Literal["switch", "frames", "touch"]

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.latest < self.earliest:
            raise ValueError("latest comes before earliest")
        return self


class ReadDie(Part):
    value: int  # On top, counted as the order's die counts. A best guess where there is a doubt.
    underside: int | None = None
    doubt: Words | None = None  # Why somebody has to confirm it.


class Reveal(SeatEvent):
    """The cup is lifted and its throw is due. A seat with no camera sends it with no dice."""

    channel = "reveal"

    dice: tuple[ReadDie, ...] = Field((), max_length=MAX_DICE_IN_CUP)
    picture: str | None = Field(None, max_length=MAX_PICTURE_CHARS)  # JPEG in base64, cropped to the cup.
    changed: bool = False  # The dice moved under the cup after this reading was taken.
    # Sent back in a `learn` request, with the confirmed `values` and the `dice_set`, once a doubt is settled.
    seen: Document = None


FromHub = Status | Pulse | Slam | Reveal | Response
ToHub = Probe | Order | Ack | Request
FROM_HUB: tuple[type[FromHub], ...] = (Pulse, Slam, Reveal, Response, Status)
TO_HUB: tuple[type[ToHub], ...] = (Probe, Order, Ack, Request)
