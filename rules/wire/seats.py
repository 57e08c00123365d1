"""What a referee and a hub say to each other. Times are seconds on the hub's clock unless marked."""

from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue, StringConstraints, model_validator

from rules.games.asks import Die
from rules.wire.message import Document, Message, Part, Status
from rules.wire.topics import Slug

MAX_DICE_IN_CUP = 8
MAX_DICE_READ = 20  # From above, in a tray or a photograph.
MAX_PICTURED = 30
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
SeatLink = Literal["gpio", "usb", "wireless", "camera", "touch", "other"]
Lamp = Literal["off", "ready", "first", "hit"]
DiceState = Literal["none", "rolling", "settled", "spoilt"]


class Probe(Message):
    """A clock probe, four times a second. The hub answers at once with a pulse that echoes it."""

    channel = "probe"
    qos = 0

    sent: Seconds
    """The time on the referee's clock. The pulse echoes it as `probe`."""
    referee: Id
    """The referee's boot id. The pulse echoes it."""
    need: Seconds | None = None
    """Pulse again the moment that each racing seat is `complete` past this time on the hub's clock."""
    refused: tuple[Id, ...] = Field((), max_length=MAX_NAMESAKES)
    """Boot ids that came second under this hub's name. Such a hub goes on pulsing, and obeys nothing."""


class Order(Message):
    """All that a seat should be doing now. It is sent again until the seat's report shows its serial.

    A new `ask` drops whatever the seat held for the last. Under one ask a seat takes one slam.
    """

    channel = "order"
    qos = 0

    referee: Id
    """The referee's boot id. An order from another boot replaces the one held, whatever its serial."""
    serial: int
    """Grows within one boot of the referee, with gaps. A seat ignores a lower one than it holds."""
    seat: Slug
    """The seat's name on its hub."""
    duel: Id | None = None
    """The running duel's id. While it is set, the hub refuses to aim or teach."""
    ask: Id | None = None
    """The id of this asking of a race or a throw. Null leaves the seat idle."""
    race: bool = False
    """Get ready, and keep reporting `complete`."""
    dice: tuple[Die, ...] = Field((), max_length=MAX_DICE_READ)
    """The dice to read, in the order in which to reveal them. Empty if the seat is not to read them."""
    due: bool = False
    """The dice may be revealed once the cup is lifted, or at once if it has been."""
    dice_set: JsonValue = None
    """What has been learnt of the player's dice, for a camera. Other seats ignore it."""
    lamp: Lamp = "off"
    """What the cup's lamp should show. It is `ready` once the race is armed."""


class Ack(Message):
    """That event is journalled, or of no use: stop resending it."""

    channel = "ack"
    qos = 0

    boot: Id
    """The `boot` of the slam or reveal."""
    seq: int
    """Its `seq`. The ack covers that one event, and no earlier one."""


class Request(Message):
    """Something that the Keeper wants of a seat, such as aiming its camera. The hub defines the actions."""

    channel = "request"

    id: Id
    """The response repeats it."""
    seat: Slug
    """The seat's name on its hub."""
    action: Slug
    """What is wanted. A hub that does not know it responds with an `error`."""
    args: dict[str, JsonValue] = Field(default_factory=dict)
    """What that action needs."""


class Response(Message):
    """An `error`, or else a `result`. A result's `dice_set`, if it has one, is the player's new set."""

    channel = "response"

    id: Id
    """The request's."""
    error: Words | None = None
    """Why it cannot be done, in words for the Keeper."""
    result: dict[str, Document] = Field(default_factory=dict)
    """What the action gives."""


class Condition(Part):
    """What anyone may know of a seat. It never holds a value, a picture or a count of dice."""

    link: SeatLink
    """How the cup reaches its hub, or `camera` for a deck alone, `touch` for a page and `other` for the
    rest."""
    sensors: tuple[Sensor, ...] = Field(max_length=3)
    """Those of these that work now. It may be empty."""
    reads_dice: bool = Field(default_factory=lambda known: "camera" in known.get("sensors", ()))
    """Whether its reveals can hold the dice's values now. If left out, whether it has a working camera."""
    most_dice: int = Field(MAX_DICE_IN_CUP, ge=0, le=MAX_DICE_READ)
    """The largest throw that it can read."""
    tray: bool = False
    """It reads dice only once they lie open, as a camera above them does, and that times no slam."""
    advice: Words | None = None
    """What would help its tray to read: "Bring the camera closer"."""
    ready: bool = False
    """It has an ask, and would notice a slam."""
    waiting_for: Words | None = None
    """Why it is not ready: "rattle the cup"."""
    rattling: bool = False
    """The cup is being shaken."""
    cup_down: bool = False
    """The cup has landed and is not yet lifted."""
    dice: DiceState = "none"
    """How the covered dice lie. `spoilt` has the throw asked for again."""
    spoilt_by: Words | None = None
    """Why the cup must be thrown again: "a die is cocked"."""
    faults: tuple[Words, ...] = Field((), max_length=MAX_FAULTS)
    """What is wrong with the seat, in words for the Keeper."""
    battery: float | None = Field(None, ge=0, le=1)
    """The cup's charge, from 0 to 1."""
    cup_bound_ms: float | None = Field(None, ge=0)
    """Width of the bound on a cup's own clock."""

    @property
    def times_slams(self) -> bool:
        return not (self.tray and self.link in ("camera", "other"))


