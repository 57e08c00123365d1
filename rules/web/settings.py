"""The settings of the pages and the announcer."""

from typing import Self

from pydantic import Field

from rules.announcer.settings import AnnouncerSettings
from rules.wire.addresses import EVERY_NETWORK


class WebSettings(AnnouncerSettings):
    """The `[board]` section of the settings file."""

    host: str = Field("127.0.0.1", description="The address to serve the pages on.")
    port: int = Field(8450, ge=0, le=65535, description="Their port; 0 takes any that is free.")
    names: tuple[str, ...] = Field(
        (), description="Host names that reach this machine, besides its own. Links use the first."
    )
    walk_up: bool = Field(False, description="Switch every table to walk-up duels on starting.")
    queue_places: int = Field(3, ge=1, le=40, description="Places that one address may hold in a queue.")

    def shared(self) -> Self:
        """Open to phones and televisions on the network, unless the user has chosen a host."""
        return self if "host" in self.model_fields_set else self.model_copy(update={"host": EVERY_NETWORK})
