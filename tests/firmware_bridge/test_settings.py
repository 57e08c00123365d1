import pytest
from pydantic import TypeAdapter, ValidationError

from firmware_bridge import BridgeError, CupSettings, WirelessSettings
from support.cups import KEY

read = TypeAdapter(CupSettings).validate_python
WIRED = {"link": "gpio", "contact_pin": 17}


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        (WIRED | {"bounce_time": 0.01}, "bounce_time"),
        (WIRED | {"contact_pin": 40}, "less than or equal to 27"),
        (WIRED | {"lamp_pin": 17}, "different pins"),
        (WIRED | {"gestures": {"hold_ms": 0}}, "hold_ms"),
        (WIRED | {"gestures": {"hold_ms": float("nan")}}, "hold_ms"),
        (WIRED | {"gestures": {"hold_ms": 150}}, "no slam can count"),
        (WIRED | {"gestures": {"lift_ms": 10}}, "counts as a lift"),
        ({"link": "usb", "id": "red cup"}, "such as red"),
        ({"link": "wireless", "id": "red"}, "key"),
    ],
)
def test_a_bad_setting_is_named(keys, complaint):
    with pytest.raises(ValidationError, match=complaint):
        read(keys)


def test_a_pairing_key_is_never_shown():
    assert KEY not in repr(read({"link": "wireless", "id": "red", "key": KEY}))
    with pytest.raises(BridgeError, match="32 hex digits") as refusal:
        WirelessSettings.checked(id="red", key=KEY + "0")
    assert KEY[:8] not in str(refusal.value)
