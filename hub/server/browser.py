"""Opens a page in the user's browser, where there is one."""

import os
import sys
import threading
import webbrowser


def open_page(url: str) -> None:
    """With no desktop, `webbrowser` would start a text browser in our own terminal."""
    if sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
