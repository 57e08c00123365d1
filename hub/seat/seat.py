"""One seat: it follows the referee's orders, gets ready, takes one slam and reveals it when it may."""

import base64
import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from pydantic import JsonValue

from firmware_bridge import Booted, CupEvent, Edge
from hub.seat.covered_dice import CoveredDice
from hub.seat.landing import Landing, WrongCup
from hub.seat.shown_dice import asked_dice, read_die
from hub.seat.switches import CupSwitches
from hub.settings import SeatSettings
from rules.wire.seats import (
    MAX_DICE_IN_CUP,
    MAX_DICE_READ,
    MAX_WORDS,
    Order,
    Reveal,
    SeatReport,
    Sensor,
    ShownDice,
    Slam,
)
from vision.dice import Die
from vision.errors import VisionError
from vision.sets import DiceSet
from vision.throws import CupThrow, Reading
from vision.tray import WantedThrow
from vision.watcher import Observation

# Shorter than the referee's patience with a silent hub, so that the switch can take over in time.
CAMERA_LOST_S = 1.5
# Players start to rattle before they are asked.
EARLY_RATTLE_S = 3.0
RATTLING_S = 1.0


@dataclass(frozen=True, slots=True)
class TrayNews:
    """What a seat's tray has made of its latest frame."""

    ask: str | None = None
    shown: ShownDice | None = None
    advice: str | None = None
    nudged: frozenset[str] = frozenset()
    """The asks, this one or earlier ones, whose dice have moved since they were read."""


News = Slam | Reveal | None
"""Dice are shown once their throw is due. Where none could be read, they have to be typed."""


