"""How often a hub speaks to its cups, and how long it waits for them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LinkTiming:
    """Seconds, but for `burst`. The defaults suit real cups."""

    greeting_s: float = 4.0  # Long enough for a board that reboots when its port is opened.
    silence_s: float = 2.0
    probe_s: float = 0.25
    burst: int = 12  # Probes in quick succession on connecting.
    scan_s: float = 0.25
    stranger_s: float = 2.0  # Leaves another program's Pico free most of the time.
    gpio_heartbeat_s: float = 0.02  # So that a late-confirmed slam finds its rival complete already.
    lost_edge_s: float = 0.25  # A pin's level that no edge has explained by now lost its edge.


USUAL_TIMING = LinkTiming()
