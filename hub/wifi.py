"""The network that players' phones and wireless cups join. The Pi's installer writes its file."""

from pathlib import Path

from hub.folders import data_folder
from hub.settings import read_keys
from rules.validation import validate
from rules.web.settings import WebSettings, WifiLogin


def read_wifi(folder: Path | None = None) -> WifiLogin | None:
    """From wifi.toml in the data folder, if there is one."""
    path = (folder or data_folder()) / "wifi.toml"
    return validate(WifiLogin, read_keys(path), str(path), by_key=True) if path.exists() else None


def with_wifi(pages: WebSettings) -> WebSettings:
    """The pages offer the Pi's own access point, unless the settings name another network."""
    return pages if pages.wifi else pages.model_copy(update={"wifi": read_wifi()})
