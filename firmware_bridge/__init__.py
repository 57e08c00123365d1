"""Switches in, timed gestures out."""

from firmware_bridge.bridge import Bridge
from firmware_bridge.cup import Clock, Cup, Deliver, Lamp
from firmware_bridge.errors import BridgeError
from firmware_bridge.events import (
    Battery,
    Booted,
    Complete,
    Connected,
    CupEvent,
    CupProbe,
    Edge,
    Gesture,
    Lift,
    Lost,
    Rattle,
    Slam,
    Switch,
    Upright,
)
from firmware_bridge.gestures import Recogniser
from firmware_bridge.settings import CupSettings, GestureSettings, GpioSettings, UsbSettings, WirelessSettings

__all__ = [
    "Battery",
    "Booted",
    "Bridge",
    "BridgeError",
    "Clock",
    "Complete",
    "Connected",
    "Cup",
    "CupEvent",
    "CupProbe",
    "CupSettings",
    "Deliver",
    "Edge",
    "Gesture",
    "GestureSettings",
    "GpioSettings",
    "Lamp",
    "Lift",
    "Lost",
    "Rattle",
    "Recogniser",
    "Slam",
    "Switch",
    "Upright",
    "UsbSettings",
    "WirelessSettings",
]
