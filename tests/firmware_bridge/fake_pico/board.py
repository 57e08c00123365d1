"""Import this first. It hides the unix port's modules that the board in $BOARD lacks."""

import builtins
import os

_ON_EVERY_PICO = (
    "array binascii builtins errno gc hashlib io json machine micropython os select sys time utime"
)
_MODULES = _ON_EVERY_PICO.split() + (["network", "socket"] if os.getenv("BOARD") == "pico-w" else [])
_real_import = builtins.__import__


def _import(name, *rest):
    if name not in _MODULES and name + ".py" not in os.listdir():  # noqa: PTH208 (MicroPython has no pathlib)
        raise ImportError(f"no module named '{name}'")
    return _real_import(name, *rest)


builtins.__import__ = _import
