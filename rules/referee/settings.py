"""The referee's settings."""

from pydantic import Field

from rules.validation import Strict


class RefereeSettings(Strict):
    window_s: float = Field(
        3.0, ge=0.05, le=30, description="How long the others have to outdraw the first slam."
    )
    tolerance_ms: float = Field(2.0, ge=0, le=100, description="Slams closer than this are a dead heat.")
    touch_delay_ms: float = Field(
        50.0, ge=0, le=500, description="How late a key or touch may be stamped, against another device."
    )
    silence_s: float = Field(2.0, ge=0.5, le=30, description="How long a call waits for a silent hub.")
    patience_s: float = Field(
        20.0,
        ge=1,
        le=600,
        description="With no Keeper, how long a choice waits. Real dice get three times that.",
    )
