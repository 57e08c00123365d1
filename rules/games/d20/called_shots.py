"""The shots that a duellist can call, and which of them the terms allow."""

from dataclasses import dataclass

TERMS = {"death": "to the death", "first blood": "to first blood", "disarm": "to disarm"}


@dataclass(frozen=True, slots=True)
class CalledShot:
    spot: str
    to_kill: bool = False

    @property
    def label(self) -> str:
        intent = f", to {'kill' if self.to_kill else 'wound'}" if self.spot in ("head", "body") else ""
        return self.spot + intent

    def breaks(self, terms: str) -> bool:
        if terms == "disarm":
            return self.spot not in ("gun", "hand")
        return terms == "first blood" and self.to_kill


CALLS = {
    "kill head": CalledShot("head", to_kill=True),
    "kill body": CalledShot("body", to_kill=True),
    "wound head": CalledShot("head"),
    "wound body": CalledShot("body"),
    "hand": CalledShot("hand"),
    "leg": CalledShot("leg"),
    "gun": CalledShot("gun"),
}
USUAL_CALL = {"death": "kill body", "first blood": "leg", "disarm": "gun"}

# What a wound does besides its damage: the target's state, and the words for it.
EFFECTS = {"hand": ("disarmed", ", and drops the gun"), "leg": ("fallen", ", and falls")}


def offered(terms: str) -> dict[str, str]:
    return {
        value: call.label.capitalize() + (" (breaks the terms)" if call.breaks(terms) else "")
        for value, call in CALLS.items()
    }
