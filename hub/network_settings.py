"""The settings of the table's own broker, and of how it is found."""

from pydantic import Field, field_validator

from rules.validation import Strict

DISCOVERY_PREFIX = "homeassistant"


class NetworkSettings(Strict):
    """The `[network]` section."""

    broker_port: int = Field(
        8451,
        ge=0,
        le=65534,
        description="The broker's port, with TLS on the next; 0 takes any that are free.",
    )
    interface: str | None = Field(
        None,
        pattern=r"^\d+(\.\d+){3}$",
        description="A hub's address on the one network where it should look for its table.",
    )
    home_assistant: str = Field(
        DISCOVERY_PREFIX,
        pattern=r"^([\w-]+(/[\w-]+)*)?$",
        description="Its discovery prefix; false for none.",
    )

    @field_validator("home_assistant", mode="before")
    @classmethod
    def _on_or_off(cls, prefix: object) -> object:
        return DISCOVERY_PREFIX * prefix if isinstance(prefix, bool) else prefix
