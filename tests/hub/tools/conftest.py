import sys

import pytest

from hub.tools.capture import collect
from hub.tools.doctor import network, seats
from hub.tools.init import interview
from support.workshop import Workshop


@pytest.fixture
def shop(tmp_path, monkeypatch):
    if sys.platform != "linux":
        pytest.skip("needs Linux, for its ptys and V4L2's device paths")
    monkeypatch.setattr(interview, "STEADY_S", 0)
    monkeypatch.setattr(seats, "WATCH_S", 0.1)
    monkeypatch.setattr(collect, "RESTED_S", 0.05)
    monkeypatch.setattr(collect, "LIFTED_S", 0.05)
    monkeypatch.setattr(network, "GAP_S", 0)
    monkeypatch.setattr(network, "_TRIPS", 5)
    # So that a busy machine fails no test. Those about slowness put the limits back.
    monkeypatch.setattr(seats, "LEAST_OF_FPS", 0)
    monkeypatch.setattr(network, "SLOW_MS", 1000)
    monkeypatch.setattr(network, "WIDEST_BOUND_MS", 1000)
    with Workshop(tmp_path) as shop:
        yield shop