class SeatReport(Condition):
    """A seat's condition, and where it stands with its orders."""

    seat: Slug
    """Its name on its hub."""
    referee: Id | None = None
    """The `referee` of the order that it holds."""
    serial: int = 0
    """The `serial` of that order."""
    ask: Id | None = None
    """The `ask` of that order."""
    complete: Seconds | None = None
    """It has no slam for this ask before this time, and never will. Once it has slammed, this never passes
    that slam's `earliest`, even after the ack. Null promises nothing."""


class Pulse(Message):
    """How a hub's seats stand: sent for each probe, and whenever a seat's condition or order changes."""

    channel = "pulse"
    qos = 0

    boot: Id
    """An id that the hub makes up afresh whenever it starts, or its clock does."""
    clock: Seconds
    """The time on the hub's clock, read after the probe came and before this left."""
    probe: Seconds | None = None
    """The `sent` of the probe that this answers, unchanged. Null if it answers none."""
    referee: Id | None = None
    """That probe's `referee`."""
    seats: tuple[SeatReport, ...] = Field(max_length=MAX_SEATS_ON_HUB)
    """All of the hub's seats, every time."""


class SeatEvent(Message):
    """Sent again every 200 ms until it is acknowledged."""

    boot: Id
    """As in the hub's pulses."""
    seq: int
    """Different for each slam and reveal of one boot. A repeat keeps its number."""
    seat: Slug
    """The seat's name on its hub."""
    ask: Id
    """The `ask` of the order under which it happened."""


class Slam(SeatEvent):
    """The cup landed between these two times, which are equal for a switch on the hub's own pins."""

    channel = "slam"

    earliest: Seconds
    """The cup had not landed before this time."""
    latest: Seconds
    """It had landed by this time."""
    timed_by: Literal["switch", "frames", "touch"]
    """What noticed the landing: a switch or button, a camera's frames, or a page's key or touch."""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.latest < self.earliest:
            raise ValueError("latest comes before earliest")
        return self


class ReadDie(Part):
    """One die as a seat has read it."""

    value: int
    """The result, counted as the order's die counts. A best guess where there is a doubt."""
    underside: int | None = None
    """The face that a deck's camera saw."""
    doubt: Words | None = None
    """Why somebody has to confirm it."""


class PicturedDie(Part):
    """A die in a picture from above, which a player can tap to say that it counts."""

    x: float
    """Its middle, as a share of the picture's width."""
    y: float
    """As a share of the picture's height."""
    radius: float
    """As a share of the picture's width."""
    worth: tuple[int | None, ...] = Field(max_length=MAX_DICE_READ)
    """What it would count in each place of the throw. Null where a die of its kind cannot stand."""
    place: int | None
    """Where the best guess has it. Null if that leaves it out."""
    sure: bool
    """Its face was read beyond doubt."""


class DiceSetChange(Part):
    """What the player's set of dice gains from one way of settling a doubt."""

    place: int = Field(ge=0)
    """A die of the throw, counted from 0."""
    value: int
    """The change is made if the player gives this for that die."""
    keys: dict[str, Document] = Field(max_length=2)
    """These replace the set's keys of the same names."""


class ShownDice(Part):
    """What a camera made of a throw."""

    dice: tuple[ReadDie, ...] = Field((), max_length=MAX_DICE_READ)
    """One for each of the order's `dice`, in that order. With none, or any that do not fit, they are
    typed."""
    picture: str | None = Field(None, max_length=MAX_PICTURE_CHARS)
    """JPEG in base64, cropped to the cup or to the dice."""
    pictured: tuple[PicturedDie, ...] = Field((), max_length=MAX_PICTURED)
    """The dice in a picture from above."""
    changed: bool = False
    """The dice moved after they had come to rest. A seat may reveal the same dice again to say so."""
    seen: Document = None
    """Sent back in a `learn` request, with the confirmed `values` and the `dice_set`, once a doubt is
    settled."""
    teaches: tuple[DiceSetChange, ...] = Field((), max_length=MAX_PICTURED)
    """What settling a doubt teaches, with no need of a `learn` request."""


class Reveal(ShownDice, SeatEvent):
    """The dice are uncovered and their throw is due. A seat that cannot read dice sends it with none."""

    channel = "reveal"


FromHub = Status | Pulse | Slam | Reveal | Response
ToHub = Probe | Order | Ack | Request
FROM_HUB: tuple[type[FromHub], ...] = (Pulse, Slam, Reveal, Response, Status)
TO_HUB: tuple[type[ToHub], ...] = (Probe, Order, Ack, Request)
