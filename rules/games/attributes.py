"""What a character is in any game that takes one from the roster."""

from pydantic import Field

from rules.games.kit import Name
from rules.validation import Strict

MOST_HP = 500
MOST_SKILL = 300
MOST_ARMOUR = 100
UNCONSCIOUS_AT = 2  # Hit points.


class Attributes(Strict):
    """On the classic scale."""

    name: Name = Field(title="Name")
    dex: int = Field(ge=1, le=200, title="DEX")
    siz: int = Field(ge=1, le=500, title="SIZ")
    hp: int = Field(ge=1, le=MOST_HP, title="Hit points")
    max_hp: int | None = Field(None, ge=1, le=MOST_HP, title="Full hit points")
    con: int | None = Field(None, ge=1, le=500, title="CON")
    luck: int | None = Field(None, ge=0, le=300, title="Luck")
    armour: int = Field(0, ge=0, le=MOST_ARMOUR, title="Armour")
