"""The referee's settings, and the limits that are no user's to set."""

from dataclasses import dataclass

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


@dataclass(frozen=True)
class RefereeLimits:
    """Tests pass in smaller ones."""

    entries: int = 5000  # In one duel's journal.
    bell_s: tuple[float, float] = (2.0, 6.0)  # The least and most time from the arming to the bell.
    telling_s: float = 8.0  # The most that the stage lags by. A round that follows unasked waits this long.
    refusal_shown_s: float = 5.0  # For how long a refused message stays a fault of its hub's seats.
    claim_s: float = 5.0  # How long the broker has to echo our claim to the table.
    challenge_s: float = 1.0  # How long a referee that seems to be there has to prove it.


USUAL_LIMITS = RefereeLimits()
