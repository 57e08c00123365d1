"""Which machine the tools examine, how long they wait, and what the doctor lets pass.

It imports no library, since the doctor must start where one is broken.
"""

from dataclasses import dataclass, field

from hub.tools.machine import Machine


@dataclass
class ToolLimits:
    """No user sets these. Tests pass in their own machine, shorter waits and looser thresholds."""

    machine: Machine = field(default_factory=Machine)
    answer_s: float = 4.5  # For a cup to answer: a little over `LinkTiming.greeting_s`.
    steady_s: float = 0.25  # For a tilt switch's ball to stop rolling.
    seen_s: float = 1.5  # For a cup's new pose to be heard and seen.
    lifted_s: float = 0.2  # Less is a bounce.
    rested_s: float = 0.4  # A cocked die may yet topple.
    watch_s: float = 1.5  # A camera takes about a second to choose its exposure.
    slam_s: float = 20.0  # For a person to rattle, slam and lift.
    trips: int = 9  # To the broker and back.
    trip_gap_s: float = 0.05
    slow_ms: float = 30  # Good Wi-Fi takes about 6, and power saving about 120.
    widest_bound_ms: float = 20
    least_of_fps: float = 0.7  # The share of its frame rate that a camera must deliver.
