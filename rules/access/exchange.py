"""What a hub and a table say while pairing. The code itself is never sent.

SPAKE2 turns the code into a key that the two share only if their codes match. A listener learns nothing, and
a false hub or table can test one guess in each exchange. Fernet seals the request and the answer.
"""

import base64
import re
from typing import Annotated, TypeVar

from pydantic import BaseModel, Field, StringConstraints, ValidationError

from rules.errors import RulesError
from rules.wire.topics import Slug

# The first digits only say which of the table's codes is meant, and are sent as they are.
LABEL_DIGITS, SECRET_DIGITS = 2, 6
SIDES = {"idA": b"slamcup hub", "idB": b"slamcup table"}
WRONG_CODE = "That code is wrong, used or out of date. Run `slamcup code` at the table."

Label = Annotated[str, StringConstraints(pattern=f"^[0-9]{{{LABEL_DIGITS}}}$")]
Fingerprint = Annotated[str, StringConstraints(pattern="^[0-9a-f]{64}$")]
Content = TypeVar("Content", bound=BaseModel)


class PairingOffer(BaseModel):
    """One side's half of the key exchange. The hub sends one, and the table answers with another."""

    label: Label
    message: str = Field(pattern="^[0-9a-f]{66}$")


class SealedMessage(BaseModel):
    """The hub's `HubName`, or the table's `Grant`."""

    label: Label
    sealed: str = Field(max_length=2000)


class HubName(BaseModel):
    hub: Slug


class Grant(BaseModel):
    """What a hub gets for its code."""

    table: Slug
    hub: Slug
    username: str
    password: str = Field(repr=False)
    port: int = Field(ge=1, le=65535)
    venue: str
    fingerprint: Fingerprint


def code_digits(code: str) -> str:
    digits = re.sub(r"[\W_]", "", code)
    if not re.fullmatch(f"[0-9]{{{LABEL_DIGITS + SECRET_DIGITS}}}", digits):
        raise RulesError("A pairing code is eight digits, like 1234-5678. Run `slamcup code` at the table.")
    return digits


class KeyExchange:
    """One side of one exchange."""

    def __init__(self, digits: str, *, as_hub: bool) -> None:
        from spake2 import SPAKE2_A, SPAKE2_B  # Here, since it takes a while to work out its curves.

        self._side = (SPAKE2_A if as_hub else SPAKE2_B)(digits.encode(), **SIDES)
        self.offer = PairingOffer(label=digits[:LABEL_DIGITS], message=self._side.start().hex())

    def key(self, theirs: PairingOffer) -> str:
        try:
            return base64.urlsafe_b64encode(self._side.finish(bytes.fromhex(theirs.message))).decode()
        except Exception:  # noqa: BLE001  Its complaints about a malformed message share no narrower base.
            raise RulesError(WRONG_CODE) from None


def seal(key: str, label: str, content: BaseModel) -> SealedMessage:
    from cryptography.fernet import Fernet

    return SealedMessage(label=label, sealed=Fernet(key).encrypt(content.model_dump_json().encode()).decode())


def unseal(key: str, message: SealedMessage, kind: type[Content]) -> Content | None:
    """None unless it was sealed with this key. Its time stamp is ignored, since a Pi's date may be wrong."""
    from cryptography.fernet import Fernet, InvalidToken

    try:
        return kind.model_validate_json(Fernet(key).decrypt(message.sealed.encode()))
    except (InvalidToken, ValidationError):
        return None
