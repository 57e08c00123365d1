"""Opens a hub's cups, and owns what they share."""

import contextlib
import time
from typing import TYPE_CHECKING, Self

from firmware_bridge.cup import Clock, Cup, Deliver
from firmware_bridge.pico import PicoCup
from firmware_bridge.settings import CupSettings, GpioSettings, UsbSettings
from firmware_bridge.timing import USUAL_TIMING, LinkTiming
from firmware_bridge.usb import UsbFinder
from firmware_bridge.wireless import WirelessListener

if TYPE_CHECKING:
    from gpiozero import Factory


class Bridge:
    """One for each hub. Closing it closes its cups.

    With no `pin_factory`, GPIO cups use the Pi's header, whose stamps are on `time.perf_counter`.
    A factory that is passed in must stamp its edges on `clock`.
    """

    def __init__(
        self,
        clock: Clock = time.perf_counter,
        pin_factory: "Factory | None" = None,
        timing: LinkTiming = USUAL_TIMING,
    ) -> None:
        self._timing = timing
        self._clock = clock
        self._pin_factory = pin_factory
        self._headers: dict[int | None, Factory] = {}
        self._listeners: dict[tuple[str, int], WirelessListener] = {}
        self._finder: UsbFinder | None = None
        self._opened = contextlib.ExitStack()

    def open(self, settings: CupSettings, deliver: Deliver) -> Cup:
        """Raises BridgeError for a pin or a network port. An absent Pico is `Lost` until it turns up."""
        cup: Cup
        if isinstance(settings, GpioSettings):
            cup = self._open_gpio(settings, deliver)
        elif isinstance(settings, UsbSettings):
            if self._finder is None:
                self._finder = self._opened.enter_context(contextlib.closing(UsbFinder(self._timing)))
            cup = PicoCup(settings.id, b"", deliver, self._clock, self._timing)
            self._finder.expect(cup, settings.port)
        else:
            address = (str(settings.listen), settings.port)
            if address not in self._listeners:
                listener = WirelessListener(*address, self._timing)
                self._listeners[address] = self._opened.enter_context(contextlib.closing(listener))
            key = bytes.fromhex(settings.key.get_secret_value())
            cup = PicoCup(settings.id, key, deliver, self._clock, self._timing)
            self._listeners[address].expect(cup)
        self._opened.callback(cup.close)
        return cup

    def _open_gpio(self, settings: GpioSettings, deliver: Deliver) -> Cup:
        # Importing gpiozero is slow on a Pi, and hubs with only Picos have no use for it.
        from firmware_bridge.gpio import GpioCup
        from firmware_bridge.pins import open_header

        if self._pin_factory is None and settings.chip not in self._headers:
            self._headers[settings.chip] = open_header(settings.chip)
            self._opened.callback(self._headers[settings.chip].close)
        pins = self._pin_factory or self._headers[settings.chip]
        return GpioCup(settings, deliver, self._clock, pins, self._timing)

    def close(self) -> None:
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
