"""The network that players' phones and wireless cups join. The Pi's installer writes its file."""

from pathlib import Path

from pydantic import Field, SecretStr, ValidationError

from hub.errors import HubError
from hub.folders import data_folder
from hub.settings import read_keys
from rules.validation import Strict, explain


class WifiLogin(Strict):
    name: str = Field(min_length=1, max_length=32)
    password: SecretStr = SecretStr("")


def read_wifi(folder: Path | None = None) -> WifiLogin | None:
    """From wifi.toml in the data folder, if there is one."""
    path = (folder or data_folder()) / "wifi.toml"
    if not path.exists():
        return None
    try:
        return WifiLogin.model_validate(read_keys(path))
    except ValidationError as fault:
        raise HubError(f"{path}: {explain(fault)}") from None