class Seat:
    """Each method that takes `now` returns what the referee must be told, if anything.

    The seats of a hub share its `boot`, and the `seqs` that number their slams and reveals.
    """

    def __init__(self, settings: SeatSettings, boot: str, seqs: Iterator[int], now: float) -> None:
        self._boot, self._seqs = boot, seqs
        self.settings = settings
        self.order: Order | None = None
        self.switches = CupSwitches(settings.cup) if settings.cup else None
        self._observed: Observation | None = None
        self._observed_at = now
        self._camera_fault: str | None = None
        self._seen_bare = False
        self._landed_at = -math.inf
        self._old_dice: tuple[Die, ...] = ()
        self._tray = TrayNews()
        self._from_tray: Reveal | None = None  # Until its dice are nudged.
        # The last few readings that had a doubt, by ask, for the player's set to learn from.
        self.doubted: deque[tuple[str, Reading]] = deque(maxlen=2)
        self._begin(now)

    def _begin(self, now: float) -> None:
        self._landing: Landing | None = None
        self._covered: CoveredDice | None = None
        self._revealed = False
        self._asked_at = now
        self._wanted: WantedThrow | None = None
        self._rattle_after = max(now - EARLY_RATTLE_S, self._landed_at)
        # A landing may have been missed, so nothing is promised until it is ready again.
        self._unsure = False
        self._trouble: str | None = None

    def follow(self, order: Order, now: float) -> News:
        held = self.order
        if held and held.referee == order.referee and order.serial < held.serial:
            return None
        self.order = order
        if held is None or held.ask != order.ask:
            self._begin(now)
        self._wanted = self._tray_throw(order)
        return self.tick(now)

    def hear_cup(self, event: CupEvent, now: float) -> News:
        assert self.switches
        closures = self.switches.feed(event, now)
        if isinstance(event, Edge):
            return None  # It means nothing until the cup is complete past it.
        if self._landing and not self._covered:
            for closure in closures:
                self._landing.close(closure)
            if isinstance(event, Booted) and not self.deck_works(now):
                self._doubt("The cup restarted.", now)
        return self.tick(now)

    def see(self, observed: Observation, now: float) -> News:
        self._observed, self._observed_at, self._camera_fault = observed, now, None
        self._seen_bare = observed.cover == "bare" or (self._seen_bare and not observed.cup)
        if self._covered:
            self._covered.see(observed)
        elif self._landing:
            self._landing.see(observed)
        return self.tick(now)

    def see_tray(self, news: TrayNews, now: float) -> News:
        self._tray, self._observed_at, self._camera_fault = news, now, None
        if (reveal := self._from_tray) and reveal.ask in news.nudged:
            self._from_tray = None
            return reveal.model_copy(update={"seq": next(self._seqs), "changed": True})
        return self.tick(now)

    def lose_camera(self, fault: str, now: float) -> News:
        self._camera_fault, self._observed, self._seen_bare = fault, None, False
        return self.tick(now)

    def tick(self, now: float) -> News:
        if self.order is None or self.order.ask is None:
            return None
        deck_works = self.deck_works(now)
        if self._wanted and self.order.due and (shown := self._in_tray):
            self._revealed, self._wanted = True, None
            self._from_tray = Reveal(**self._address(), **dict(shown))
            return self._from_tray
        if self._covered:
            self._covered.judge(deck_works)
            return None if self._wanted else self._uncover(self._covered, self.order)
        if (self._landing is None or self._unsure) and self._to_do(deck_works) is None:
            self._get_ready(deck_works, now)
        match self._landing.judge(deck_works) if self._landing else None:
            case Slam() as slam:
                self._cover(slam.latest, self.order, deck_works)
                return slam
            case WrongCup():
                self._doubt("Another cup was put on this deck, or this cup's tilt switch is dead.", now)
        return None

    def camera_works(self, now: float) -> bool:
        working = self._camera_fault is None and now - self._observed_at < CAMERA_LOST_S
        return self.settings.camera is not None and working

    def deck_works(self, now: float) -> bool:
        return self.settings.tray is None and self.camera_works(now)

    def dice_set(self, stored: JsonValue) -> DiceSet:
        dice_set = DiceSet.load(stored)
        if self.settings.trust_standard_dice:
            return dice_set.model_copy(update={"checks": DiceSet.standard().checks | dice_set.checks})
        return dice_set

    @property
    def wanted(self) -> WantedThrow | None:
        """What its tray should look for."""
        racing = self.order is not None and self.order.race and self._covered is None
        return self._wanted and replace(self._wanted, thrown=not racing)

    @property
    def _in_tray(self) -> ShownDice | None:
        return self._tray.shown if self._tray.ask == self.ask else None

    def _tray_throw(self, order: Order) -> WantedThrow | None:
        tray = self.settings.tray
        if tray is None or order.ask is None or not order.dice or self._revealed:
            return None
        try:
            dice, dice_set = asked_dice(order.dice), self.dice_set(order.dice_set)
        except VisionError as fault:
            self._trouble = str(fault)
            return None
        return WantedThrow(order.ask, dice, dice_set, tray.half, since=self._asked_at)

    def _to_do(self, deck_works: bool) -> str | None:
        """What keeps the seat from being ready."""
        switches = self.switches if self.switches and self.switches.works else None
        if self.settings.tray and not switches:
            return "mend the cup" if self.switches else "slam at another seat, since this one is only a tray"
        if not deck_works and not switches:
            return "mend the cup or the camera"
        if deck_works and not self._seen_bare:
            return "lift the cup and clear the deck"
        if switches and switches.has_tilt:
            if not switches.upright and switches.upright_at <= self._landed_at:
                return "turn the cup upright"
            return "rattle the cup" if switches.rattled_at <= self._rattle_after else None
        return "lift the cup" if switches and not deck_works and switches.touching else None

    def _get_ready(self, deck_works: bool, now: float) -> None:
        self._unsure, self._trouble = False, None
        if self._landing is None:
            slam = partial(Slam, **self._address())
            self._landing = Landing(self.switches, self.settings.vouch_ms / 1000, slam, now)
            if deck_works and self._observed:
                self._landing.see(self._observed)

    def _doubt(self, trouble: str, now: float) -> None:
        self._unsure, self._trouble, self._rattle_after = True, trouble, now

    def _cover(self, landed_by: float, order: Order, deck_works: bool) -> None:
        self._landed_at = landed_by
        self._covered = CoveredDice(landed_by, self.switches, self._throw(order, landed_by), self._old_dice)
        if deck_works and self._observed:
            self._covered.see(self._observed)
        self._covered.judge(deck_works)

    def _throw(self, order: Order, landed_by: float) -> CupThrow | None:
        if not order.dice or self.settings.deck is None:
            return None
        try:
            return CupThrow(asked_dice(order.dice), self.dice_set(order.dice_set), after=landed_by)
        except VisionError as fault:
            self._trouble = str(fault)
            return None

    def _uncover(self, covered: CoveredDice, order: Order) -> Reveal | None:
        if covered.reading:
            self._old_dice = covered.reading.settled.dice
        if self._revealed or not covered.lifted or not order.due or covered.spoilt_by:
            return None
        self._revealed = True
        if (reading := covered.reading) is None:
            return Reveal(**self._address())
        seen = None if all(die.sure for die in reading.dice) else order.ask
        if seen:
            self.doubted.append((seen, reading))
        return Reveal(
            **self._address(),
            dice=tuple(read_die(result, underside=result.face) for result in reading.dice),
            picture=base64.b64encode(covered.picture()).decode(),
            changed=covered.changed,
            seen=seen,
        )

    def _address(self) -> dict[str, Any]:
        return {"boot": self._boot, "seq": next(self._seqs), "seat": self.settings.name, "ask": self.ask}

    @property
    def ask(self) -> str | None:
        return self.order.ask if self.order else None

    @property
    def watching(self) -> bool:
        """Whether it has an ask, and no slam for it yet."""
        return self._landing is not None and self._covered is None

    @property
    def complete(self) -> float | None:
        return self._landing.complete if self._landing and not self._unsure else None

    def report(self, now: float) -> SeatReport:
        switches, order, covered = self.switches, self.order, self._covered
        tray, camera_works = self.settings.tray is not None, self.camera_works(now)
        sensors = self._sensors(camera_works)
        can_time = "switch" in sensors or self.deck_works(now)
        by_hand = tray and order is not None and bool(order.dice) and not order.race  # It needs no slam.
        ready = covered is not None or by_hand or (self.complete is not None and can_time)
        return SeatReport(
            seat=self.settings.name,
            referee=order.referee if order else None,
            serial=order.serial if order else 0,
            ask=self.ask,
            complete=self.complete,
            link=self.settings.cup.link if self.settings.cup else "camera",
            sensors=sensors,
            most_dice=MAX_DICE_READ if tray else MAX_DICE_IN_CUP,
            tray=tray,
            advice=self._tray.advice,
            ready=ready,
            waiting_for=self._to_do(self.deck_works(now)) if self.ask and not ready else None,
            rattling=switches is not None and max(now - RATTLING_S, self._landed_at) < switches.rattled_at,
            cup_down=covered is not None and not covered.lifted,
            dice="settled" if self._in_tray else covered.state if covered else "none",
            spoilt_by=covered.spoilt_by if covered else None,
            faults=self._faults(camera_works),
            battery=switches.battery if switches else None,
            cup_bound_ms=switches.bound_ms if switches else None,
        )

    def _sensors(self, camera_works: bool) -> tuple[Sensor, ...]:
        sensors: list[Sensor] = []
        if self.switches and self.switches.works:
            sensors += ("switch", "tilt") if self.switches.has_tilt else ("switch",)
        return (*sensors, "camera") if camera_works else tuple(sensors)

    def _faults(self, camera_works: bool) -> tuple[str, ...]:
        faults = [self.switches.fault if self.switches else None, self._trouble]
        if self.settings.camera and not camera_works:
            faults.append(self._camera_fault or "The camera has stopped sending frames.")
        return tuple(fault[:MAX_WORDS] for fault in faults if fault)
